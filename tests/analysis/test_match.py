from dataclasses import replace

import pytest

from spacy_power import PowerError
from spacy_power.analysis.warnings import study_warnings
from spacy_power.study import Study

MATCHES = ["identified", "described", "mentions", "any"]
ANN, I = ("Ann", "run", None), ("I", "run", None)  # noqa: E741


def said(wording, who="Ann", **extra):
    return f"{wording}|{who}", "meet", None, extra


@pytest.mark.parametrize(
    ("clauses", "events"),
    [
        pytest.param([("the officer", "run", None), said("she", "the officer")], [2, 2, 2, 2], id="its noun"),
        pytest.param([*[ANN] * 8, said("Officer Ann"), said("she")], [10, 10, 2, 10], id="a title"),
        pytest.param([*[ANN] * 8, said("Ann", descriptor="police officer")], [9, 9, 1, 0], id="a descriptor"),
        pytest.param([said("an officer", usage="apposition"), *[ANN] * 8], [9, 9, 1, 9], id="introduced"),
        pytest.param([said("an officer"), *[ANN] * 8], [9, 9, 1, 9], id="the first noun"),
        pytest.param([said("an officer"), *[ANN] * 30], [0, 0, 1, 31], id="a first noun among many names"),
        pytest.param([*[ANN] * 8, said("an officer", usage="apposition")], [0, 9, 1, 9], id="a late apposition"),
        pytest.param([ANN, said("the officer"), said("she"), ANN, said("she")], [5, 5, 2, 5], id="often"),
        pytest.param([*[ANN] * 8, said("the officer"), said("she")], [0, 0, 2, 10], id="one odd link"),
        pytest.param([*[I] * 8, said("Officer Ann", "I"), I], [0, 0, 1, 10], id="a narrator's odd link"),
        pytest.param([I, said("an officer", "I", usage="predicate"), I], [0, 3, 1, 3], id="a fact"),
        pytest.param([I, said("an officer", "I", usage="nonfactual"), I], [0, 0, 0, 3], id="a wish"),
    ],
)
def test_each_match_admits_what_it_says(make, clauses, events):
    rules = {"words": "officer", "regex": "officer", "column": "job"}
    groups = {f"{key} {match}": {key: value, "match": match} for key, value in rules.items() for match in MATCHES}
    study = make({"d": clauses}, groups, columns={"job": ("text", ["officer"])})
    assert study.members().groupby("group")["n_events"].sum().reindex(groups, fill_value=0).tolist() == events * 3


def test_under_mentions_every_table_counts_the_same_part(make):
    study = make({"d": [ANN, said("the officer"), said("she"), ANN]}, {"g": {"words": "officer", "match": "mentions"}})
    assert study.scores()[["n_events", "n_mentions"]].values.tolist() == [[2, 2]]
    assert study.events["group"].notna().tolist() == [False, True, True, False]
    assert len(study.filter("group == 'g'").events) == 2
    assert set(study.wordings()["wording"]) == {"the officer", "she"}
    assert study.entity_table()[["entity", "n_events", "n_mentions"]].values.tolist() == [["Ann", 2, 2]]


def test_rules_entities_and_the_narrator_combine(make, tmp_path):
    clauses = [("I", "help", "Bob"), ("the nurse", "help", "Ann Lee"), ("Cy", "run", None)]
    groups = {
        "either": ["nurse", {"entities": ["ann lee"]}, {"pronouns": "he", "narrator": False}],
        "both": {"words": "nurse", "entities": "Cy"},
    }
    study = make({"d": clauses}, groups, traits={"I": {"pronouns": "he"}, "Bob": {"pronouns": "he"}})
    members = study.members("either").set_index("entity")
    assert members["admitted_by"].to_dict() == {"Bob": "pronouns: he", "the nurse": "the nurse", "Ann Lee": "listed"}
    assert members["sentence"]["Ann Lee"] == "the nurse help Ann Lee."
    assert members["share"].sum() == pytest.approx(1)
    assert set(study.members("both")["entity"]) == {"the nurse", "Cy"}
    assert Study(replace(study._stored, manifest=study.manifest)).members().equals(study.members())


