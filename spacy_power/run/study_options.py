"""The options of `analyze` that decide who and what is found."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from spacy_power.corpus.sections import AUTO, SplitCorpus, check_pattern
from spacy_power.corpus.spool import Corpus
from spacy_power.entities.cast import CastEntry, CastSource, read_cast
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import some

if TYPE_CHECKING:
    from spacy_power.store.stored import StoredStudy

_ID_AND_SECTION = ("doc_id", "section", "section_title", "text_section", "text_section_title")


@dataclass(frozen=True)
class DocumentOptions:
    """How each document's sections, subject and speaker are found; `analyze` describes the settings."""

    subject_column: str | None = None
    speaker_column: str | None = None
    sections: str | None = AUTO
    split_sections: bool = False

    def __post_init__(self) -> None:
        check_pattern(self.sections)
        if self.split_sections and self.sections is None:
            raise PowerError('split_sections needs sections. Set that to "auto" or a regex.')


@dataclass(frozen=True)
class StudyOptions:
    """Those, and the settings that are handed to the components. None leaves a component's own."""

    documents: DocumentOptions = field(default_factory=DocumentOptions)
    cast: tuple[CastEntry, ...] = ()
    people_words: tuple[str, ...] = ()
    in_context: str | None = None
    triggers: str | None = None

    @classmethod
    def read(
        cls,
        *,
        cast: CastSource | None,
        people_words: str | Iterable[str],
        in_context: Any,
        triggers: str | None,
        sections: Any,
        **documents: Any,
    ) -> StudyOptions:
        """Check the options as the user gave them."""
        given = [people_words] if isinstance(people_words, str) else people_words
        words = (word.strip() for listed in given for word in re.split("[,;]", str(listed)))
        return cls(
            DocumentOptions(sections=_pattern_text(sections), **documents),
            read_cast(cast),
            tuple(filter(None, words)),
            None if in_context is None else str(in_context),
            None if triggers is None else require(triggers, ("verbs", "all"), "value of triggers"),
        )

    def documents_of(self, corpus: Corpus) -> Corpus:
        """Check the columns that are named, and split the corpus if that is asked for."""
        for column in filter(None, (self.documents.subject_column, self.documents.speaker_column)):
            require(column, [*corpus.columns, "doc_id"], "column", " It should hold a person's name.")
        if filters := [text for entry in self.cast for text in entry.filters]:
            _check_filters(filters, [*corpus.columns, *_ID_AND_SECTION])
        sections = self.documents.sections
        return SplitCorpus(corpus, sections) if sections and self.documents.split_sections else corpus


def _pattern_text(sections: Any) -> Any:
    if isinstance(sections, re.Pattern):
        flags = {"i": re.IGNORECASE, "s": re.DOTALL, "x": re.VERBOSE}
        return "".join(f"(?{letter})" for letter, flag in flags.items() if sections.flags & flag) + sections.pattern
    return sections


def _check_filters(filters: Sequence[str], columns: Sequence[str]) -> None:
    from spacy_power import conditions

    for text in filters:
        for name in sorted({name for node in conditions.parse(text) for name in conditions.columns_in(node)}):
            require(name, columns, "column", f" The cast's filter {text!r} names it. Put a value in quotes.")


def cast_notes(stored: StoredStudy) -> list[str]:
    """Name the members of the cast who were found nowhere."""
    cast: Sequence[Mapping[str, Any]] = stored.manifest["components"]["entity_power"]["cast"]
    if not cast:
        return []
    parts = stored.parts("mentions", ["base_name", "in_cast"])
    found = {name for part in parts for name in part.loc[part["in_cast"], "base_name"].unique()}
    missing = [entry["name"] for entry in cast if entry["name"] not in found]
    return [f"Never found, though in the cast: {some(missing)}. Check the spelling, or add aliases."] * bool(missing)
