"""Find the entities of each document that belong to each group."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from lemminflect import getAllLemmas

from spacy_power import conditions
from spacy_power.analysis.groups.definitions import Group
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.errors import require

# Heads that say only that these are people. The word before decides: "police officers" are police and "migrant
# families" are migrants, which "police critics" and "migrant smugglers" are not.
_PLAIN_HEADS = {
    *("adult", "boy", "child", "community", "family", "folk", "force", "girl", "group", "individual", "man", "member"),
    *("officer", "people", "person", "personnel", "population", "staff", "woman", "worker", "youth"),
}
_WORD = re.compile(r"\w+")
_DOTTED = re.compile(r"\b(?:\w\.)+\w\b")
_NOT_PRONOUNS = ("US", "IT")  # The only words in which letter case matters.
_Index = dict[tuple[str, ...], list[int]]


def find_members(linked: LinkedStudy, groups: Sequence[Group]) -> pd.DataFrame:
    """Return a row for each `local_entity` in each group, the latter by its position (`subject`).

    An entity belongs if any of its mentions matches, so its pronouns follow it in, unless any mention is excluded.
    """
    local_entities, mentions = linked.local_entities, linked.mentions
    kinds = local_entities["kind"].eq("person").to_numpy()[mentions["local_entity"]]
    described = mentions[["wording", "head"]].assign(personal=kinds & mentions["form"].eq("NAME"))
    wording_of = described.groupby(list(described), sort=False, dropna=False).ngroup().to_numpy()
    wordings = described.drop_duplicates()
    index = _index(wordings) if any(group.words or group.column for group in groups) else {}
    texts = wordings["wording"].tolist()

    def having(found: Sequence[int]) -> np.ndarray:
        return local_entities.index.isin(mentions["local_entity"][np.isin(wording_of, found)])

    members = [pd.DataFrame({"subject": [], "local_entity": []}, dtype=int)]
    for subject, group in enumerate(groups):
        chosen = np.ones(len(local_entities), bool)
        if group.words or group.regex:
            by_word = [found for word in group.words for key in _keys(word) for found in index.get(key, ())]
            chosen &= having([*by_word, *_search(texts, group.regex)])
        if group.column:
            chosen &= local_entities.index.isin(_named_in(linked, group, index, wording_of))
        if group.exclude:
            chosen &= ~having(_containing(texts, group.exclude))
        if group.pronouns:
            chosen &= local_entities["pronouns"].isin(group.pronouns).to_numpy()
        if group.narrator:
            chosen &= local_entities["narrator"].to_numpy()
        if group.documents:
            chosen &= _documents(linked, group)[local_entities["doc"]]
        members.append(pd.DataFrame({"subject": subject, "local_entity": np.flatnonzero(chosen)}))
    return pd.concat(members, ignore_index=True)


def _index(wordings: pd.DataFrame) -> _Index:
    index = defaultdict(list)
    for number, row in enumerate(wordings.itertuples(index=False)):
        for phrase in set(_phrases(*row)):
            index[phrase].append(number)
    return index


def _phrases(wording: str, head: str, personal: bool) -> Iterator[tuple[str, ...]]:
    """Yield every run of a mention's words that names it."""
    words, heads = _words(wording), _words(head)
    if not heads or heads[-1] not in words:
        yield words
        return
    at = words.index(heads[-1])
    # Any word of a personal name stands for the person, and none is a plural.
    anchors = range(len(words)) if personal else [at, at - 1] if at and _singular(words[at]) in _PLAIN_HEADS else [at]
    for anchor in anchors:
        spellings = {words[anchor]} if personal else {words[anchor], _singular(words[anchor])}
        for start in range(max(anchor - 8, 0), anchor + 1):
            for end in range(anchor + 1, min(anchor + 8, len(words)) + 1):
                yield from ((*words[start:anchor], each, *words[anchor + 1 : end]) for each in spellings)


def _keys(phrase: str) -> set[tuple[str, ...]]:
    words = _words(phrase)
    words = words[1:] if len(words) > 1 and words[0] == "the" else words
    return {words, *((*words[:at], _singular(word), *words[at + 1 :]) for at, word in enumerate(words))}


def _search(texts: list[str], patterns: Sequence[str]) -> list[int]:
    compiled = [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
    return [number for pattern in compiled for number, text in enumerate(texts) if pattern.search(text)]


def _containing(texts: list[str], phrases: Sequence[str]) -> list[int]:
    def plain(text: str) -> str:
        return f" {' '.join(map(_singular, _words(text)))} "

    wanted = [plain(phrase) for phrase in phrases]
    return [number for number, text in enumerate(map(plain, texts)) if any(phrase in text for phrase in wanted)]


def _named_in(linked: LinkedStudy, group: Group, index: _Index, wording_of: np.ndarray) -> pd.Series:
    """Find the local entities that match the words in their own document's metadata."""
    cells = _column(linked, group, group.column).dropna().astype(str)
    wanted = [
        (doc, found)
        for doc, cell in cells.items()
        for word in cell.split(";")
        for key in _keys(word)
        for found in index.get(key, ())
    ]
    mentions = linked.mentions[["doc", "local_entity"]].assign(found=wording_of)
    return mentions.merge(pd.DataFrame(wanted, columns=["doc", "found"], dtype=int))["local_entity"]


def _column(linked: LinkedStudy, group: Group, name: str) -> pd.Series:
    known = list(linked.documents)
    return linked.documents[require(name, known, "column of documents", f" (In the group {group.name!r}.)")]


def _documents(linked: LinkedStudy, group: Group) -> np.ndarray:
    documents = linked.documents
    if not isinstance(group.documents, str):
        known = set(documents["doc_id"])
        return documents["doc_id"].isin([require(each, known, "document") for each in group.documents]).to_numpy()
    column = partial(_column, linked, group)
    return np.logical_and.reduce(
        [conditions.holds(condition, column) for condition in conditions.parse(group.documents)]
    )


def _words(text: str) -> tuple[str, ...]:
    words = _WORD.findall(_DOTTED.sub(lambda match: match[0].upper(), text).replace(".", ""))
    return tuple(word if word in _NOT_PRONOUNS else word.casefold() for word in words)


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    if word in ("us", "its", "his", "hers", "ours", "yours", "theirs", "people", "police"):
        return word
    known = getAllLemmas(word, upos="NOUN").get("NOUN")
    if known:
        return next((lemma for lemma in known if lemma != word), word)
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
