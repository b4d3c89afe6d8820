import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_power
from spacy_power import PowerError

SHE = {"pronouns": "she"}
TRAITS = dict.fromkeys(["Elizabeth Bennet", "Jane Bennet", "Anna", "Mrs. Marsh", "grandmother"], SHE)
MISS = "Miss Bennet|Elizabeth Bennet"


@pytest.fixture(scope="module")
def novel(make):
    clauses = [
        ("Elizabeth Bennet", "help", "Jane Bennet", {"section": 1}),
        (MISS, "fear", "Darcy", {"section": 1}),
        ("she|Elizabeth Bennet", "run", None, {"section": 1}),
        ("Elizabeth Bennet", "meet", "Darcy", {"section": 2}),
        ("she|Elizabeth Bennet", "arrest", "Darcy", {"section": 2}),
        (MISS, "help", "Darcy", {"section": 2}),
        *[("my grandmother|grandmother", "help", "Darcy", {"section": 3})] * 5,
    ]
    return make({"book": clauses, "other": [("Darcy", "meet", "Zed")]}, traits=TRAITS)


def verbs(study, name):
    return study.sentences(name)["predicate"].tolist()


def test_a_wording_moves_with_the_pronouns_that_follow_it(novel):
    study = novel.reassign([{"wording": "miss bennet", "to": "Jane Bennet"}])
    assert verbs(study, "Jane Bennet") == ["help", "fear", "run", "help"]
    assert verbs(study, "Elizabeth Bennet") == ["help", "meet", "arrest"]
    assert study.events.query("predicate == 'fear' and role == 'theme'")["counterparts"].item() == "Jane Bennet"
    assert "by 1 rule, which covered 3 mentions" in study.methods()
    assert len(verbs(novel, "Jane Bennet")) == 1
    pd.testing.assert_frame_equal(study.reassign([]).events, novel.events)


def test_where_keeps_a_rule_to_some_chapters(novel):
    study = novel.reassign([{"wording": "Miss Bennet", "where": "section >= 2", "to": "Jane Bennet"}])
    assert verbs(study, "Jane Bennet") == ["help", "help"]


def test_an_entity_is_renamed_joined_or_removed(novel):
    rules = [
        {"entity": "grandmother", "to": "Nan"},
        {"entity": "Zed", "to": "Nan"},
        {"entity": "Jane Bennet", "to": None},
    ]
    study = novel.reassign(rules)
    assert study.scores("Nan")[["n_events", "n_documents"]].values.tolist() == [[6, 2]]
    assert not {"grandmother", "Zed", "Jane Bennet"} & {
        *study.mentions["entity"],
        *study.events["counterparts"].dropna(),
    }
    assert study.events["counterpart_kind"][0] == "thing"


def test_rules_of_one_sheet_lead_on_to_each_other_or_change_places(novel):
    chained = novel.reassign([{"entity": "Zed", "to": "grandmother"}, {"entity": "grandmother", "to": "Nan"}])
    assert len(verbs(chained, "Nan")) == 6
    swapped = novel.reassign([{"entity": "Zed", "to": "grandmother"}, {"entity": "grandmother", "to": "Zed"}])
    assert len(verbs(swapped, "Zed")) == 5


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"entity": "Darcey", "to": "Jane"}, "no entity 'Darcey'. Did you mean 'Darcy'"),
        ({"wording": "Miss Benet", "to": "Jane"}, "Did you mean 'Miss Bennet'"),
        ({"entity": "Darcy", "wording": "Miss Bennet", "to": "Jane"}, "no mention of 'Darcy' worded"),
        ({"wording": "Miss Bennet", "where": "section > 9", "to": "Jane"}, "None of its 2 mentions"),
        ({"wording": "Miss Bennet", "where": "chapter > 1", "to": "Jane"}, "no column 'chapter'"),
        ({"wording": "Miss Bennet"}, "has no `to`"),
        ({"to": "Jane"}, "would move everyone"),
        ({"wordng": "x", "to": "Jane"}, "Did you mean 'wording'"),
    ],
)
def test_a_rule_that_matches_nothing_says_why(novel, rule, message):
    with pytest.raises(PowerError, match=message):
        novel.reassign([rule])


def test_the_doubts_are_a_sheet_of_rules_that_can_be_taken_back(novel, tmp_path):
    doubts = novel.doubts()
    assert doubts[["entity", "n_events", "reason"]][:2].values.tolist() == [
        ["grandmother", 5, "has no name"],
        ["Elizabeth Bennet", 3, "could be two people"],
    ]
    assert doubts.loc[1, ["wording", "suggestion", "sentence"]].tolist() == [
        "Miss Bennet",
        "Jane Bennet",
        "[Miss Bennet] fear Darcy.",
    ]
    with pytest.raises(PowerError, match="No row has anything under `to`"):
        novel.reassign(doubts)
    doubts.loc[1, "to"] = "Jane Bennet"
    doubts.to_csv(path := tmp_path / "doubts.csv", sep=";", index=False)
    study = novel.reassign(path)
    pd.testing.assert_frame_equal(study.events, novel.reassign(doubts).events)
    assert "Miss Bennet" not in set(study.doubts()["wording"])
    doubts.assign(to=None).to_csv(path, index=False)
    pd.testing.assert_frame_equal(study.reassign(path).events, novel.events)


def test_halves_of_a_name_and_places_are_in_doubt(make):
    clauses = [("Anna", "help", "Tom Reed"), ("Mrs. Marsh", "help", "Tom Reed"), ("Anna", "run", None)] * 40
    doubts = make({"book": clauses}, traits=TRAITS | {"Tom Reed": {"pronouns": "he"}}).doubts()
    assert doubts[["entity", "suggestion"]].values.tolist() == [["Mrs. Marsh", "Anna"]]
    doubts = make({"book": [("Ann", "dine at", "Longbourn")] * 3}).doubts()
    assert doubts[["entity", "suggestion"]].values.tolist() == [["Longbourn", "no person"]]


def test_rules_are_saved_and_a_filtered_copy_has_only_its_own(novel, tmp_path):
    study = novel.reassign([{"entity": "Zed", "to": "Secret Agent"}, {"entity": "grandmother", "to": "Nan"}])
    study.save(tmp_path / "all")
    pd.testing.assert_frame_equal(spacy_power.load(tmp_path / "all").events, study.events)
    assert "Zed" in set(spacy_power.load(tmp_path / "all").reassign([]).events["entity"])
    study.filter("doc_id == 'book'").save(tmp_path / "part")
    assert len(verbs(spacy_power.load(tmp_path / "part"), "Nan")) == 5
    assert "Secret" not in (tmp_path / "part" / "manifest.json").read_text()


NAMES = st.sampled_from(["Elizabeth Bennet", "Jane Bennet", "Darcy", "Zed"])


@given(st.lists(st.fixed_dictionaries({"entity": NAMES, "to": NAMES | st.just("New")}), min_size=1, max_size=3))
def test_no_rule_loses_or_changes_an_event(novel, rules):
    before, after = (
        study.events.set_index("event_id")["power"].sort_index() for study in (novel, novel.reassign(rules))
    )
    pd.testing.assert_series_equal(before, after)
