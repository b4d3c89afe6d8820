"""Sections, triggers and the scores in context."""

import pytest

from spacy_power import PowerError
from spacy_power.analysis.validation.marks import read_marks
from spacy_power.connotation.scores import IN_CONTEXT

NOUN = {"trigger": "noun", "power": None, "agency": None, "source": None}


@pytest.fixture(scope="module")
def book(make):
    first = {"section": 1, "section_title": "One", "power_in_context": (0.25, -0.2), "agency_in_context": 0.5}
    second = {"section": 2, "section_title": "Two", "power_in_context": (0.75, -0.8), "agency_in_context": 0.5}
    clauses = [("Ann", "fear", "Bob", first), ("Ann", "arrest", "Bob", second), ("Ann", "arrest", "Bob", second | NOUN)]
    columns = {"section": ("text", ["Sport"])}
    return make({"book": clauses}, columns=columns, dimensions=("power", "agency", *IN_CONTEXT))


def test_the_lead_score_comes_first_and_our_columns_give_way_to_the_users(book):
    assert list(book.events)[:6] == ["doc_id", "entity", "role", "predicate", *IN_CONTEXT]
    assert {"section", "text_section"} < set(book.events)
    assert book.scores("Ann", by="section")["section"].tolist() == ["Sport"]
    assert book.scores("Ann", by="text_section")["n_events"].tolist() == [1, 2]
    assert len(book.filter("section == 'Sport' and text_section == 2 and trigger == 'noun'").events) == 2
    assert list(book.scores())[:3] == ["entity", "kind", "power_in_context"]
    with pytest.raises(PowerError, match="Did you mean 'noun'"):
        book.filter("trigger == 'nouns'")


def test_an_arc_can_run_by_chapter(book, news):
    arc = book.arcs("Ann", segments="sections")
    assert arc[["section", "section_title", "power"]].values.tolist() == [[1, "One", -1], [2, "Two", 1]]
    with pytest.raises(PowerError, match="no sections"):
        news.arcs(segments="sections")


def test_a_score_in_context_near_zero_counts_as_neutral(book, tmp_path):
    counts = [f"n_power_in_context_{sign}" for sign in ("positive", "neutral", "negative")]
    assert book.scores(["Ann", "Bob"])[counts].values.tolist() == [[2, 1, 0], [0, 1, 2]]
    assert book.entity_table()[counts].values.tolist() == [[2, 1, 0], [0, 1, 2]]
    assert book.pairs("entities", dimension="power_in_context")["n_positive"].tolist() == [2, 0]
    assert book.z_tests("Ann", "Bob", dimension="power_in_context")["n_a"][0] == 2
    assert book.summary()["power_in_context"].tolist() == pytest.approx([1.75 / 3, -0.6])
    sheet = book.validation_sheet(tmp_path / "sheet.csv", dimension="power_in_context")
    assert sheet["direction"].eq("neutral power_in_context").sum() == 2


def test_rescoring_leaves_nouns_and_the_scores_in_context_alone(book, tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("verb,power\narrest,theme\n")
    events = book.rescore(lexicon, predict=False, targets=True).sentences("Ann")
    assert events["power"].fillna(9).tolist() == [9, -1, 9]
    assert events["power_in_context"].tolist() == [0.25, 0.75, 0.75]
    assert book.unscored("Ann", dimension="power")["reason"].tolist() == ["scored in context alone"]


def test_sensitivity_tries_the_other_kind_of_score(book):
    assert book.sensitivity("Ann", "Bob").iloc[-1][["setting", "n_a"]].tolist() == ["scores by verb", 2]
    assert book.sensitivity("Ann", "Bob", dimension="power").iloc[-1]["setting"] == "scores in context"


def test_every_table_shows_the_same_named_score(book, news, tmp_path):
    tables = [book.scores(), book.pairs(), book.verbs(), book.coverage(), book.compare("Ann", "Bob")]
    tables += [book.decompose("Ann", "Bob"), book.sensitivity("Ann", "Bob"), book.z_tests("Ann", "Bob")]
    assert {table["dimension"][0] for table in tables} == {book.dimension} == {"power_in_context"}
    assert book.validation_sheet(tmp_path / "sheet.csv")["direction"].str.endswith(book.dimension).all()
    assert news.dimension == book.rescore(corrections={"fear": "agent"}).dimension == "power"


def test_an_edit_to_a_table_is_no_change_to_the_study(book):
    events = book.events
    events["power_in_context"] = 0.0
    assert book.events["power_in_context"].ne(0).all()


def test_a_mild_rating_on_a_blind_sheet_is_half_the_scale(book, tmp_path):
    sheet = book.validation_sheet(tmp_path / "sheet.csv", blind=True)
    sheet.assign(entity="Ann", role="agent", rating=[1, "high", 2, "very low", -1, 0]).to_csv(tmp_path / "a.csv")
    assert read_marks(tmp_path / "a.csv")["rating"].tolist() == [0.5, 0.5, 1, -1, -0.5, 0]


def test_position_splits_into_tenths(book):
    assert book.scores("Ann", by="position")["position"].tolist() == [0, 0.3, 0.6]
