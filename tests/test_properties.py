"""Whatever the text or the table: no crash, offsets slice back, and scores are the means of their events."""

import csv
import warnings
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_power import PowerError, analyze
from spacy_power.corpus.cleaning import clean
from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.corpus.spool import Corpus
from spacy_power.run.annotating import Annotator
from spacy_power.run.pipeline import build_pipeline
from spacy_power.run.rows import flatten

# Random characters alone would hardly ever make an event, so they are mixed with sentences and their pieces.
PHRASES = [
    *("The officer arrested Maria. ", "She begged him for help. ", "Helen and Thomas thanked the police. "),
    *('"I fear you," said Mr. Okoro. ', "They were not hired by José. ", "Migrants\r\nwho sued us ", "he ", "praised "),
    *("\n\n", "\r\n", '"', "“", "\xa0", "\u200b", "e\u0301", "👩\u200d⚖️", "<b>", "&amp;", "_", "=SUM(A1)", "$x$"),
]
TEXTS = st.lists(st.sampled_from(PHRASES) | st.sampled_from(PHRASES[:6]) | st.text(max_size=6), max_size=14).map(
    "".join
)
CELLS = st.one_of(st.none(), st.text(), st.integers(), st.floats(), st.booleans(), st.dates(), st.datetimes())
# A user's column may be named like any column of the results, or of the tables behind them.
TAKEN = ["subject", "position", "power", "source", "doc", "figure", "row", "cell", "rank", "group"]


@st.composite
def tables(draw):
    ids = draw(st.lists(st.text(st.characters(categories=["L", "N"]), min_size=1), min_size=1, max_size=5, unique=True))
    names = draw(st.lists(st.sampled_from(TAKEN) | st.text().map("x{}x".format), max_size=4, unique=True))
    return [
        {"id": f"{number}{doc_id}", "text": draw(TEXTS), **{name: draw(CELLS) for name in names}}
        for number, doc_id in enumerate(ids)
    ]


@pytest.fixture(scope="module")
def annotator(parser):
    return Annotator(build_pipeline(parser))


def mean(scores):
    scores = [score for score in scores if not pd.isna(score)]
    return pytest.approx(fmean(scores)) if scores else None


@given(TEXTS)
def test_any_text_in_the_pipeline(nlp, text):
    for entity in nlp(text)._.entity_power.values():
        for span in [*entity.mentions, *(event.mention for event in entity.events)]:
            assert text[span.start_char : span.end_char] == span.text != ""
        assert all(event.mention in entity.mentions for event in entity.events)
        assert entity.power == mean(event.power for event in entity.events)
        assert entity.agency == mean(event.agency for event in entity.events)


@settings(max_examples=100)
@given(TEXTS)
def test_any_text_is_located_in_the_users_own(annotator, text):
    document = Document("a", text, {})
    doc, cleaned, chapters = annotator(document)
    rows = flatten(document, doc, cleaned, chapters, ["power"])
    for row in rows["mentions"]:
        assert text[row["start_char"] : row["end_char"]] == row["text"]
        if row["wording"].replace(" ", "").isalpha():
            assert clean(row["text"]).text.split() == row["wording"].split()
    for row in rows["events"]:
        assert row["sentence_start"] <= row["verb_start"] < row["verb_end"] <= row["sentence_end"]
        assert text[row["verb_start"] : row["verb_end"]] == row["verb"]
        if (verb := doc[row["token"]]).is_alpha:
            assert clean(row["verb"]).text == verb.text


@settings(max_examples=4)
@given(tables())
@example([{"id": "007", "text": "".join(PHRASES) + "\ud83d", **dict.fromkeys(TAKEN, "value")}])
def test_any_table_from_input_to_files(nlp, records):
    records = [*records, {**records[0], "id": "last", "text": PHRASES[0]}]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        study = analyze(records, nlp=nlp)
    assert study.manifest["failed"] == []
    assert len(study.documents) + len(study.manifest["empty"]) == len(records)
    texts = dict(zip(study.documents["doc_id"], study.documents["text"], strict=True))
    events = study.events
    for event in events[["doc_id", "start_char", "end_char", "mention"]].itertuples():
        assert texts[event.doc_id][event.start_char : event.end_char] == event.mention
    columns = list(study.manifest["metadata"])
    for column in columns:
        assert events[column].equals(
            study.documents.set_index("doc_id")[column][events["doc_id"]].set_axis(events.index)
        )
    with TemporaryDirectory() as folder:
        study.export(folder, by=columns[:1])
        entities, written = (
            pd.read_csv(Path(folder, name), usecols=["entity_id", "power", "agency"])
            for name in ("entities.csv", "events.csv")
        )
        if columns:
            assert pd.read_csv(Path(folder, "scores_by.csv"))["n_events"].sum() == len(events)
    assert len(written) == len(events)
    assert set(written["entity_id"]) <= set(entities["entity_id"])
    for entity in entities.itertuples():
        own = written[written["entity_id"] == entity.entity_id]
        assert (mean([entity.power]), mean([entity.agency])) == (mean(own["power"]), mean(own["agency"]))


@given(st.lists(st.tuples(TEXTS.filter(str.strip), st.text()), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_csv_is_read_back_exactly(rows, delimiter):
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "a.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([("text", "title"), *rows])
        with Corpus(path, ReadOptions()) as corpus:
            assert [document.text for document in corpus] == [text for text, _ in rows]


@settings(max_examples=100)
@given(
    st.binary() | st.text('text,;\t"\n\r{}[]: 1').map(str.encode),
    st.sampled_from([".csv", ".tsv", ".jsonl", ".json", ".txt", ".xlsx", ".parquet", ".spacy", ".csv.gz"]),
)
def test_any_file_is_read_or_refused_with_a_message(content, extension):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "a" + extension)).write_bytes(content)
        try:
            with Corpus(path, ReadOptions()) as corpus:
                assert [len(document.text) for document in corpus] == corpus.lengths
        except PowerError as error:
            assert str(error).endswith((".", ")")) or path.name in str(error)  # noqa: PT017