def test_a_member_of_the_cast_has_its_name_though_the_text_never_gives_it(make):
    nick = {"local_name": "Nick Carraway", "base_name": "Nick Carraway", "in_cast": True}
    assert make({"d": [I] * 9}, {"g": ["Nick"]}, traits={"I": nick}).scores()["n_events"][0] == 9


def test_a_study_of_format_1_matches_as_it_did_and_says_so(make):
    study = make({"d": [*[ANN] * 8, said("the officer")]}, {"g": ["officer"]})
    old = Study(replace(study._stored, manifest={**study.manifest, "format_version": 1}))
    assert (study.scores()["n_events"][0], old.scores()["n_events"][0]) == (0, 9)
    assert "format 1" in old.scores()["note"][0]
    assert "match: any" in old.methods()
    with pytest.raises(PowerError, match=r"format 1, so it has no power_in_context. Analyse"):
        old.verbs(dimension="power_in_context")


def test_one_large_entity_or_document_is_named_in_every_note(make):
    documents = {str(n): [("the officer", "arrest", "migrants")] * 2 for n in range(12)}
    documents["interview"] = [("Officer Smith", "help", "Bob")] * 72
    study = make(documents, {"police": ["officer"], "migrants": ["migrant"]})
    expected = ["One entity, 'Officer Smith', holds 75%", "One document, 'interview', holds 75%"]
    everywhere = [study.scores()["note"][0], study.compare()["note"][0], str(study_warnings(study._filtered))]
    assert all(text in note for text in expected for note in everywhere)
    assert study.scores()["note"][1] == ""


def test_an_alias_is_not_warned_of_and_one_document_is(make):
    study = make({"book": [("Ann Lee", "help", "Bob")] * 60}, {"heroine": ["Ann"], "hero": ["Bob"]})
    assert set(study.scores()["note"]) == set(study.compare()["note"])
    assert study.scores()["note"][0].startswith("The interval rests on the passages of one document")


def test_groups_that_share_events_say_so(news):
    study = news.with_groups({"migrants": ["migrant"], "all": ["migrant", "police"]})
    shared = f"'migrants' and 'all' share {study.scores()['n_power'][0]} events"
    assert shared in study.compare()["note"][0]
    assert [warning for warning in study_warnings(study._filtered) if shared in warning.text]


@pytest.mark.parametrize(
    ("definition", "note"),
    [
        (["pilot"], "The group 'g' matched nothing."),
        (["Ann", "pilot"], "In the group 'g', 'pilot' matched nothing."),
        (["Ann", "robot"], "never an entity. To count a noun as people, analyse again with it in people_words"),
        (["Ann", "king"], "'king' admitted nobody"),
        ({"regex": ["Ann", "zz"]}, "'zz' matched nothing"),
        ({"entities": ["Anne"]}, "no entity is called 'Anne'. Did you mean 'Ann'?"),
        ({"column": "hero"}, "not found in 1 document ('b')"),
    ],
)
def test_what_matched_nothing_is_named(make, definition, note):
    documents = {"a": [ANN, said("king", usage="nonfactual")], "b": [("Ann", "Robots", None)]}
    study = make(documents, {"g": definition}, columns={"hero": ("text", ["Ann", "Bob"])})
    assert note in study.scores()["note"][0]


def test_documents_without_their_subject_are_named(make):
    study = make(
        {"a": [ANN], "b": [ANN]}, columns={"who": ("text", ["Annie", "Bob"])}, traits={"Ann": {"in_cast": True}}
    )
    cast = [{"name": "Ann", "aliases": ["Annie"]}]
    components = {"analyze": {"subject_column": "who"}, "entity_power": {"cast": cast}}
    study = Study(replace(study._stored, manifest={**study.manifest, "components": components}))
    assert [each.text for each in study_warnings(study._filtered)] == [
        "The subject that 'who' names was not found in 1 document ('b')."
    ]
    assert "was not found in 1 document" in study.scores()["note"][0]
    assert "A cast of 1 member guided the linking: 'Ann'. The column 'who' named" in study.methods()
