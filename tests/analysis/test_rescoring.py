import json
from dataclasses import replace

import pytest
import spacy

import spacy_power
from spacy_power import PowerError
from spacy_power.study import Study, load


@pytest.fixture
def study(make):
    clauses = [("Ann", "arrest", "Bob"), ("Ann", "fear", "Cy"), ("Ann", "arrest", "Di", {"negated": True})]
    return make({"d": [*clauses, ("Ed", "arrest", "Flo", {"second": "target"})]})


def powers(study):
    return study.events.dropna(subset="power").groupby("entity")["power"].mean().to_dict()


def test_a_lexicon_wins_or_stands_alone_and_adds_its_dimensions(study, tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("verb,power,harm(t)\narrests,theme,3\n")
    assert powers(study.rescore(lexicon)) == {"Ann": -1, "Bob": 1, "Cy": 1}
    assert powers(study.rescore(lexicon, predict=False)) == {"Ann": -1, "Bob": 1}
    assert study.rescore(lexicon).scores("Bob")["harm"][0] == 3
    assert study.rescore(lexicon).sentences("Bob")[["source", "confidence_power"]].values.tolist() == [["lexicon", 1]]
    assert powers(study) == {"Ann": 0, "Bob": -1, "Cy": 1}


def test_corrections_change_only_what_they_name(study):
    corrected = study.rescore(corrections={"arrested": "equal", "fear": None})
    assert powers(corrected) == {"Ann": 0, "Bob": 0}
    assert corrected.events["agency"].equals(study.events["agency"])
    assert "corrected: arrest, fear" in corrected.methods()


def test_a_mapping_takes_the_labels_of_a_file(study, tmp_path):
    (file := tmp_path / "mine.csv").write_text("verb,power,agency\narrest,power_theme,low\n")
    mapping = {"arrest": {"power": "power_theme", "agency": "low"}}
    assert study.rescore(corrections=mapping).events.equals(study.rescore(corrections=file).events)


def test_a_file_of_corrections_means_what_a_mapping_does(study, tmp_path):
    (file := tmp_path / "mine.csv").write_text("verb,power\narrest,None\nfear,equal\ndeport,agent\n")
    assert powers(study.rescore(corrections=file)) == {"Ann": 0, "Cy": 0}
    file.write_text("verb,power\narrest,None\n")
    assert powers(study.rescore(corrections=file)) == {"Ann": -1, "Cy": 1}
    file.write_text("verb,power\nfear,equal\narest,equal\n")
    with pytest.raises(PowerError, match="Did you mean 'arrest'"):
        study.rescore(corrections=file)


def test_targets_take_the_labels_that_were_stored_with_the_study(tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("verb,power\ngive,theme\n")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("power_connotation", config={"lexicon": str(lexicon)})
    spacy_power.analyze(["Ann gave Bob a book."], nlp=nlp, output=tmp_path / "study")
    lexicon.unlink()
    assert powers(spacy_power.load(tmp_path / "study").rescore(targets=True)) == {"Ann": -1, "Bob": 1}


def test_settings_are_saved_with_the_study(study, tmp_path):
    study.with_groups({"g": ["Ann"]}).filter("predicate == 'fear'").save(tmp_path)
    assert repr(load(tmp_path)) == "Study(1 document, 2 events, groups=['g'], filters=[\"predicate == 'fear'\"])"


def test_targets_become_themes(study):
    assert powers(study.rescore(targets=True)) == {**powers(study), "Ed": 1, "Flo": -1}
    assert powers(study.rescore(targets=True).rescore(corrections={"arrest": -0.5}))["Flo"] == 0.5


@pytest.mark.parametrize(
    ("corrections", "message"),
    [({"arest": 1}, "Did you mean 'arrest'"), ({"fear": "lots"}, "Use agent"), ({"fear": {"might": 1}}, "dimension")],
)
def test_bad_corrections_are_explained(study, corrections, message):
    with pytest.raises(PowerError, match=message):
        study.rescore(corrections=corrections)


def test_the_first_saved_view_still_loads(study):
    view = json.loads(
        """{"groups": {"g": {"words": ["Ann"]}}, "filters": ["predicate == 'arrest'"], "rescoring": {"entries":
        {"arrest": {"predicate": "arrest", "scores": {"power": [0.5, -0.5]}, "confidence": {"power": 1.0},
        "source": "corrected"}}, "alone": false, "targets": null, "dimensions": [], "steps": ["Corrected."]}}"""
    )
    stored = replace(study._stored, manifest={**study.manifest, "view": view})
    assert Study(stored).scores()[["entity", "power", "n_events"]].values.tolist() == [["g", 0.5, 2]]
