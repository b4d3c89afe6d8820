"""Read training data for `power_coref`."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_power.errors import PowerError
from spacy_power.pipeline.loading import load_parser

_PARSE: list[int | str] = ["LEMMA", "POS", "TAG", "HEAD", "DEP"]


class CorefCorpus:
    """Examples from a DocBin of gold clusters, each with a parse on its predicted side.

    The resolver should learn from the mistakes that it will meet, so a Doc without a parse gets the parser's own.
    One that has a parse keeps it, which saves time where that parser made it.

    Args:
        path: A .spacy file.
        parser: The name or folder of a pipeline.
    """

    def __init__(self, path: Path | None, parser: str) -> None:
        self.path, self.parser = path, parser
        self._examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> list[Example]:
        """Return the same examples every time, so that the component can keep their features."""
        if self.path is None or not self.path.is_file():
            raise PowerError(
                f"The corpus {self.path} is not a file. Name .spacy files with --paths.train and --paths.dev."
            )
        if self._examples is None:
            references = DocBin().from_disk(self.path).get_docs(nlp.vocab)
            self._examples = [Example(self._parsed(reference), reference) for reference in references]
        return list(self._examples)

    @cached_property
    def _pipeline(self) -> Language:
        return load_parser(self.parser, entities=False)

    def _parsed(self, reference: Doc) -> Doc:
        if not reference.has_annotation("DEP"):
            return self._pipeline(reference.text)
        doc = Doc(reference.vocab, [token.text for token in reference], [bool(t.whitespace_) for t in reference])
        return doc.from_array(_PARSE, reference.to_array(_PARSE))
