"""Run a pipeline on a document of any length: parse it in pieces, then resolve it whole."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_power.corpus.cleaning import Cleaned, clean
from spacy_power.corpus.document import Document
from spacy_power.corpus.sections import find_sections
from spacy_power.frames.tree import read_tree
from spacy_power.pipeline.casting import Chapter, DocumentDetails
from spacy_power.pipeline.connotation import PowerConnotation
from spacy_power.pipeline.entity_power import EntityPower
from spacy_power.run.chapters import chapters_of, mark_headings
from spacy_power.run.options import Advance
from spacy_power.run.pieces import pieces
from spacy_power.run.pipeline import COMPONENTS, document_options, factory
from spacy_power.run.speedups import is_on_gpu, speed_up

# These look no further than a sentence or two, so a piece gives them all that they use.
_LOCAL = frozenset(
    {
        *("tok2vec", "transformer", "curated_transformer", "tagger", "morphologizer", "parser", "senter"),
        *("sentencizer", "attribute_ruler", "lemmatizer", "trainable_lemmatizer", "ner", "entity_ruler"),
    }
)
# Enough for the parser to step through many pieces at once; more no longer fits the processor's cache.
_BATCH_CHARS = 12_000
_GPU_BATCH_CHARS = 100_000


class Analysed(NamedTuple):
    """A Doc with its results, the map from its characters to the document's own, and its sections."""

    doc: Doc
    cleaned: Cleaned
    chapters: Sequence[Chapter]


class Annotator:
    """Owns a pipeline, and tunes it for speed.

    A batch never holds pieces of two documents, so no result depends on a neighbouring text, even by rounding.
    """

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.options = document_options(nlp)
        names = nlp.pipe_names
        n_local = next(i for i, name in enumerate(names) if factory(nlp, name) not in _LOCAL)
        listeners = {name for _, pipe in nlp.pipeline for name in getattr(pipe, "listening_components", ())}
        if listeners.intersection(names[n_local:]):
            n_local = 0  # A later component reads the encoder's output, which joining pieces would lose.
        pipes = [pipe for _, pipe in nlp.pipeline]
        self.by_piece = [speed_up(pipe) for pipe in pipes[:n_local]]
        self.whole = pipes[n_local:]
        self.ours = [pipe for name, pipe in nlp.pipeline if factory(nlp, name) in COMPONENTS]
        self.batch_chars = _GPU_BATCH_CHARS if any(map(is_on_gpu, pipes)) else _BATCH_CHARS

    def __call__(self, document: Document, advance: Advance | None = None) -> Analysed:
        """Parse and analyse a document."""
        sections = find_sections(document, self.options.sections)
        if document.parse is not None:
            cleaned = Cleaned.unchanged(document.text)
            [doc] = DocBin().from_bytes(document.parse).get_docs(self.nlp.vocab)
            remaining = self.ours
        else:
            cleaned = clean(document.text, sections.contents)
            doc = self._parse(cleaned.text, advance)
            remaining = self.whole
        details = DocumentDetails(
            columns := {**document.metadata, "doc_id": document.doc_id},
            chapters_of(sections, cleaned),
            _person_in(columns, self.options.subject_column),
            _person_in(columns, self.options.speaker_column),
        )
        tree = None  # Our components share one reading of the parse, unless another comes between them.
        for pipe in remaining:
            if not isinstance(pipe, PowerConnotation | EntityPower):
                doc, tree = pipe(doc), None
                continue
            if tree is None:
                mark_headings(doc, sections, cleaned)
                tree = read_tree(doc)
            if isinstance(pipe, EntityPower):
                pipe.annotate(doc, tree, details)
            else:
                pipe.annotate(doc, tree)
        return Analysed(doc, cleaned, details.chapters)

    def _parse(self, text: str, advance: Advance | None) -> Doc:
        if not text or not self.by_piece:
            return self.nlp.make_doc(text)
        parsed = []
        for batch, n_chars in self._batches(text):
            for pipe in self.by_piece:
                batch = list(pipe.pipe(batch, batch_size=len(batch)) if hasattr(pipe, "pipe") else map(pipe, batch))
            for doc in batch:
                # The encoder's output is most of a Doc's memory, and nothing reads it from here on.
                doc.tensor = doc.tensor[:0].copy()
                doc.user_data.clear()
            parsed += batch
            if advance and n_chars < len(text):
                advance(n_chars)
        return Doc.from_docs(parsed, ensure_whitespace=False) if len(parsed) > 1 else parsed[0]

    def _batches(self, text: str) -> Iterator[tuple[list[Doc], int]]:
        batch: list[Doc] = []
        n_chars = 0
        for piece in pieces(text):
            if batch and n_chars + len(piece) > self.batch_chars:
                yield batch, n_chars
                batch, n_chars = [], 0
            batch.append(self.nlp.make_doc(piece))
            n_chars += len(piece)
        yield batch, n_chars


def _person_in(columns: Mapping[str, Any], column: str | None) -> str | None:
    value = columns.get(column) if column else None
    return None if value is None else " ".join(str(value).split()) or None
