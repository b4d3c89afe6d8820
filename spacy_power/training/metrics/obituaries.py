"""In an obituary, does the entity with the most mentions bear the name of the person whom it is about?

The file's name gives the person, and files whose text does not bear that name out are skipped. A right name ends with
the surname, and begins with a title or a given name. The baseline is the commonest run of capitalised words.
"""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from spacy.language import Language

import spacy_power
from spacy_power.frames.words import words

_TITLES = words(
    "mr mrs ms miss dr sir dame lady lord prof professor gen general president justice mme madame queen king"
)
_CAPITALISED = re.compile(r"[A-Z][a-z]+\.?(?: [A-Z][a-z]+)+")
# The given name comes among so many first words, and the surname at least so often.
_OPENING, _FEWEST_USES = 80, 8


def subject_scores(nlp: Language, folder: Path) -> dict[str, float]:
    """Return the percentage of a folder's obituaries that are filed under their subject, beside the baseline's."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt"))}
    texts = {person: text for person, text in texts.items() if _bears_out(_words(text), _words(person))}
    mentions = spacy_power.analyze(texts, nlp=nlp).mentions
    found = {
        "subjects": {person: mentions.loc[mentions["doc_id"] == person, "entity"].mode()[0] for person in texts},
        "subjects_baseline": {p: Counter(_CAPITALISED.findall(text)).most_common(1)[0][0] for p, text in texts.items()},
    }
    return {name: 100 * sum(map(is_name_of, named.values(), named)) / len(texts) for name, named in found.items()}


def is_name_of(name: str, person: str) -> bool:
    """Whether an entity's name, with or without its document in brackets, names a person unmistakably."""
    got, (*given, surname) = _words(name.partition(" [")[0]), _words(person)
    return got[-1:] == [surname] and (got[0] in _TITLES or got[0][:3] in (word[:3] for word in given))


def _bears_out(text: list[str], name: list[str]) -> bool:
    return len(name) > 1 and len(name[0]) > 2 and name[0] in text[:_OPENING] and text.count(name[-1]) >= _FEWEST_USES


def _words(text: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return [word for word in re.findall("[a-z]+", unaccented) if word not in ("jr", "sr")]
