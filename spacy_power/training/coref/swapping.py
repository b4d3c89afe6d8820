"""Rewrite a parsed text with women and men swapped, or with singular "they"."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import accumulate
from zlib import crc32

from spacy.tokens import Doc, Token

from spacy_power.entities.linking.linker import prepare
from spacy_power.entities.words import NICKNAMES
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.reader.genders import GENDER_PAIRS, given_names
from spacy_power.training.coref.gold import Gold

_PLURALS = [("men", "women"), ("gentlemen", "ladies"), ("husbands", "wives")]
_PAIRS = [
    *((f"{m}s", f"{f}s") for m, f in GENDER_PAIRS),
    *GENDER_PAIRS,
    *_PLURALS,
    ("he", "she"),
    ("himself", "herself"),
]
_WORDS = {a: b for m, f in _PAIRS for a, b in ((m, f), (f, m))} | {"him": "her", "hers": "his"}
_TITLES = {"Mr.": "Mrs.", "Mr": "Mrs", "Mrs.": "Mr.", "Mrs": "Mr", "Ms.": "Mr.", "Ms": "Mr", "Miss": "Master"}
_TITLES |= {"Master": "Miss", "Sir": "Dame", "Dame": "Sir", "Lord": "Lady", "Lady": "Lord"}
_THEY = {"he": "they", "she": "they", "him": "them", "hers": "theirs", "himself": "themselves", "herself": "themselves"}
_PLURAL_VERBS = {"was": "were", "is": "are", "has": "have"}


def swap_genders(doc: Doc) -> dict[Token, str]:
    """Return the opposite of each pronoun, gendered noun, title and given name."""
    people = [entity for entity in doc.ents if entity.label_ == "PERSON"]
    surnames = {e[-1].text for e in people if len(e) > 1 or (e.start and doc[e.start - 1].text.startswith("Mr"))}
    given = {e[0].text for e in people if len(e) > 1} | {
        t.text for t in doc if t.pos_ == "PROPN" and t.ent_type_ in ("PERSON", "")
    } - surnames
    # The entity labels miss many a name that the resolver takes for a person's.
    tree = read_tree(doc)
    for mention in prepare(tree, find_clauses(tree))[0].mentions:
        if mention.name and mention.hint:
            words = tree.words[mention.first.i : mention.last.i + 1]
            given |= {word.text for word in words if word.lower == mention.name.core[0]} - surnames
    names = _opposite_names(
        sorted(name for name in given if given_names().get(name.lower()) and name not in _TITLES), doc.text
    )
    changes = {}
    for token in doc:
        if token.text in _TITLES and token.i + 1 < len(doc) and doc[token.i + 1].is_title:
            changes[token] = _TITLES[token.text]
        elif token.lower_ in ("her", "his"):
            possessive, alone = ("his", "him") if token.lower_ == "her" else ("her", "hers")
            changes[token] = _cased(possessive if _is_determiner(token) else alone, token)
        elif token.lower_ in _WORDS and token.text not in surnames:
            changes[token] = _cased(_WORDS[token.lower_], token)
        elif token.text in names:
            changes[token] = names[token.text]
    return changes


def use_they(doc: Doc, genders: str) -> dict[Token, str]:
    """Return singular "they" for each pronoun in `genders`, such as "she her hers herself", and its verb."""
    changes = {}
    for token in (token for token in doc if token.lower_ in genders.split()):
        form = "their" if _is_determiner(token) else _THEY.get(token.lower_, "them")
        changes[token] = _cased(form, token)
        if form == "they" and token.i + 1 < len(doc) and (verb := doc[token.i + 1]).tag_ in ("VBZ", "VBD"):
            changes[verb] = _PLURAL_VERBS.get(verb.text, verb.lemma_ if verb.tag_ == "VBZ" else verb.text)
    return changes


def rewrite(gold: Gold, changes: Mapping[Token, str], suffix: str) -> Gold:
    """Replace tokens of the gold text, and move the annotations with them."""
    tokens = sorted(changes, key=lambda token: token.i)
    starts = [token.idx for token in tokens]
    shifts = [0, *accumulate(len(changes[token]) - len(token) for token in tokens)]
    kept = zip([0, *(token.idx + len(token) for token in tokens)], [*starts, len(gold.text)], strict=True)
    words = [*(changes[token] for token in tokens), ""]
    text = "".join(gold.text[start:end] + word for (start, end), word in zip(kept, words, strict=True))

    def moved(offset: int) -> int:
        return offset + shifts[bisect_left(starts, offset)]

    clusters = {key: (kind, [(moved(a), moved(b)) for a, b in spans]) for key, (kind, spans) in gold.clusters.items()}
    quotes = {(moved(a), moved(b)): speaker for (a, b), speaker in gold.quotes.items()}
    return replace(gold, name=f"{gold.name}+{suffix}", text=text, clusters=clusters, quotes=quotes)


def _is_determiner(token: Token) -> bool:
    return token.tag_ == "PRP$" and token.i + 1 < len(token.doc) and token.doc[token.i + 1].text not in ".,;:!?"


def _cased(word: str, like: Token) -> str:
    return word.capitalize() if like.text[0].isupper() else word


@cache
def common_names(gender: str) -> list[str]:
    """Return given names of "f" or "m": full forms alone, so that no replacement is another's nickname."""
    familiar = set(NICKNAMES.values()) | set(_MORE_NAMES.split())
    return sorted(name.capitalize() for name in familiar if given_names().get(name) == gender)


_MORE_NAMES = (
    "alice amanda angela brenda carol clara diana donna edith ellen emily emma ethel evelyn gloria hannah helen irene "
    "janet joan judith julia karen laura linda lisa louise lucy martha nancy olivia pamela rachel ruth sophia teresa "
    "adam alan arthur brian bruce carl dennis eric ernest eugene frank gary george harold hugh ian isaac keith kevin "
    "louis luke oscar paul ralph raymond roger simon victor"
)


def _opposite_names(names: list[str], text: str) -> dict[str, str]:
    """Give each name its own opposite; a nickname shares its full form's."""
    chosen: dict[str, str] = {}
    swapped = {}
    for name in names:
        full = NICKNAMES.get(name.lower(), name.lower())
        if full not in chosen:
            pool = common_names("m" if given_names()[name.lower()] == "f" else "f")
            free = [other for other in pool if other not in chosen.values() and other not in text] or pool
            chosen[full] = free[crc32(full.encode()) % len(free)]
        swapped[name] = chosen[full]
    return swapped
