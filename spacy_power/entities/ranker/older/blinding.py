"""Rewrite a text so that an encoder cannot tell its women from its men.

A pretrained encoder takes a nurse for "she", and training on gender-swapped copies does not undo that. So it reads
everyone with the same pronouns, nouns, titles and stock of names, and the network is told only whether two agree.
"""

from __future__ import annotations

from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.words import NICKNAMES
from spacy_power.frames.titles import FEMININE_TITLES, MASCULINE_TITLES
from spacy_power.frames.word import Word
from spacy_power.reader.genders import NEUTRAL_NOUNS, given_names

_WORDS = {
    **{f"{feminine}s": f"{masculine}s" for feminine, masculine in NEUTRAL_NOUNS.items()},
    **NEUTRAL_NOUNS,
    **{"women": "men", "ladies": "gentlemen", "wives": "husbands", "she": "he", "herself": "himself"},
}
_TITLES = FEMININE_TITLES | MASCULINE_TITLES
_NAMES = (
    "john david peter paul robert james michael richard william george edward charles thomas henry daniel andrew "
    "stephen brian kevin eric simon philip arthur albert joseph samuel patrick anthony matthew jonathan alan adam"
).split()


def blind_words(document: ParsedDocument) -> list[str]:
    """Return a word for each of the document's. Given names are dealt out in the order of their first use."""
    words = [_blind(word) for word in document.tree.words]
    dealt: dict[str, str] = {}
    named = [(m, m.name) for m in document.mentions if m.name and (m.personal or not m.known_as)]
    surnames = {name.core[-1] for _, name in named if len(name.core) > 1 or {"mr", "mrs", "ms"} & {*name.titles}}
    for mention, name in named:
        given = {part for part in name.core if part in given_names() or part in NICKNAMES} - surnames
        if len(name.core) > 1 and mention.personal:
            given.add(name.core[0])
        for word in document.tree.words[mention.first.i : mention.last.i + 1]:
            plain = word.lower.rstrip(".")
            if plain in _TITLES and plain in name.titles:
                words[word.i] = "mr"
            elif plain in given or (plain in dealt and plain not in surnames):
                words[word.i] = dealt.setdefault(NICKNAMES.get(plain, plain), _NAMES[len(dealt) % len(_NAMES)])
    return words


def _blind(word: Word) -> str:
    if word.lower in ("her", "hers", "his", "him"):
        return "his" if word.tag == "PRP$" else "him"
    return _WORDS.get(word.lower, word.text)
