"""Nouns and states name events by default, but not in a pipeline that was saved with verbs alone."""

from pathlib import Path

import pytest
import spacy

from spacy_power import PowerError, analyze

TEXT = "The mayor condemned Maria's arrest."
TESTS = Path(__file__).parents[1]


def triggers(nlp, parser):
    return {frame.trigger for frame in nlp(parser(TEXT))._.power_frames}


@pytest.mark.parametrize("component", ["power_connotation", "entity_power"])
@pytest.mark.parametrize(("config", "expected"), [({}, {"verb", "noun"}), ({"triggers": "verbs"}, {"verb"})])
def test_either_component_takes_triggers(parser, component, config, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe(component, config=config)
    assert triggers(nlp, parser) == expected


def test_a_study_keeps_the_triggers_of_entity_power(parser):
    assert set(analyze([TEXT], nlp=parser).events["trigger"]) == {"verb", "noun"}
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("entity_power", config={"triggers": "verbs"})
    assert set(analyze([TEXT], nlp=nlp).events["trigger"]) == {"verb"}


def test_triggers_that_would_have_no_effect_are_refused():
    nlp = spacy.blank("en")
    nlp.add_pipe("power_connotation")
    with pytest.raises(PowerError, match="power_connotation"):
        nlp.add_pipe("entity_power", config={"triggers": "verbs"})


@pytest.mark.parametrize("exclude", [[], ["power_connotation"]])
@pytest.mark.parametrize("folder", ["pipeline/fixtures/pipeline_v1", "released/fixtures_2/pipeline"])
def test_a_released_pipeline_keeps_to_verbs_even_once_saved_again(parser, tmp_path, folder, exclude):
    nlp = spacy.load(TESTS / folder, exclude=exclude)
    nlp.to_disk(tmp_path)
    assert triggers(nlp, parser) == triggers(spacy.load(tmp_path), parser) == {"verb"}
