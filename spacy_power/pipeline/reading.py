"""What our components share: the reader, and what the rest of the user's pipeline says of who is someone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_power.frames.tree import Tree, read_tree
from spacy_power.network.weights import Weights, bundled

_RULERS = ("entity_ruler", "span_ruler", "future_entity_ruler")


def stock_recogniser(nlp: Language) -> str | None:
    """Return the name of the entity recogniser of spaCy's own English pipelines, which the reader replaces."""
    return "ner" if nlp.meta["name"].startswith("core_web") and "ner" in nlp.pipe_names else None


class TreeReader:
    """Reads the Docs of one pipeline."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._saved: Weights | None = None

    @property
    def weights(self) -> Weights:
        """The reader that a saved pipeline held, or else the bundled one."""
        return self._saved or bundled("reader")

    def restore(self, data: bytes | None) -> None:
        """Take a saved pipeline's reader. One from before there was a reader has none."""
        self._saved = Weights(data, "reader") if data and data != bundled("reader").data else None

    def pipes(self, *factories: str) -> list[Any]:
        """Return the pipeline's components of some sorts."""
        return [pipe for name, pipe in self.nlp.pipeline if self.nlp.get_pipe_meta(name).factory in factories]

    def entities(self, doc: Doc) -> list[Span]:
        """Return the entities that are the user's own: those of their rulers, or of a recogniser that they chose."""
        return sorted(set(self._entities(doc)), key=lambda span: (span.start, -span.end, span.label_, span.id_))

    def _entities(self, doc: Doc) -> Iterator[Span]:
        nlp, stock = self.nlp, stock_recogniser(self.nlp)
        setters = [nlp.get_pipe_meta(name) for name in nlp.pipe_names if name != stock]
        # A Doc that another pipeline parsed may have anyone's entities, and most have spaCy's.
        are_own = (not stock and "parser" in nlp.pipe_names) or any(
            "doc.ents" in meta.assigns and meta.factory not in _RULERS for meta in setters
        )
        yield from (span for span in doc.ents if are_own or span[0].ent_id)
        for ruler in self.pipes("entity_ruler"):
            ruled = {(start, end) for _, start, end in ruler.match(doc)}
            yield from (span for span in doc.ents if (span.start, span.end) in ruled)
        for ruler in self.pipes(*_RULERS[1:]):
            yield from ruler.match(doc)

    def __call__(self, doc: Doc) -> Tree:
        """Copy a Doc's parse, and read its words."""
        return read_tree(doc, self.weights, self.entities(doc))
