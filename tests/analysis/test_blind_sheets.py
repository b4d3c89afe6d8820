import numpy as np
import openpyxl
import pandas as pd
import pytest

from spacy_power import PowerError
from spacy_power.analysis.validation.marks import read_marks

# What each wording truly is, and what each verb truly gives its agent.
TRUTH = {"the officer": "police", "the chief officer": "none", "the cop": "police", "the migrant": "migrants"}
RATINGS = {"arrest": "high", "help": "neutral", "meet": "neutral", "fear": "low"}


@pytest.fixture(scope="module")
def study(make):
    """The group police gains executives who arrest, and misses cops who fear. Truly, the groups are level."""
    rng = np.random.default_rng(0)
    kinds = [("the officer", "arrest"), ("the officer", "help"), ("the chief officer", "arrest"), ("the cop", "fear")]
    kinds += [("the migrant", "arrest"), ("the migrant", "fear"), ("the migrant", "meet")]
    documents = {f"{n:03}": [(*kinds[at], "Bob") for at in rng.permutation(14) % 7] for n in range(30)}
    return make(documents, {"police": ["officer"], "migrants": ["migrant"]})


def mark(sheet):
    who, verb = (sheet["sentence"].str.extract(pattern)[0] for pattern in (r"\[(.*)\]", r"\*(.*)\*"))
    entity = who.map(TRUTH).fillna("none")
    role = np.where(who == "Bob", "theme", "agent")
    return sheet.assign(entity=entity, role=role, rating=verb.map(RATINGS).where(entity != "none", ""))


def save(sheet, path):
    sheet.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def marked(study, tmp_path_factory):
    return mark(study.validation_sheet(tmp_path_factory.mktemp("blind") / "sheet.csv", 300, blind=True))


def test_a_blind_sheet_shows_none_of_our_answers(study, tmp_path):
    sheet = study.validation_sheet(path := tmp_path / "sheet.xlsx", 30, blind=True)
    assert list(sheet) == ["before", "sentence", "entity", "role", "rating", "choices", "doc_id", "event_id", "key"]
    assert (sheet[["entity", "role", "rating"]] == "").all(axis=None)
    assert sheet["choices"].nunique() == 1
    assert sheet["sentence"].str.contains(r"\[Bob\]").any()
    workbook = openpyxl.load_workbook(path)
    for column, answer in zip("CDE", ["Police ", "agent", 0.5], strict=True):
        workbook.active[f"{column}2"] = answer
    workbook.save(path)
    assert read_marks(path)[["doc_id", "rating"]].dropna().values.tolist() == [[sheet["doc_id"][0], 0.5]]


def test_the_correction_holds_the_truth_where_the_plain_interval_does_not(study, marked, tmp_path):
    path = save(marked, tmp_path / "a.csv")
    plain, corrected = study.compare(), study.compare(checked=path)
    assert list(plain) == list(corrected)
    assert plain["low"][0] > 0.8
    assert corrected["low"][0] < 0 < corrected["high"][0] < 0.5
    assert "Corrected by 300 marked rows" in corrected["note"][0]
    assert study.compare(checked=path, controls="position")["high"][0] < 0.5
    assert "Angelopoulos" in study.methods(checked=path)


def test_marking_everything_gives_the_peoples_own_scores(study, tmp_path):
    path = save(mark(study.validation_sheet(tmp_path / "all.csv", 10_000, blind=True)), tmp_path / "marked.csv")
    assert study.compare(checked=path)[["score_a", "score_b"]].iloc[0].tolist() == pytest.approx([0, 0])
    accuracy = study.validate(path).set_index(["stratum", "check"])["accuracy"]
    assert accuracy["police"][["entity", "role", "members found"]].tolist() == pytest.approx([2 / 3, 1, 2 / 3])
    assert accuracy["migrants"].eq(1).all()


def test_a_sheet_marked_from_the_top_gives_a_wider_interval_and_plans_the_rest(study, marked, tmp_path):
    begun = marked.copy()
    begun.loc[100:, ["entity", "role", "rating"]] = ""
    paths = save(begun, tmp_path / "begun.csv"), save(marked, tmp_path / "done.csv")
    first, second = (study.compare(checked=path).eval("high - low")[0] for path in paths)
    assert first > 1.3 * second
    assert 150 <= study.rows_to_mark(second, checked=paths[0]) <= 450
    assert study.rows_to_mark(0.3) > study.rows_to_mark(0.6)


def test_several_people_agree_and_count_once(study, marked, tmp_path):
    first, copy = save(marked, tmp_path / "a.csv"), save(marked[::-1], tmp_path / "b.csv")
    careless = save(marked.assign(role=np.random.default_rng(0).permutation(marked["role"])), tmp_path / "c.csv")
    pd.testing.assert_frame_equal(study.compare(checked=[first, copy]), study.compare(checked=first))
    alpha = study.validate(first, careless).set_index(["stratum", "check"])["alpha"]["all"]
    assert alpha["entity"] == alpha["direction"] == 1
    assert alpha["role"] < 0.2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.assign(rating=sheet["rating"].where(sheet.index < 50, "")), "half marked"),
        (lambda sheet: sheet.assign(entity="polic"), "event 1 .*Did you mean 'police'"),
        (lambda sheet: sheet.assign(rating=3), "a number from -1 to 1"),
        (lambda sheet: sheet.assign(key=sheet["key"].str[:-3]), "its 'key' was changed"),
        (lambda sheet: sheet[sheet["sentence"].str.contains(r"officer\]|migrant\]")], "Restore any rows"),
    ],
)
def test_marks_that_would_mislead_are_refused(study, marked, tmp_path, spoil, message):
    with pytest.raises(PowerError, match=message):
        study.compare(checked=save(spoil(marked), tmp_path / "a.csv"))


def test_a_sheet_must_fit_the_comparison(study, news, marked, tmp_path):
    path = save(marked, tmp_path / "a.csv")
    narrow = save(
        mark(study.filter("role == 'agent'").validation_sheet(tmp_path / "b.csv", 30, blind=True)), tmp_path / "c.csv"
    )
    shown = save(study.validation_sheet(tmp_path / "d.csv").assign(entity_correct="yes"), tmp_path / "e.csv")
    for call, message in [
        (lambda: news.compare(checked=path), "no event of this study"),
        (lambda: study.compare(checked=path, dimension="agency"), "rates power"),
        (lambda: study.compare("police", "Bob", checked=path), "did not ask about it"),
        (lambda: study.compare(checked=narrow), "under a filter"),
        (lambda: study.compare(checked=shown), "blind=True"),
    ]:
        with pytest.raises(PowerError, match=message):
            call()
