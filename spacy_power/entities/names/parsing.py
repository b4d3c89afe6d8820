"""Split a proper name into its titles and its words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from spacy_power.entities.words import COMPANY_SUFFIXES, NAME_SUFFIXES
from spacy_power.frames.titles import (
    COURTESY_TITLES,
    FEMININE_TITLES,
    MASCULINE_TITLES,
    NAME_PARTICLES,
    TITLES,
)

_TRAILER = re.compile(r"(?<=\w)(?:['’]s)?(?:$|[,.;:!?]*(?:--|—).*)", re.DOTALL)
_ARABIC_ARTICLE = re.compile(r"^[ae]l-(?=\w)")
_WORD = re.compile(r"\w+(?:[-'’.&]\w+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_TITLE_SPELLINGS = {"mister": "mr", "doctor": "dr", "mme": "madame", "mlle": "mademoiselle"}
_TITLES = frozenset(_ACCENT.sub("", unicodedata.normalize("NFKD", title)) for title in TITLES)
_STANDARD_TITLES = COURTESY_TITLES | {
    short: group.split()[0]
    for group in (
        "dr doctor|professor prof|reverend rev|general gen|colonel col|captain capt|lieutenant lieut lt|major maj|"
        "sergeant sgt|governor gov|senator sen|representative rep congressman congresswoman|aunt auntie aunty"
    ).split("|")
    for short in group.split()[1:]
}
_HONOURS = ("esq", "esquire", "md", "phd", "qc", "mp")
# Particles elsewhere in a name, but given names at its start: Al Gore.
_GIVEN_PARTICLES = ("al", "della")


def standard_title(title: str) -> str:
    """Return "mrs" for "mme", and "general" for "gen"."""
    return _STANDARD_TITLES.get(title, title)


class Name(NamedTuple):
    """A name in lower case, without full stops or accents.

    Attributes:
        titles: The titles that it starts with: ("mrs",).
        words: The rest: ("anne", "de", "bourgh"). A last word is never a title, so "Miss King" has one.
    """

    titles: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def standard_titles(self) -> frozenset[str]:
        """Its titles, each in one spelling and in English."""
        return frozenset(map(standard_title, self.titles))

    @property
    def gender(self) -> str | None:
        """ "f" or "m" if a title says so."""
        if any(title in FEMININE_TITLES for title in self.titles):
            return "f"
        return "m" if any(title in MASCULINE_TITLES for title in self.titles) else None

    @property
    def core(self) -> tuple[str, ...]:
        """The words without particles ("de") and suffixes ("Jr.")."""
        return _core(self.words[:-1] if self.suffix else self.words, bool(self.titles))

    @property
    def suffix(self) -> str | None:
        """ "jr", "ii" or the like."""
        return self.words[-1] if len(self.words) > 1 and self.words[-1] in NAME_SUFFIXES else None


@lru_cache(maxsize=2**14)
def _core(words: tuple[str, ...], titled: bool) -> tuple[str, ...]:
    *leading, last = words
    if leading and titled and leading[0] == "of":
        del leading[0]
    kept = [
        word for i, word in enumerate(leading) if word not in NAME_PARTICLES or (not i and word in _GIVEN_PARTICLES)
    ]
    return (*kept, _ARABIC_ARTICLE.sub("", last))


def in_order(text: str) -> str:
    """Return "Ada Okafor" for "Okafor, Ada", and "Sam Hill, Jr." as it is."""
    surname, comma, rest = text.partition(", ")
    is_after = rest.lower().replace(".", "") in {*NAME_SUFFIXES, *_HONOURS, *COMPANY_SUFFIXES}
    return f"{rest} {surname}" if comma and " " not in surname and "," not in rest and not is_after else text


def without_trailer(text: str) -> str:
    """Cut a possessive ending, or a dash and all after it, from a name."""
    return _TRAILER.sub("", text)


@lru_cache(maxsize=2**14)
def parse_name(text: str) -> Name:
    """Split a name such as "Lady Catherine de Bourgh"."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", without_trailer(text))).lower()
    plain = in_order(plain)
    words = [word.replace(".", "").replace("’", "'").strip("_") for word in _WORD.findall(plain)]
    words = list(filter(None, words)) or [plain or "_"]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and words[-1] in _HONOURS:
        del words[-1]
    count = 0
    while count < len(words) - 1 and words[count] in _TITLES:
        count += 1
    return Name(tuple(_TITLE_SPELLINGS.get(title, title) for title in words[:count]), tuple(words[count:]))
