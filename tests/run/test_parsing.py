import gc
import textwrap

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_power import PowerError, analyze
from spacy_power.corpus.document import Document
from spacy_power.run.annotating import Annotator
from spacy_power.run.pieces import pieces
from spacy_power.run.pipeline import build_pipeline
from spacy_power.run.speedups import speed_up
from spacy_power.run.word_encoder import lighten

ATTRIBUTES = ["ORTH", "TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD"]


@given(st.lists(st.tuples(st.sampled_from(["x", "Mr. Bennet left. ", "\n\n", " "]), st.integers(0, 7_000)), max_size=4))
def test_pieces_are_bounded_and_join_to_the_text(runs):
    text = "".join(run * count for run, count in runs)
    assert "".join(pieces(text)) == text
    assert all(0 < len(piece) <= 5_000 for piece in pieces(text))


def test_a_long_paragraph_is_cut_between_sentences():
    found = list(pieces("Mr. Bennet and the U.S. Navy left. " * 200))
    assert len(found) > 5
    assert all(piece.startswith("Mr. Bennet") for piece in found)


def test_a_line_of_marks_is_cut_short():
    assert max(map(len, pieces("She left. " + "=" * 3_000))) == 260


def test_the_tuned_pipeline_gives_what_the_plain_one_gives(articles, parser, nlp):
    text = "\n\n".join([*articles["text"], "Let's not; she won't, and they've gotta go. He's been gonna do it."])
    tuned = Annotator(build_pipeline(parser))(Document("a", text, {})).doc
    plain = nlp.get_pipe("entity_power")(Doc.from_docs([*map(parser, pieces(text))], ensure_whitespace=False))
    assert tuned.to_array(ATTRIBUTES).tolist() == plain.to_array(ATTRIBUTES).tolist()
    assert len(plain._.entity_power) > 10
    assert [entity.to_dict() for entity in tuned._.entity_power.values()] == [
        entity.to_dict() for entity in plain._.entity_power.values()
    ]


def test_the_lighter_encoder_gives_the_same_vectors(articles, parser):
    model = parser.get_pipe("tok2vec").model
    docs = [parser.make_doc(text) for text in ("", *articles["text"][:3], "", "No")]
    light = model.copy()
    lighten(light)
    assert {"distinct_words", "convolution"} <= {node.name for node in light.walk()}
    for found, expected in zip(light.predict(docs), model.predict(docs), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_speedups_step_aside_on_an_untested_version(parser, monkeypatch):
    monkeypatch.setattr(spacy, "__version__", "3.8.99")
    ruler = parser.get_pipe("attribute_ruler")
    assert speed_up(ruler) is ruler
    monkeypatch.setattr(spacy, "__version__", "3.8.0")
    monkeypatch.setattr("thinc.__version__", "8.3.0")
    assert speed_up(ruler) is not ruler


def test_the_users_pipeline_and_threads_are_left_alone(parser):
    def state():
        ops = [node.ops for node in parser.get_pipe("parser").model.walk()]
        layers = [node.name for node in parser.get_pipe("ner").model.walk()]
        lemmas = parser.get_pipe("lemmatizer").to_bytes()
        return parser.pipe_names, ops, layers, lemmas, torch.get_num_threads(), gc.get_threshold()

    threads, thresholds = torch.get_num_threads(), gc.get_threshold()
    torch.set_num_threads(2)
    gc.set_threshold(700)  # Below the worker's, or there would be nothing to restore.
    try:
        before = state()
        analyze(["She thanked him."], nlp=parser)
        assert state() == before
    finally:
        torch.set_num_threads(threads)
        gc.set_threshold(*thresholds)


def test_one_long_document_shows_progress(articles, parser, monkeypatch):
    monkeypatch.setattr("spacy_power.run.parsing._BATCH_CHARS", 300)
    text, calls = "\n\n".join(articles["text"][:4]), []
    analyze([text], nlp=parser, progress=lambda done, total: calls.append(done))
    assert calls == sorted(calls)
    assert len(set(calls)) > 4
    assert calls[-1] == len(text)


def test_layout_changes_offsets_and_nothing_else(articles, parser):
    plain = "\n\n".join(articles["text"][:4])
    wrapped = "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in plain.split("\n\n"))
    texts = {"plain": plain, "wrapped": wrapped, "crlf": "  " + wrapped.replace("\n", "\r\n")}
    events = analyze(texts, nlp=parser)._stored.table("events")
    for event in events.itertuples():
        assert texts[event.doc_id][event.start_char : event.end_char] == event.mention
    moved = ["doc_id", "mention", "sentence", *events.filter(regex="start|end")]
    first, *others = (table.drop(columns=moved).to_json(orient="values") for _, table in events.groupby("doc_id"))
    assert len(events) > 90
    assert others == [first, first]


def test_a_parsed_doc_keeps_its_parse_and_its_clusters(parser):
    doc = parser("Helen met Maria. She arrested Thomas.")
    doc[5].lemma_ = "fear"
    docs = [doc, doc.copy()]
    for doc, antecedent in zip(docs, [0, 2], strict=True):
        doc.spans["coref_clusters_1"] = [doc[antecedent : antecedent + 1], doc[4:5]]
    events = analyze(docs, nlp=parser).events.query("mention == 'She'")
    assert events[["entity", "predicate"]].to_numpy().tolist() == [["Helen", "fear"], ["Maria", "fear"]]


@pytest.mark.parametrize(
    ("nlp", "settings", "message"),
    [
        ("en_core_web_xl", {}, "spacy download en_core_web_xl"),
        ("blank:de", {}, "English"),
        ("blank:en", {}, "needs a parser"),
        ("blank:en", {"ner": {}}, "no settings for 'ner'"),
        ("blank:en", {"entity_power": {"coref": "best"}}, "settings of entity_power are wrong"),
    ],
)
def test_a_pipeline_that_cannot_work_is_refused_once(nlp, settings, message):
    with pytest.raises(PowerError, match=message):
        build_pipeline(nlp, settings)


def test_settings_never_lose_silently_to_a_pipelines_own():
    nlp = spacy.blank("en")
    nlp.add_pipe("power_connotation")
    with pytest.raises(PowerError, match="already has power_connotation, so 'negated' cannot be set"):
        build_pipeline(nlp, {"power_connotation": {"negated": "score"}})
