"""Match the named people of different documents, with the name matcher at its cautious setting."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from spacy_power.entities.names.matcher import Matcher, Use
from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.reader.genders import given_names

_GENDERS = {"she": "f", "he": "m"}
# A document with this many mentions of people is long enough to have people of its own.
_MENTIONS_OF_A_STORY = 25
# There a bare surname is one of them once it has this many mentions. With fewer it is someone well known.
_MENTIONS_OF_A_CHARACTER = 5
# A short name that this many documents use, and this share of them, is a figure of the whole corpus.
_MANY_DOCUMENTS, _MANY_DOCUMENTS_SHARE = 10, 0.2
# Documents are about the same people if three of their main names are the same, or two of their very first.
_MAIN_NAMES, _FIRST_NAMES = 7, 4


def match_people(people: pd.DataFrame, names: pd.DataFrame, local_entities: pd.DataFrame) -> pd.DataFrame:
    """Say of each local entity of `people` whose name it takes (`named_after`), and if it `is_character` of a story."""
    rows = _uses(people, _wordings(people, names), local_entities)
    matcher = Matcher(rows, cautious=True)
    for use in matcher.ordered():
        found = matcher.candidates(use)
        matcher.add(found[0] if len(found) == 1 else matcher.new(use), use)
    local_names = people["local_name"].to_dict()
    result = {}
    for bearer in matcher.bearers:
        fullest = [rows[use] for use in bearer.uses if use.name.core == bearer.name.core]
        [(usual, _)] = Counter(local_names[row] for row in fullest).most_common(1)
        named_after = next(row for row in fullest if local_names[row] == usual)
        result.update({rows[use]: (named_after, bearer.uses[0].is_character) for use in bearer.uses})
    table = pd.DataFrame([result[row] for row in people.index], people.index, ["named_after", "is_character"])
    return table.astype({"named_after": int, "is_character": bool})


def _uses(people: pd.DataFrame, wordings: dict[int, list[Name]], local_entities: pd.DataFrame) -> dict[Use, int]:
    """Describe each of the people to the matcher, in an order that does not depend on that of the documents."""
    story_of = _stories(people, wordings)
    sizes = local_entities[local_entities["kind"] == "person"].groupby("doc")["n_mentions"].sum().to_dict()
    many = max(_MANY_DOCUMENTS, _MANY_DOCUMENTS_SHARE * local_entities["doc"].nunique())
    spread = Counter(word for used in wordings.values() for word in {n.core[0] for n in used if len(n.core) == 1})
    rows = {}
    columns = people.sort_values(["local_name", "pronouns"])[["doc", "local_name", "pronouns", "n_mentions"]]
    for row, doc, local_name, pronouns, n_mentions in columns.itertuples():
        shown = parse_name(local_name)
        titles = {title for each in (shown, *wordings[row]) for title in each.titles}
        name, word = Name(tuple(sorted(titles)), shown.words), shown.core[0]
        is_everyday = word in given_names() or name.gender or n_mentions >= _MENTIONS_OF_A_CHARACTER
        is_own = is_everyday and sizes.get(doc, 0) >= _MENTIONS_OF_A_STORY and spread[word] < many
        use = Use(
            name,
            n_mentions,
            key=doc,
            apart=frozenset([doc]),
            leaning=name.gender or _GENDERS.get(pronouns, ""),
            story=story_of[doc],
            is_character=bool(is_own) and len(name.core) == 1,
        )
        rows[use] = row
    return rows


def _wordings(people: pd.DataFrame, names: pd.DataFrame) -> dict[int, list[Name]]:
    """Return the names of each local entity, the commonest first."""
    counts = names[names["local_entity"].isin(people.index)].groupby(["local_entity", "wording"], observed=True).size()
    wordings = defaultdict(list)
    for row, wording in counts.sort_values(ascending=False, kind="stable").index:
        wordings[row].append(parse_name(wording))
    return wordings


def _stories(people: pd.DataFrame, wordings: dict[int, list[Name]]) -> dict[int, int]:
    """Give one number to documents that are about the same people, such as the chapters of a novel."""
    main = people.sort_values(["n_mentions", "local_name"], ascending=[False, True]).groupby("doc").head(_MAIN_NAMES)
    casts: dict[int, list[Name]] = defaultdict(list)
    for row, doc in zip(main.index, main["doc"], strict=True):
        casts[doc] += wordings[row][:1]
    stories = DisjointSet(casts)
    first_with: dict[frozenset[tuple[str, ...]], int] = {}
    for doc, cast in casts.items():
        for company in _companies(cast):
            stories.merge(doc, first_with.setdefault(company, doc))
    return {doc: stories[doc] for doc in casts}


def _companies(cast: list[Name]) -> Iterator[frozenset[tuple[str, ...]]]:
    """Yield the sets of names that two unrelated texts are unlikely to share. Many have a Jack and a Mary."""
    cores = list(dict.fromkeys(name.core for name in cast))
    yield from map(frozenset, combinations(cores, 3))
    telling = {name.core for name in cast if name.titles or len(name.core) > 1 or name.core[0] not in given_names()}
    yield from (frozenset(pair) for pair in combinations(cores[:_FIRST_NAMES], 2) if not telling.isdisjoint(pair))
