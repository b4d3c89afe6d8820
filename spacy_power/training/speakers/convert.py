"""Parse PDNC's novels and LitBank's excerpts, with who speaks and hears each quotation as labelled spans."""

from ast import literal_eval
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import typer
from rich.progress import track
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from spacy_power.assets import fetch
from spacy_power.corpus.cleaning import clean
from spacy_power.pipeline.loading import load_parser
from spacy_power.run.pieces import pieces
from spacy_power.training.coref.gold import read_litbank
from spacy_power.training.pdnc import KEPT_APART, Novel, Row, parts_of, training_novels

# The span groups of a converted Doc. Each span's label is a person.
PEOPLE, SPEAKERS, HEARERS = "people", "speakers", "hearers"
_EXCERPT_PARAGRAPHS, _LONGEST_EXCERPT = 10, 400
_YOU = ("you", "your", "yourself")

Labelled = tuple[int, int, str]


def convert_novel(nlp: Language, novel: Novel) -> Doc:
    """Parse a novel of PDNC as `analyze` would."""
    cleaned = clean(novel.text)
    doc = parse(nlp, cleaned.text)
    groups: dict[str, list[Labelled]] = {PEOPLE: list(novel.named()), SPEAKERS: [], HEARERS: []}
    for row in novel.quotations:
        for start, end in parts_of(row):
            groups[SPEAKERS].append((start, end, novel.bearer(row["speaker"]) or row["speaker"]))
            groups[HEARERS] += [(start, end, novel.bearer(name) or name) for name in _hearers(row)]
    for group, spans in groups.items():
        offsets = np.searchsorted(cleaned.starts, [span[:2] for span in spans]).tolist()
        _label(doc, group, ((start, end, span[2]) for (start, end), span in zip(offsets, spans, strict=True)))
    return doc


def convert_litbank(nlp: Language, folder: Path, split: str) -> Iterator[Doc]:
    """Parse LitBank's excerpts, which name no hearers."""
    for gold in read_litbank(folder, split):
        if gold.quotes and not KEPT_APART.search(gold.name):
            doc = parse(nlp, gold.text)
            _label(doc, PEOPLE, ((*span, key) for key, (_, spans) in gold.clusters.items() for span in spans))
            _label(doc, SPEAKERS, ((*span, key) for span, key in gold.quotes.items()))
            _label(doc, HEARERS, ())
            yield doc


def excerpts(doc: Doc) -> Iterator[Doc]:
    """Cut short passages from a novel, so that the model also learns to judge people whom it has barely met."""
    starts = [0, *(token.i + 1 for token in doc if "\n" in token.text), len(doc)]
    attributes = ["SPACY", "LEMMA", "POS", "TAG", "DEP", "HEAD"]
    header: list[int | str] = [doc.vocab.strings[name] for name in attributes]
    array = doc.to_array(header)
    labelled = {group: [(s.start, s.end, s.label_) for s in spans] for group, spans in doc.spans.items()}
    step = 2 * _EXCERPT_PARAGRAPHS
    for start, end in zip(starts[::step], starts[_EXCERPT_PARAGRAPHS::step], strict=False):
        if end - start <= _LONGEST_EXCERPT:
            excerpt = doc[start:end].as_doc(array_head=header, array=array)  # type: ignore[call-arg]
            for group, spans in labelled.items():
                inside = (span for span in spans if start <= span[0] and span[1] <= end)
                excerpt.spans[group] = [Span(excerpt, a - start, b - start, label) for a, b, label in inside]
            yield excerpt


def parse(nlp: Language, text: str) -> Doc:
    """Parse a long text a paragraph at a time."""
    docs = list(nlp.pipe(pieces(text), batch_size=32))
    return Doc.from_docs(docs, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]


def _label(doc: Doc, group: str, labelled: Iterable[Labelled]) -> None:
    spans = (doc.char_span(start, end, label, alignment_mode="expand") for start, end, label in labelled)
    doc.spans[group] = [span for span in spans if span]


def _hearers(row: Row) -> list[str]:
    """Those whom a quotation calls "you", or else all its addressees."""
    texts, meant = (
        [each for part in literal_eval(row[column]) for each in part]
        for column in ("mentionTextsList", "mentionEntitiesList")
    )
    called = {name for text, names in zip(texts, meant, strict=False) if text.lower() in _YOU for name in names}
    return sorted(called) or literal_eval(row["addressees"])


def main(output: Path, data: str = "", model: str = "en_core_web_sm") -> None:
    """Write a file for each training novel, and one for LitBank's training split, into OUTPUT."""
    nlp = load_parser(model, entities=False)
    output.mkdir(parents=True, exist_ok=True)
    DocBin(docs=convert_litbank(nlp, fetch("litbank", data), "train")).to_disk(output / "LitBank.spacy")
    for novel in track(training_novels(fetch("pdnc/train", data)), "Parsing"):
        doc = convert_novel(nlp, novel)
        DocBin(docs=[doc, *excerpts(doc)]).to_disk(output / f"{novel.name}.spacy")


if __name__ == "__main__":
    typer.run(main)
