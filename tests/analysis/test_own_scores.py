import numpy as np
import pandas as pd
import pytest

import spacy_power
from spacy_power import PowerError


def blame(events):
    return np.where(events["predicate"] == "arrest", np.where(events["role"] == "agent", 1, -1), 0.1)


@pytest.fixture(scope="module")
def blamed(news):
    return news.with_scores("blame", blame)


def test_a_function_a_table_and_a_file_give_the_same_dimension(news, blamed, tmp_path):
    table = blamed.events[["event_id", "blame"]]
    table.rename(columns=str.title).to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    for scores in (table, tmp_path / "a.csv"):
        pd.testing.assert_frame_equal(news.with_scores("blame", scores).events, blamed.events)
    assert "blame came from the function blame" in blamed.methods()
    assert news.with_scores("blame", table[:3]).events["blame"].count() == 3
    assert "blame" not in news.events


def test_it_works_wherever_a_score_in_context_does(blamed, tmp_path):
    assert blamed.compare(dimension="blame")["difference"][0] > 0.5
    assert blamed.scores()["n_blame_neutral"].gt(0).all()
    for ask in (blamed.decompose, blamed.sensitivity):
        assert ask("officers", "newcomers", dimension="blame")["dimension"][0] == "blame"
    assert blamed.filter("blame > 0.5").events["role"].eq("agent").all()
    assert blamed.plot.scores(dimension="blame").axes
    blamed.export(tmp_path / "tables")
    assert "blame" in set(pd.read_csv(tmp_path / "tables" / "comparisons.csv")["dimension"])
    sheet = blamed.validation_sheet(tmp_path / "sheet.csv", 120, dimension="blame", blind=True)
    truth = blamed.events.set_index("event_id").loc[sheet["event_id"]].reset_index()
    marked = sheet.assign(entity=truth["group"].fillna("none"), role=truth["role"], rating=truth["blame"] * 2)
    marked.to_csv(tmp_path / "marked.csv", index=False)
    plain, checked = blamed.compare(dimension="blame"), blamed.compare(checked=tmp_path / "marked.csv")
    assert checked["difference"][0] == pytest.approx(plain["difference"][0], abs=0.1)


def test_it_is_saved_and_survives_a_filter_and_a_rule(blamed, tmp_path):
    blamed.save(tmp_path / "all")
    pd.testing.assert_frame_equal(spacy_power.load(tmp_path / "all").events, blamed.events)
    (voice := blamed.filter("outlet == 'Voice'")).save(tmp_path / "part")
    assert spacy_power.load(tmp_path / "part").events["blame"].tolist() == voice.events["blame"].tolist()
    [stored] = (tmp_path / "part" / "across").glob("scores-*")
    assert len(pd.read_parquet(stored)) == len(voice.events)
    assert blamed.reassign([{"entity": "mayor", "to": None}]).events["blame"].notna().all()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("blame", {"event_id": "ev0"}, "No event of this study has the event_id 'ev0'"),
        ("blame", {"blame": "lots"}, "'lots', which is no number"),
        ("blame", {"blame": 2}, "lies outside -1 to 1"),
        ("blame", {"blame": float("inf")}, "is no number"),
        ("blame", {"blame": None}, "No event has a score"),
        ("guilt", {}, "nothing under 'guilt'"),
        *((name, {}, "is taken") for name in ("power", "outlet", "role", "power_in_context", "power_low")),
        ("my score", {}, "only letters"),
    ],
)
def test_bad_scores_are_refused(news, name, change, message):
    with pytest.raises(PowerError, match=message):
        news.with_scores(name, news.to_label(5).assign(blame=0.5).assign(**change))


def test_events_to_label_are_marked_and_repeatable(news):
    table = news.to_label(20)
    assert list(table) == ["event_id", "before", "sentence"]
    assert table["sentence"].str.contains(r"\[.+\]").all()
    pd.testing.assert_frame_equal(table, news.to_label(20))
    assert set(news.to_label()["event_id"]) == set(news.events["event_id"])


HARMS = "attacked robbed insulted cheated stabbed betrayed kicked threatened".split()
HELPS = "thanked helped praised fed hugged welcomed comforted rescued".split()
TEXTS = [f"{a} {verb} {b}." for verb in HARMS + HELPS for a, b in [("Helen", "Tom"), ("The mayor", "the nurse")]]


@pytest.fixture(scope="module")
def deeds():
    return spacy_power.analyze(TEXTS)


def marks_of(events):
    return events.assign(blame=np.where(events["role"] == "agent", np.where(events["verb"].isin(HARMS), 1, -1), 0))


def test_a_taught_model_is_measured_blind_and_kept_for_other_texts(deeds, tmp_path):
    study = deeds.teach("blame", marks_of(deeds.events), save=tmp_path / "model")
    ours, baseline = study.taught("blame")["correlation"]
    assert ours > 0.8 > 0.3 > baseline
    assert study.events.groupby(["verb", "role"])["blame"].nunique().eq(1).all()
    assert "taught by 64 marked events" in study.methods()
    other = spacy_power.analyze(
        ["Omar mugged Lena.", "Omar congratulated Lena.", TEXTS[0]], scores=[tmp_path / "model"]
    )
    mugged, congratulated, attacked = other.events.query("role == 'agent'")["blame"]
    assert mugged > 0 > congratulated
    assert attacked == study.events["blame"][0]
    with pytest.raises(PowerError, match="holds a model already"):
        deeds.teach("blame", marks_of(deeds.events), save=tmp_path / "model")


def test_a_model_that_only_learns_the_role_says_so(deeds):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, len(deeds.events))
    marks = deeds.events.assign(blame=noise + 0.5 * deeds.events["role"].eq("agent"))
    with pytest.warns(UserWarning, match="no better than grammatical role"):
        study = deeds.teach("blame", marks)
    notes = [study.compare("Helen", "Tom", dimension="blame")["note"][0], study.verbs(dimension="blame")["note"][0]]
    assert all("no better" in text for text in (*notes, study.scores()["note"][0], study.methods()))
    with pytest.raises(PowerError, match="at least 30 events"):
        deeds.teach("blame", marks[:10])
