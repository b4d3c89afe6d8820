from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_power
from spacy_power import PowerError


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("counterpart_kind == 'entity' and not in_quote", lambda e: (e.counterpart_kind == "entity") & ~e.in_quote),
        ("outlet != 'Post' or role in ['theme']", lambda e: (e.outlet != "Post") | (e.role == "theme")),
        ("(power > 0) & ~in_quote", lambda e: (e.power > 0) & ~e.in_quote),
        ("-1 < power <= 1", lambda e: e.power > -1),
        ("power is None", lambda e: e.power.isna()),
        ("date <= '2019-01-10'", lambda e: e.date.dt.month == 1),
        ("`page count` >= 27", lambda e: e.doc_id.isin(["028", "029"])),
        ("doc_id == '007'", lambda e: e.doc_id == "007"),
        ("'mayor' in sentence", lambda e: e.predicate == "fear"),
        ("group == 'officers'", lambda e: e.entity == "police"),
        ("mention == entity", lambda e: e.predicate != "fear"),
    ],
)
def test_filters_keep_the_right_events(news, condition, expected):
    wanted = news.events[expected(news.events)].reset_index(drop=True)
    assert 0 < len(wanted) < len(news.events)
    assert news.filter(condition).events[["doc_id", "frame_id", "role"]].equals(wanted[["doc_id", "frame_id", "role"]])


def test_a_filter_narrows_everything(news):
    voice = news.filter("outlet == 'Voice' and not in_quote")
    assert len(voice.documents) == voice.mentions["doc_id"].nunique() == 10
    assert "mayor" not in set(voice.scores("entities")["entity"])
    assert voice.verbs("newcomers")["n"].sum() == voice.compare()["n_b"][0] == voice.scores()["n_power"][1]
    assert "not in_quote" in voice.methods()


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("print('x')", "filters lack"),
        ("outlet.__class__ == 1", "filters lack"),
        ("[x for x in outlet]", "filters lack"),
        ("9 ** 9 ** 9 > power", "filters lack"),
        ("outlet = 'Post'", "Cannot read"),
        ("not " * 5000 + "in_quote", "Cannot read"),
        ("outlet == Post", "put it in quotes"),
        ("modality == 'actaul'", "Did you mean 'actual'"),
        ("doc_id == 7", "with text in quotes"),
        ("date > '1/2/2019'", "year-month-day"),
        ("power", "not a condition"),
    ],
    ids=lambda value: value[:25],
)
def test_anything_else_is_refused(news, condition, message):
    with pytest.raises(PowerError, match=message):
        news.filter(condition)


TERMS = ["power", "outlet", "date", "in_quote", "group", "'Post'", "1", "None", "[1, 'a']", "[]", "True", "-outlet"]
OPERATORS = ["==", "<", "in", "not in", "is", "and", "or", "&", "and not"]


@given(st.lists(st.tuples(st.sampled_from(TERMS), st.sampled_from(OPERATORS)), max_size=2), st.sampled_from(TERMS))
def test_any_filter_works_or_is_explained(news, start, end):
    with suppress(PowerError):
        assert repr(news.filter(" ".join([*(word for pair in start for word in pair), end]))).startswith("Study(")


def test_a_value_in_the_wrong_case_is_refused(news):
    with pytest.raises(PowerError, match="Did you mean 'Voice'"):
        news.filter("outlet in ['Post', 'voice']")


def test_a_column_that_shares_a_name_with_the_results(nlp):
    table = pd.DataFrame({"text": ["Ann helped Bob.", "Bob helped Ann."], "speaker": ["Jo", "Al"]})
    with pytest.warns(UserWarning, match="renamed"):
        study = spacy_power.analyze(table, nlp=nlp)
    assert study.scores("Ann", by="speaker").iloc[:, 1].tolist() == ["Al", "Jo"]
    with pytest.raises(PowerError, match="Yours is called"):
        study.filter("speaker == 'Jo'")
