"""Find the wordings that the user has given for a cast, however the text was tokenized and parsed."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from spacy_power.entities.mentions.members import CastMember
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.frames.words import words

_IGNORED = re.compile(r"[\s._\u0300-\u036f]")
_ARTICLE = re.compile(r"^the\s", re.IGNORECASE)
_SUBJECTS = words("i you she he we they")
_MODALS = words("will may")


class Wording(NamedTuple):
    """A stretch of words that stands for the `member`th of the cast."""

    first: Word
    last: Word
    member: int


class _Alias(NamedTuple):
    member: int
    n_words: int
    capitalised: bool


def marked_wordings(tree: Tree, cast: tuple[CastMember, ...]) -> Iterator[Wording]:
    """Yield the spans that an earlier component has marked."""
    for number, member in enumerate(cast):
        for start, end in member.spans:
            first = bisect_right(tree.words, start, key=lambda word: word.end)
            last = bisect_left(tree.words, end, key=lambda word: word.start) - 1
            if first <= last:
                yield Wording(tree.words[first], tree.words[last], number)


def alias_wordings(tree: Tree, cast: tuple[CastMember, ...]) -> Iterator[Wording]:
    """Yield the longest alias that begins at each word, in order. An alias with a capital needs one in the text."""
    if not cast:
        return
    aliases, beginnings = _index(tuple((member.name, *member.aliases) for member in cast))
    for first in tree.words:
        spelling, found = "", None
        for i in range(first.i, len(tree.words)):
            word = tree.words[i]
            spelling += _spelling(word.text)
            if spelling not in beginnings or word.paragraph != first.paragraph:
                break
            if word.text != "." and (alias := _best(aliases.get(spelling, []), tree.words[first.i : i + 1])):
                found = Wording(first, word, alias.member)
        if found and not _is_verb(tree, found):
            yield found


@lru_cache(maxsize=2**14)
def _spelling(text: str) -> str:
    """Leave out all that differs between "Mrs. O’Shea" and "MRS O'SHEA"."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'").replace("‐", "-")


@lru_cache(maxsize=8)
def _index(cast: tuple[tuple[str, ...], ...]) -> tuple[dict[str, list[_Alias]], frozenset[str]]:
    aliases = defaultdict(list)
    for member, wordings in enumerate(cast):
        for wording in wordings:
            capitalised = any(map(str.isupper, _ARTICLE.sub("", wording)))
            aliases[_spelling(wording)].append(_Alias(member, len(wording.split()), capitalised))
    beginnings = frozenset(spelling[:size] for spelling in aliases for size in range(1, len(spelling) + 1))
    return dict(aliases), beginnings


def _best(aliases: list[_Alias], words: list[Word]) -> _Alias | None:
    """Choose among aliases with the same letters: "Cook" and "cook" may be two members, and "Al an" is not Alan."""
    if not aliases:
        return None
    n_words = 1 + sum(a.end < b.start and not a.text.endswith(".") for a, b in pairwise(words))
    capitalised = any(word.lower != word.text for word in words if word.lower != "the")
    fitting = [alias for alias in aliases if n_words <= alias.n_words and (capitalised or not alias.capitalised)]
    return max(fitting, key=lambda alias: alias.capitalised, default=None)


def _is_verb(tree: Tree, wording: Wording) -> bool:
    """Whether this is only spelt like the alias: "Will you come?", "they cook"."""
    word = wording.first
    if word is not wording.last or word.pos not in ("VERB", "AUX"):
        return False
    if word.lower in _MODALS:
        return tree.lower_at(word.i + 1) in _SUBJECTS | {"it"} or (word.dep == "aux" and word.head.tag == "VB")
    before = tree.words[word.i - 1]
    return word.text.islower() and (before.lower in _SUBJECTS or before.dep in ("aux", "neg"))
