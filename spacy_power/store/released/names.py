"""How names were parsed. `words.json.gz` holds each format's own lists of titles, given names and nouns."""

import gzip
import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

_TRAILER = re.compile(r"(?<=\w)(?:['’]s)?(?:$|[,.;:!?]*(?:--|—).*)", re.DOTALL)
_WORD = re.compile(r"\w+(?:[-'’.&]\w+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_TITLE_SPELLINGS = {"mister": "mr", "doctor": "dr", "mme": "madame", "mlle": "mademoiselle"}


class Name(NamedTuple):
    """A name's titles and its other words, in lower case, and the gender that a title gives it."""

    titles: tuple[str, ...]
    words: tuple[str, ...]
    gender: str | None


@cache
def word_lists(version: int) -> SimpleNamespace:
    """Return a format's sets and mappings of words."""
    lists = json.loads(gzip.decompress(Path(__file__).with_name("words.json.gz").read_bytes()))[str(version)]
    return SimpleNamespace(**{key: frozenset(each) if isinstance(each, list) else each for key, each in lists.items()})


def parse_name(text: str, version: int) -> Name:
    """Split a name such as "Lady Catherine de Bourgh"."""
    lists = word_lists(version)
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _TRAILER.sub("", text))).lower()
    parts = [part.replace(".", "").replace("’", "'").strip("_") for part in _WORD.findall(plain)] or [plain]
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    while len(parts) > 1 and parts[-1] in lists.honours:
        del parts[-1]
    count = 0
    while count < len(parts) - 1 and parts[count] in lists.plain_titles:
        count += 1
    titles = tuple(_TITLE_SPELLINGS.get(title, title) for title in parts[:count])
    gender = "f" if lists.feminine.intersection(titles) else "m" if lists.masculine.intersection(titles) else None
    return Name(titles, tuple(parts[count:]), gender)


def wording_key(text: str, version: int) -> str:
    """Return what is left of an organisation's name or a noun phrase across documents."""
    lists = word_lists(version)
    plain = re.sub(r"^the |\.", "", text.casefold()).replace("’", "'")
    parts = plain.split()
    if len(parts) > 1 and parts[-1] in lists.legal_forms and text[0].isupper():
        parts = [*parts[:-2], parts[-2].rstrip(",")]
    return lists.places.get(" ".join(part for part in parts if part != "of"), " ".join(parts) if version > 1 else plain)
