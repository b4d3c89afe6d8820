"""What a release saved opens whole. Each `held.json` is what that release itself read from the files beside it."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_power
from spacy_power import PowerError
from spacy_power.network.weights import BUNDLED
from spacy_power.riveter import Riveter

FIXTURES = Path(__file__).with_name("fixtures")
HELD = json.loads((FIXTURES / "held.json").read_text("utf-8"))
SECOND = FIXTURES.with_name("fixtures_2")
SECOND_HELD = json.loads((SECOND / "held.json").read_text("utf-8"))
THIRD = FIXTURES.with_name("fixtures_3")
THIRD_HELD = json.loads((THIRD / "held.json").read_text("utf-8"))
ACROSS = SECOND / "across"
TABLES = {
    "events": lambda study: study.events,
    "mentions": lambda study: study.mentions,
    "documents": lambda study: study.documents,
    "scores": lambda study: study.scores(by="outlet"),
    "entities": lambda study: study.scores("entities", samples=0),
    "compare": lambda study: study.compare("police", "migrants"),
    "pairs": lambda study: study.pairs(),
    "verbs": lambda study: study.verbs(),
}


def assert_holds(table, held):
    """The released columns are there, with their values. A note may have gained warnings."""
    table = table[held["columns"]]
    now = json.loads(table.to_json(orient="split", index=False, date_format="iso", double_precision=9))["data"]
    for position, column in enumerate(held["columns"]):
        found, expected = ([row[position] for row in rows] for rows in (now, held["data"]))
        if column == "note":
            assert all((old or "") in (new or "") for old, new in zip(expected, found, strict=True))
        else:
            assert (column, found) == (column, expected)


def within(held, now):
    """Return the part of some plain data that has the keys of another."""
    if isinstance(held, dict):
        return {key: within(value, now[key]) for key, value in held.items()}
    return [within(*pair) for pair in zip(held, now, strict=True)] if isinstance(held, list) else now


@pytest.fixture(scope="module")
def study():
    return spacy_power.load(FIXTURES / "study")


@pytest.mark.parametrize("name", TABLES)
def test_a_study_with_groups_a_filter_and_a_rescoring(study, name):
    assert_holds(TABLES[name](study), HELD["study"][name])


def test_a_study_can_be_copied_and_exported(tmp_path):
    spacy_power.load(shutil.copytree(FIXTURES / "study", tmp_path / "old")).save(tmp_path / "copy")
    copy = spacy_power.load(tmp_path / "copy")
    assert_holds(copy.events, HELD["study"]["events"])
    assert {"events.csv", "report.html"} <= {path.name for path in copy.export(tmp_path / "copy")}


def test_a_study_says_how_to_get_the_scores_that_it_lacks(study):
    with pytest.raises(PowerError, match=r"(?i)analy[sz]e"):
        study.compare("police", "migrants", dimension="power_in_context")


def test_docs(parser):
    docs = list(DocBin().from_disk(FIXTURES / "docs.spacy").get_docs(parser.vocab))
    found = []
    for doc in docs:
        entities = list(doc._.entity_power.to_dict().values())
        for event in (event for entity in entities for event in entity["events"]):
            event["frame"] = event["frame"]["verb"]
        found.append({"frames": [frame.to_dict() for frame in doc._.power_frames], "entities": entities})
    assert within(HELD["docs"], found) == HELD["docs"]
    assert all(doc._.entity_power.analysed for doc in docs)


def test_a_marked_sheet(study):
    assert_holds(study.validate(FIXTURES / "sheet.csv"), HELD["sheet"])


def test_a_riveter():
    riveter = Riveter(FIXTURES / "riveter.json")
    assert {
        "totals": riveter.get_score_totals(),
        "counts": riveter.get_persona_counts(),
        "doc": riveter.get_scores_for_doc("b"),
        "cluster": riveter.get_persona_cluster("helen marsh"),
        "verbs": riveter.get_persona_polarity_verb_count_dict(),
    } == HELD["riveter"]


def test_a_study_of_format_2_and_its_blind_sheet():
    study = spacy_power.load(SECOND / "study")
    for name, held in SECOND_HELD["study"].items():
        assert_holds(getattr(study, name), held)
    assert_holds(study.validate(SECOND / "sheet.csv"), SECOND_HELD["sheet"])


def test_a_doc_of_format_2(parser):
    (doc,) = DocBin().from_disk(SECOND / "docs.spacy").get_docs(parser.vocab)
    found = {"frames": [frame.to_dict() for frame in doc._.power_frames], "entities": doc._.entity_power.to_dict()}
    assert within(SECOND_HELD["doc"], json.loads(json.dumps(found))) == SECOND_HELD["doc"]


def test_a_pipeline_of_format_2_holds_its_cast_resolver_and_models(parser):
    nlp = spacy.load(SECOND / "pipeline")
    entities = nlp(parser("Helen hired Thomas. He thanked her."))._.entity_power
    assert [mention.text for mention in entities["Mrs. Marsh"].mentions] == ["Helen", "her"]
    assert nlp(parser("They arrested Maria."))._.entity_power["Maria"].power_in_context == pytest.approx(-0.8)


def test_an_in_context_model():
    study = spacy_power.analyze(["They arrested Maria."], in_context=SECOND / "in_context")
    assert study.events["power_in_context"].tolist() == pytest.approx([0.775, -0.8])


def test_a_study_of_format_2_keeps_who_is_who_across_its_documents():
    study, held = spacy_power.load(ACROSS / "study"), json.loads((ACROSS / "held.json").read_text("utf-8"))
    tables = {"mentions": study.mentions, "groups": study.events, "scores": study.scores("entities", samples=0)}
    for name, table in tables.items():
        assert_holds(table[held[name]["columns"]], held[name])


def test_a_study_of_format_3_with_its_rules_scores_copies_and_sheet():
    study = spacy_power.load(THIRD / "study")
    assert_holds(study.events, THIRD_HELD["events"])
    assert_holds(study.documents, THIRD_HELD["documents"])
    assert_holds(study.validate(THIRD / "sheet.csv"), THIRD_HELD["sheet"])
    assert "Helen Varga" in set(study.reassign([]).events["entity"]) - set(study.events["entity"])


def test_a_doc_of_format_3(parser):
    (doc,) = DocBin().from_disk(THIRD / "docs.spacy").get_docs(parser.vocab)
    assert within(THIRD_HELD["doc"], json.loads(json.dumps(doc._.entity_power.to_dict()))) == THIRD_HELD["doc"]


def test_a_resolver_of_format_3(parser):
    coref = spacy.blank("en").add_pipe("power_coref", config={"weights": str(THIRD)})
    doc = coref(parser("Helen hired Thomas. He thanked her."))
    assert [[span.text for span in group] for group in doc.spans.values()] == [["Helen", "her"], ["Thomas", "He"]]


def test_a_taught_model(tmp_path):
    """Its encoder is too large for a fixture, so the bundled one stands in."""
    shutil.copy(THIRD / "taught.safetensors", tmp_path)
    shutil.copy(BUNDLED / "context.safetensors", tmp_path)
    agent, theme = spacy_power.analyze(["They arrested Maria."], scores=[tmp_path]).events["doing"]
    assert agent > 0.5 > theme
