import gc
import json
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_power import PowerError

FIXTURES = Path(__file__).parent / "fixtures"


def summary(doc):
    return {
        name: (entity.power, [(e.role, e.frame.predicate, e.counterparts, e.speaker) for e in entity.events])
        for name, entity in doc._.entity_power.items()
    }


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        through_docbin,
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
    ids=["bytes", "docbin", "copy", "pickle"],
)
def test_results_survive_serializing(nlp, story, results, copy):
    doc = nlp(story)
    assert results(copy(doc)) == results(doc)


def test_joined_docs_keep_their_entities_apart(nlp, story):
    first, second = nlp(story), nlp("Helen fired David. She hired Laura.")
    joined = summary(Doc.from_docs([second, first]))
    assert joined["Maria Lopez"] == summary(first)["Maria Lopez"]
    assert (joined["Helen"], joined["Helen (2)"]) == (summary(second)["Helen"], summary(first)["Helen"])


def test_results_survive_retokenizing(nlp, story):
    doc = nlp(story)
    before = summary(doc)
    with doc.retokenize() as retokenizer:
        for chunk in doc.noun_chunks:
            retokenizer.merge(chunk)
    assert doc[0].text == "The officer"
    assert summary(doc) == before


def test_a_span_as_a_doc_keeps_its_own_events(nlp, story):
    part = list(nlp(story).sents)[1].as_doc(copy_user_data=True)
    assert [e.frame.verb.text for e in part._.entity_power["Maria Lopez"].events] == ["begged"]


def test_a_saved_pipeline_needs_none_of_its_sources(lexicon, story, results, tmp_path):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("power_coref")
    nlp.add_pipe("power_connotation", config={"lexicon": lexicon})
    nlp.add_pipe("entity_power")
    nlp.to_disk(tmp_path / "saved")
    Path(lexicon).unlink()
    loaded = spacy.load(tmp_path / "saved")
    assert loaded(story)._.power_frames[0].source == "lexicon"
    assert results(loaded(story)) == results(nlp(story))
    for name in ("power_coref", "power_connotation", "entity_power"):
        assert pickle.loads(pickle.dumps(loaded.get_pipe(name))).to_bytes() == nlp.get_pipe(name).to_bytes()


def test_batches_change_nothing(nlp, story, results):
    texts = [story, "", "He obeyed her.", story[:43]]
    alone = [results(nlp(text)) for text in texts]
    assert [results(doc) for doc in nlp.pipe(texts, batch_size=3)] == alone


@pytest.mark.parametrize("coref", ["fast", pytest.param("transformer", marks=pytest.mark.slow)])
def test_workers_agree_and_do_not_hang_after_torch_used_its_threads(story, coref):
    script = f"""
import spacy, torch
torch.set_num_threads(4)
torch.ones(600, 600) @ torch.ones(600, 600)
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("entity_power", config={{"coref": {coref!r}}})
texts = [{story!r}, "Helen hired Thomas. He thanked her."] * 2
plain = lambda docs: [[entity.to_dict() for entity in doc._.entity_power.values()] for doc in docs]
serial = plain(nlp.pipe(texts))
print(all(serial), serial == plain(nlp.pipe(texts, n_process=2, batch_size=1)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, timeout=300)
    assert done.stdout.split() == ["True", "True"]


def test_a_doc_of_format_1_opens(parser):
    (doc,) = DocBin().from_disk(FIXTURES / "doc_v1.spacy").get_docs(parser.vocab)
    assert summary(doc)["Maria"] == (
        -1.0,
        [
            ("theme", "arrest", ("officer",), None),
            ("agent", "beg", ("officer",), "Maria"),
            ("agent", "say", (), None),
        ],
    )


def test_a_pipeline_of_format_1_opens(parser):
    doc = spacy.load(FIXTURES / "pipeline_v1")(parser("Helen hired Thomas. He thanked her."))
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Helen", "her"]
    assert {name: entity.power for name, entity in doc._.entity_power.items()} == {"Helen": 1.0, "Thomas": -1.0}


def test_results_of_a_later_format_are_refused(nlp, story):
    doc = nlp(story)
    for record in doc.user_data.values():
        record["format"] = 99
    with pytest.raises(PowerError, match=r"format 99.*Upgrade"):
        _ = doc._.entity_power


def test_results_travel_through_json(nlp, story, results):
    doc = nlp(story)
    sent = json.dumps(doc.to_json(underscore=["power_records"]))
    assert results(Doc(doc.vocab).from_json(json.loads(sent))) == results(doc)
    assert json.loads(json.dumps(doc._.entity_power.to_dict()))["Helen"]["kind"] == "person"


def test_a_doc_that_was_never_analysed_says_so(nlp, parser, story):
    saved_without_results = next(DocBin(docs=[nlp(story)]).get_docs(nlp.vocab))
    for doc in (parser(story), saved_without_results):
        with pytest.warns(UserWarning, match="store_user_data"):
            assert not doc._.entity_power.analysed
    assert through_docbin(nlp("It rained."))._.entity_power.analysed


def test_each_doc_keeps_its_own_results_and_can_be_freed(nlp, story):
    first, second = nlp(story), nlp("Helen fired David.")
    kept = [first._.entity_power, second._.entity_power]
    assert first._.entity_power is kept[0]
    assert second._.entity_power is kept[1]
    assert first.copy()._.entity_power is not kept[0]
    alive = weakref.ref(first)
    del first, kept
    gc.collect()
    assert alive() is None
