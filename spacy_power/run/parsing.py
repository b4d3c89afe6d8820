"""Parse texts in pieces and batches that depend on the texts alone, so that every run rounds alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from spacy_power.run.options import Advance
from spacy_power.run.pieces import pieces
from spacy_power.run.pipeline import factory
from spacy_power.run.speedups import is_on_gpu, speed_up

Batch = list[str]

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


class PieceParser:
    """Runs the opening components of a pipeline, which it tunes for speed and so must own.

    Attributes:
        pipes: Those that can run on pieces.
        later_pipes: The rest, which need the whole text.
        batch_chars: The most text in a batch.
    """

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        names = nlp.pipe_names
        n_local = next(i for i, name in enumerate(names) if factory(nlp, name) not in _LOCAL)
        listeners = {name for _, pipe in nlp.pipeline for name in getattr(pipe, "listening_components", ())}
        if listeners.intersection(names[n_local:]):
            n_local = 0  # A later component reads the encoder's output, which joining pieces would lose.
        pipes = [pipe for _, pipe in nlp.pipeline]
        self.pipes = [speed_up(pipe) for pipe in pipes[:n_local]]
        self.later_pipes = pipes[n_local:]
        self.batch_chars = _GPU_BATCH_CHARS if any(map(is_on_gpu, pipes)) else _BATCH_CHARS

    def parse(self, text: str, advance: Advance | None = None) -> Doc:
        """Parse a text of any length."""
        if not text or not self.pipes:
            return self.nlp.make_doc(text)
        parsed = []
        for batch in self.batches(text):
            parsed += self.parse_batch(batch)
            if advance and (n_chars := sum(map(len, batch))) < len(text):
                advance(n_chars)
        return join(parsed)

    def parse_together(self, texts: Sequence[str]) -> list[Doc]:
        """Parse short texts in one batch."""
        cut = [(list(pieces(text)) if self.pipes else []) or [text] for text in texts]
        parsed = iter(self.parse_batch([piece for of_text in cut for piece in of_text]))
        return [join([next(parsed) for _ in of_text]) for of_text in cut]

    def batches(self, text: str) -> Iterator[Batch]:
        """Yield the pieces of a text, a batch at a time."""
        batch: Batch = []
        n_chars = 0
        for piece in pieces(text):
            if batch and n_chars + len(piece) > self.batch_chars:
                yield batch
                batch, n_chars = [], 0
            batch.append(piece)
            n_chars += len(piece)
        yield batch

    def parse_batch(self, batch: Batch) -> list[Doc]:
        """Return a Doc for each piece."""
        docs = [self.nlp.make_doc(piece) for piece in batch]
        for pipe in self.pipes:
            docs = list(pipe.pipe(docs, batch_size=len(docs)) if hasattr(pipe, "pipe") else map(pipe, docs))
        for doc in docs:
            # The encoder's output is most of a Doc's memory, and nothing reads it from here on.
            doc.tensor = doc.tensor[:0].copy()
            doc.user_data.clear()
        return docs


def join(docs: list[Doc]) -> Doc:
    """Make one Doc of a text's parsed pieces."""
    return Doc.from_docs(docs, ensure_whitespace=False) if len(docs) > 1 else docs[0]
