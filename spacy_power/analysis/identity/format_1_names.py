"""How names were parsed when format 1 was written. Such a study keeps its entities, so none of this may change."""

import re
import unicodedata
from typing import NamedTuple

from spacy_power.frames.words import words

MASCULINE_TITLES = words(
    "mr mister sir lord master monsieur signor herr señor king prince duke earl count baron emperor sultan sheikh "
    "father brother uncle grandpa papa pope"
)
FEMININE_TITLES = words(
    "mrs ms miss lady dame madam madame mme mlle mademoiselle mistress signora frau señora queen princess duchess "
    "countess baroness empress mother sister aunt grandma mamma"
)
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | words(
        "admiral ambassador archbishop attorney ayatollah bishop capt captain cardinal ceo chair chairman chairwoman "
        "chancellor chief coach col colonel commander commissioner congressman congresswoman constable corporal "
        "councillor cousin deputy detective director doctor dr executive gen general gov governor hon imam inspector "
        "judge justice leader lieutenant lt major marshal mayor minister mp mx nurse officer pastor premier president "
        "president-elect prime prof professor rabbi rep representative rev reverend secretary sen senator sergeant "
        "sgt sheriff speaker spokesman spokesperson spokeswoman squire superintendent vice"
    )
)
NAME_SUFFIXES = words("jr sr ii iii iv v vi vii viii")
PLACE_ALIASES = {
    **dict.fromkeys([("us",), ("usa",), ("america",), ("united", "states", "america")], ("united", "states")),
    **dict.fromkeys([("uk",), ("britain",), ("great", "britain")], ("united", "kingdom")),
}

_TRAILER = re.compile(r"(?<=\w)(?:['’]s)?(?:$|[,.;:!?]*(?:--|—).*)", re.DOTALL)
_WORD = re.compile(r"\w+(?:[-'’.&]\w+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_TITLE_SPELLINGS = {"mister": "mr", "doctor": "dr", "mme": "madame", "mlle": "mademoiselle"}
_TITLES = frozenset(_ACCENT.sub("", unicodedata.normalize("NFKD", title)) for title in TITLES)


class Name(NamedTuple):
    """A name's titles and its other words, in lower case."""

    titles: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def gender(self) -> str | None:
        """The gender that a title gives it."""
        if any(title in FEMININE_TITLES for title in self.titles):
            return "f"
        return "m" if any(title in MASCULINE_TITLES for title in self.titles) else None


def parse_name(text: str) -> Name:
    """Split a name such as "Lady Catherine de Bourgh"."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _TRAILER.sub("", text))).lower()
    parts = [part.replace(".", "").replace("’", "'").strip("_") for part in _WORD.findall(plain)] or [plain]
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    count = 0
    while count < len(parts) - 1 and parts[count] in _TITLES:
        count += 1
    return Name(tuple(_TITLE_SPELLINGS.get(title, title) for title in parts[:count]), tuple(parts[count:]))
