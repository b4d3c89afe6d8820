"""Run a pipeline on a document of any length: parse it in pieces, then resolve it whole."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_power.corpus.cleaning import clean_layout
from spacy_power.corpus.document import Document
from spacy_power.corpus.sections import layout_of
from spacy_power.frames.tree import LAYOUT, Tree
from spacy_power.layout.blocks import Layout
from spacy_power.layout.cleaned import Cleaned
from spacy_power.pipeline.casting import Chapter, DocumentDetails
from spacy_power.pipeline.connotation import PowerConnotation
from spacy_power.pipeline.entity_power import EntityPower
from spacy_power.run.chapters import chapters_of
from spacy_power.run.options import Advance
from spacy_power.run.parsing import Batch, PieceParser, join
from spacy_power.run.pipeline import COMPONENTS, document_options, factory

# Texts up to this length are parsed with their neighbours. Alone, they would cost mostly the calls to the parser.
_SHORT_CHARS = 500


class Analysed(NamedTuple):
    """A Doc with its results, the map from its characters to the document's own, and its sections."""

    doc: Doc
    cleaned: Cleaned
    chapters: Sequence[Chapter]


class Annotator:
    """Owns a pipeline, and runs it on documents."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.options = document_options(nlp)
        self.parser = PieceParser(nlp)
        self.ours = [pipe for name, pipe in nlp.pipeline if factory(nlp, name) in COMPONENTS]

    def __call__(self, document: Document, advance: Advance | None = None, parsed: Sequence[bytes] = ()) -> Analysed:
        """Analyse a document, and first parse it unless `parsed` has what `parse_apart` gave for each batch."""
        layout, cleaned = self._clean(document)
        if packed := parsed if document.parse is None else [document.parse]:
            doc = join([doc for each in packed for doc in DocBin().from_bytes(each).get_docs(self.nlp.vocab)])
            if (
                document.parse is not None
            ):  # Most Docs have the entities of spaCy's recogniser, which are not the user's.
                doc.ents = [span for span in doc.ents if span.id]
        else:
            doc = self.parser.parse(cleaned.text, advance)
        return self._annotate([document], [(layout, cleaned)], [doc])[0]

    def runs(self, documents: Sequence[Document]) -> Iterator[list[Document]]:
        """Group documents for `together`: short ones that follow each other, up to a batch, and any other alone."""
        run: list[Document] = []
        room = 0
        for document in documents:
            is_short = len(document.text) <= _SHORT_CHARS and document.parse is None
            if run and (not is_short or len(document.text) > room):
                yield run
                run = []
            room = ((room if run else self.parser.batch_chars) - len(document.text)) if is_short else -1
            run.append(document)
        if run:
            yield run

    def together(self, documents: Sequence[Document]) -> list[Analysed]:
        """Parse and analyse short documents in one batch."""
        prepared = [self._clean(document) for document in documents]
        docs = self.parser.parse_together([cleaned.text for _, cleaned in prepared])
        return self._annotate(documents, prepared, docs)

    def batches(self, document: Document) -> list[Batch]:
        """Return the batches in which a document would be parsed, or none if it cannot be parsed in pieces."""
        can_be_cut = document.parse is None and self.parser.pipes
        return list(self.parser.batches(self._clean(document)[1].text)) if can_be_cut else []

    def parse_apart(self, batch: Batch) -> bytes:
        """Parse one of `batches`, for another process to analyse."""
        return DocBin(docs=[join(self.parser.parse_batch(batch))]).to_bytes()

    def _clean(self, document: Document) -> tuple[Layout, Cleaned]:
        layout = layout_of(document, self.options.sections)
        return layout, clean_layout(layout) if document.parse is None else Cleaned.unchanged(document.text)

    def _annotate(
        self, documents: Sequence[Document], prepared: Sequence[tuple[Layout, Cleaned]], docs: list[Doc]
    ) -> list[Analysed]:
        details = [self._details(document, *each) for document, each in zip(documents, prepared, strict=True)]
        for document, doc, (layout, cleaned) in zip(documents, docs, prepared, strict=True):
            is_cleaned = document.parse is None
            doc.user_data[LAYOUT] = (
                (cleaned.text, layout.moved(cleaned.find)) if is_cleaned else layout.in_original(doc.text)
            )
        trees: list[Tree] = []  # Our components share one reading of a parse, unless another comes between them.
        for pipe in self.parser.later_pipes if documents[0].parse is None else self.ours:
            if not isinstance(pipe, PowerConnotation | EntityPower):
                docs, trees = list(map(pipe, docs)), []
                continue
            trees = trees or list(map(pipe.read, docs))
            if isinstance(pipe, EntityPower):
                pipe.annotate(docs, trees, details)
            else:
                for doc, tree in zip(docs, trees, strict=True):
                    pipe.annotate(doc, tree)
        return list(map(Analysed, docs, (cleaned for _, cleaned in prepared), (each.chapters for each in details)))

    def _details(self, document: Document, layout: Layout, cleaned: Cleaned) -> DocumentDetails:
        return DocumentDetails(
            columns := {**document.metadata, "doc_id": document.doc_id},
            chapters_of(layout, cleaned, document.section[0] if document.section else 1),
            _person_in(columns, self.options.subject_column),
            _person_in(columns, self.options.speaker_column),
        )


def _person_in(columns: Mapping[str, Any], column: str | None) -> str | None:
    value = columns.get(column) if column else None
    return None if value is None else " ".join(str(value).split()) or None
