"""The bundled tables of nouns and names, which `spacy project run coref-tables` compiles."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import srsly

BUNDLED = Path(__file__).parent / "bundled"
NOUNS_FILE = "nouns.json.gz"


class Noun(NamedTuple):
    """What WordNet says of a noun.

    Attributes:
        person: Share of its uses that mean a person, in fifths, rounded up.
        group: The same for groups of people and organisations.
        category: The class of its commonest sense, such as "artifact".
    """

    person: int
    group: int
    category: str


UNKNOWN_NOUN = Noun(0, 0, "unknown")
# Shares of a noun's uses, in fifths.
MOSTLY, ALWAYS = 3, 5


@cache
def nouns() -> dict[str, Noun]:
    """Return WordNet's one-word nouns by lemma."""
    table: dict[str, Noun] = {}
    for *fields, lemmas in srsly.read_gzip_json(BUNDLED / NOUNS_FILE):
        table.update(dict.fromkeys(lemmas.split(), Noun(*fields)))
    return table
