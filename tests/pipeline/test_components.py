import dataclasses
import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Span

from spacy_power import PowerError
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.pipeline.doc.frame_records import read_verb_clauses


def test_the_main_example(nlp, capsys):
    doc = nlp("The officer arrested Maria. She begged him for help.")
    maria = doc._.entity_power["Maria"]
    assert (maria.power, doc._.entity_power["officer"].power) == (-1.0, 1.0)
    assert [(e.frame.verb.text, e.role, e.mention.text, e.counterparts) for e in maria.events] == [
        ("arrested", "theme", "Maria", ("officer",)),
        ("begged", "agent", "She", ("officer",)),
    ]
    assert doc[5:6]._.entity_power == maria
    assert [frame.predicate for frame in list(doc.sents)[1]._.power_frames] == ["beg"]
    assert capsys.readouterr() == ("", "")


def test_results_are_read_only_and_print_as_a_table(nlp, story, results):
    doc = nlp(story)
    entities = doc._.entity_power
    assert next(iter(entities)) == "Maria Lopez"
    assert repr(entities).splitlines()[2].split()[:3] == ["Maria", "Lopez", "person"]
    assert json.loads(json.dumps(results(doc)))[1][0]["name"] == "Maria Lopez"
    with pytest.raises(TypeError):
        entities["Eve"] = None
    with pytest.raises(dataclasses.FrozenInstanceError):
        entities["Helen"].name = "Eve"
    with pytest.raises(KeyError, match="Maria Lopez"):
        entities["Maria"]


@pytest.mark.parametrize(
    ("text", "settings", "power", "agency"),
    [
        ("Helen runs the firm.", {}, 1, 1),
        ("Helen runs.", {}, None, 1),
        ("Helen runs.", {"require_theme": False}, 1, 1),
        ("Helen never arrested Thomas.", {}, None, None),
        ("Helen never arrested Thomas.", {"negated": "score"}, 1, 1),
        ("Helen was arrested.", {}, -1, None),
        ("Helen blamed herself.", {}, None, 1),
        ("Helen thanked Thomas.", {}, 0, 0),
        ("Helen arrested Thomas. Helen thanked David.", {}, 0.5, 0.5),
        ("Helen has a lawyer.", {"predict": True}, None, None),
        ("Thomas gave Helen an order.", {"predict": True}, None, None),
        ("Helen deported Thomas.", {}, None, None),
    ],
)
def test_what_is_scored(run, lexicon, text, settings, power, agency):
    doc = run(text, power_connotation={"lexicon": lexicon, "predict": False, **settings}, entity_power={})
    helen = doc._.entity_power["Helen"]
    assert helen.events
    assert (helen.power, helen.agency) == (power, agency)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Helen arrested Thomas.", "entity"), ("Helen carried a placard.", "thing"), ("Helen was arrested.", "unstated")],
)
def test_counterparts(nlp, text, kind):
    assert [event.counterpart_kind for event in nlp(text)._.entity_power["Helen"].events] == [kind]


def test_kinds_choose_the_entities(run):
    text = "The storm hit Helen. The agency helped the farmers."
    assert set(run(text, entity_power={"kinds": ["person"]})._.entity_power) == {"Helen"}
    assert set(run(text, entity_power={"kinds": ["group", "other"]})._.entity_power) == {"storm", "farmers"}


def test_more_nouns_can_count_as_people(run):
    text = "The teapot scalded Helen."
    assert "teapot" not in run(text, entity_power={})._.entity_power
    assert run(text, entity_power={"people_words": ["Teapot"]})._.entity_power["teapot"].kind == "person"


def test_another_components_clusters_win_and_ours_fill_the_gaps(parser, run):
    doc = parser("Helen met Laura. She hired Thomas. He bowed.")
    doc.spans["theirs_1"] = [Span(doc, 2, 3), Span(doc, 4, 5)]
    entities = run(doc, entity_power={"clusters_prefix": "theirs"})._.entity_power
    assert {name: [m.text for m in entity.mentions] for name, entity in entities.items()} == {
        "Helen": ["Helen"],
        "Laura": ["Laura", "She"],
        "Thomas": ["Thomas", "He"],
    }


def test_power_coref_works_alone_and_feeds_entity_power(nlp, run, story, results):
    doc = run(story, power_coref={})
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The officer", "him"]
    assert results(run(doc, entity_power={})) == results(nlp(story))


def test_a_second_run_replaces_the_first(nlp, run, story):
    assert {e.kind for e in run(nlp(story), entity_power={"kinds": ["group"]})._.entity_power.values()} == {"group"}


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "Hello", "."])
def test_empty_texts_give_empty_results(nlp, run, text):
    doc = nlp(text)
    assert (doc._.power_frames, dict(doc._.entity_power)) == ((), {})
    assert not run(text, power_coref={}).spans


@pytest.mark.parametrize("factory", ["entity_power", "power_connotation", "power_coref"])
def test_an_unfit_pipeline_is_refused(factory):
    with pytest.raises(PowerError, match=r"English alone.*'de'"):
        spacy.blank("de").add_pipe(factory)
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    with pytest.raises(PowerError, match="needs a parser"):
        nlp("Helen hired Thomas.")


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ({"entity_power": {"kinds": ["people"]}}, r"\['people'\].*person, group"),
        ({"power_coref": {"weights": "nowhere"}}, "no resolver 'nowhere'"),
        ({"power_coref": {"weights": None}}, "untrained"),
        ({"power_connotation": {"mode": "context", "encoder": "nowhere"}}, "no encoder in 'nowhere"),
    ],
)
def test_bad_settings_name_the_value_and_the_fix(run, components, message):
    with pytest.raises(PowerError, match=message):
        run("Helen hired Thomas.", **components)


def test_spacy_finds_the_factories_and_loads_nothing_heavy_for_them():
    script = (
        "import sys, spacy; nlp = spacy.blank('en');"
        "print(nlp.has_factory('entity_power'), nlp.has_factory('power_connotation'), nlp.has_factory('power_coref'),"
        "any(name.startswith(('matplotlib', 'spacy_power.study', 'spacy_power.entities')) for name in sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "True", "True", "False"]


@spacy.registry.misc("tests.first_verb_only")
def first_verb_only():
    return lambda tree, phrases: find_clauses(tree, phrases)[:1]


def test_the_finder_of_frames_can_be_replaced(run):
    finder = {"finder": {"@misc": "tests.first_verb_only"}}
    doc = run("Helen hired Thomas and thanked David.", power_connotation=finder, entity_power={})
    assert [event.frame.predicate for event in doc._.entity_power["Helen"].events] == ["hire"]


def test_entities_are_linked_with_the_stored_frames(run, tmp_path):
    (path := tmp_path / "verbs.csv").write_text("verb,power\nsneak past,agent\n")
    doc = run("Helen sneaked past the guard.", power_connotation={"lexicon": str(path)})
    [clause] = read_verb_clauses(doc, tree := read_tree(doc))
    assert (clause.predicate, clause.themes) == ("sneak past", [tree.words[4]])
    assert run(doc, entity_power={})._.entity_power["guard"].power == -1


def test_a_span_ruler_s_id_is_one_entity():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    patterns = [{"label": "PERSON", "pattern": wording, "id": "Jo March"} for wording in ("Jo", "the scribbler")]
    nlp.add_pipe("span_ruler").add_patterns(patterns)
    nlp.add_pipe("entity_power")
    entity = nlp("Jo hired a cook. Amy teased the scribbler.")._.entity_power["Jo March"]
    assert [event.frame.predicate for event in entity.events] == ["hire", "tease"]
