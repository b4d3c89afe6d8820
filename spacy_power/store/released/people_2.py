"""Match the named people of a study of format 2 as its release did."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from spacy_power.store.released.names import parse_name, word_lists

_LISTS = word_lists(2)
_GIVEN, _NICKNAMES = _LISTS.given_names, _LISTS.nicknames
_CROWD = 60

_Core = tuple[str, ...]


class _Use(NamedTuple):
    """One person of one document. `core` is the name without titles, particles and suffix."""

    row: int
    doc: int
    story: int
    size: int
    core: _Core
    starts_with_of: bool
    suffix: str | None
    written_titles: tuple[str, ...]
    titles: frozenset[str]
    gender: str | None
    leaning: str
    is_character: bool


@dataclass(eq=False)
class _Person:
    first: _Use
    given: str | None = None
    surname: str | None = None
    hint: str = ""
    gender: str | None = None
    size: int = 0
    uses: list[_Use] = field(default_factory=list)
    titles: Counter[str] = field(default_factory=Counter)
    docs: set[int] = field(default_factory=set)
    stories: set[int] = field(default_factory=set)

    @property
    def likely_gender(self) -> str:
        return self.gender or self.hint or self.first.leaning

    def has_any(self, titles: frozenset[str] | set[str]) -> bool:
        return not titles.isdisjoint(self.titles)

    def has_family_title(self) -> bool:
        return self.has_any({"miss", "mrs", "lady"} | _LISTS.own_titles)

    def keeps_title(self) -> bool:
        titled = sum(self.titles[title] for title in ("lady", "sir", "lord", "mrs"))
        return titled >= max(5, 0.9 * self.size) and "madam" not in self.first.written_titles

    def may_take(self, titles: frozenset[str]) -> bool:
        if "ms" in titles or "ms" in self.titles or not self.titles:
            return True
        if titles & _LISTS.military and self.has_any({"miss", "mrs", "lady"}):
            return False
        is_womans = bool(titles & {"miss", "mrs", "lady"})
        return bool(self.given) or (is_womans == self.has_family_title() and not self.has_any(_LISTS.own_titles))

    def fits(self, use: _Use) -> bool:
        own, styles = self.gender or self.hint, _LISTS.styles & use.titles
        is_other_style = styles and self.has_any(_LISTS.styles) and not self.has_any(styles | _LISTS.noble)
        is_other_gender = use.gender and own and use.gender != own
        is_other_suffix = use.suffix and use.suffix != self.first.suffix
        return not (is_other_style or is_other_gender or is_other_suffix or use.doc in self.docs)


def match_people(people: pd.DataFrame, names: pd.DataFrame, local_entities: pd.DataFrame) -> pd.DataFrame:
    """Take and return what `spacy_power.store.across.people.match_people` does."""
    local_names, result = people["local_name"].to_dict(), {}
    for person in _Matcher(_uses(people, names, local_entities)).people:
        fullest = [use.row for use in person.uses if use.core == person.first.core]
        [(usual, _)] = Counter(local_names[row] for row in fullest).most_common(1)
        named_after = next(row for row in fullest if local_names[row] == usual)
        result.update({use.row: (named_after, person.first.is_character) for use in person.uses})
    table = pd.DataFrame([result[row] for row in people.index], people.index, ["named_after", "is_character"])
    return table.astype({"named_after": int, "is_character": bool})


def _core(words: tuple[str, ...], titled: bool) -> _Core:
    *leading, last = words[:-1] if len(words) > 1 and words[-1] in _LISTS.suffixes else words
    if leading and (leading[0] in _LISTS.describing or (titled and leading[0] == "of")):
        del leading[0]
    kept = [w for i, w in enumerate(leading) if w not in _LISTS.particles or (not i and w in ("al", "della"))]
    return (*kept, re.sub(r"^[ae]l-(?=\w)", "", last))


def _uses(people: pd.DataFrame, names: pd.DataFrame, local_entities: pd.DataFrame) -> list[_Use]:
    counts = names[names["local_entity"].isin(people.index)].groupby(["local_entity", "wording"], observed=True).size()
    wordings = defaultdict(list)
    for row, wording in counts.sort_values(ascending=False, kind="stable").index:
        name = parse_name(wording, 2)
        wordings[row].append((name.titles, _core(name.words, bool(name.titles))))

    main = people.sort_values(["n_mentions", "local_name"], ascending=[False, True]).groupby("doc").head(7)
    stories, first_with = DisjointSet(main["doc"]), dict[frozenset[_Core], int]()
    for doc, rows in main.groupby("doc").groups.items():
        cast = [each for row in rows for each in wordings[row][:1]]
        cores = list(dict.fromkeys(core for _, core in cast))
        telling = {core for titles, core in cast if titles or len(core) > 1 or core[0] not in _GIVEN}
        for company in chain(combinations(cores, 3), filter(telling.intersection, combinations(cores[:4], 2))):
            stories.merge(doc, first_with.setdefault(frozenset(company), doc))

    sizes = local_entities[local_entities["kind"] == "person"].groupby("doc")["n_mentions"].sum().to_dict()
    many = max(10, 0.2 * local_entities["doc"].nunique())
    spread = Counter(word for used in wordings.values() for word in {core[0] for _, core in used if len(core) == 1})
    columns = people.sort_values(["local_name", "pronouns"])[["doc", "local_name", "pronouns", "n_mentions"]]
    uses = []
    for row, doc, local_name, pronouns, size in columns.itertuples():
        shown = parse_name(local_name, 2)
        words, word = shown.words, _core(shown.words, bool(shown.titles))[0]
        written = set(shown.titles).union(*(titles for titles, _ in wordings[row]))
        core, titles = _core(words, bool(written)), frozenset(_LISTS.standard_titles.get(t, t) for t in written)
        gender = "f" if written & _LISTS.feminine else "m" if written & _LISTS.masculine else None
        is_own = (word in _GIVEN or gender or size >= 5) and sizes.get(doc, 0) >= 25 and spread[word] < many
        suffix = words[-1] if len(words) > 1 and words[-1] in _LISTS.suffixes else None
        parts = core, words[0] == "of", suffix, tuple(sorted(written)), titles, gender
        leaning = gender or {"she": "f", "he": "m"}.get(pronouns, "")
        uses.append(_Use(row, doc, stories[doc], size, *parts, leaning, bool(is_own) and len(core) == 1))
    return uses


class _Matcher:
    """Gives each use to the one person who can bear its name, or else to a new one."""

    def __init__(self, uses: list[_Use]) -> None:
        self.people: list[_Person] = []
        self.index: dict[tuple[str, ...], list[_Person]] = defaultdict(list)
        self.alone = {use.core[0] for use in uses if len(use.core) == 1}
        self.firsts = {use.core[0] for use in uses if len(use.core) > 1}
        self.styled = {use.core[0] for use in uses if len(use.core) == 1 and {"mr", "mrs"} & set(use.written_titles)}
        titled = {u.core[0] for u in uses if u.titles and u.written_titles[-1] not in _LISTS.before_given_names}
        self.surnames = self.styled | {use.core[-1] for use in uses if len(use.core) > 1} | (titled - self.firsts)
        self.unmarried, self.bare = Counter[str](), Counter[str]()
        for use in uses:
            self.unmarried[_full(use.core[0])] += use.size * ("miss" in use.titles)
            self.bare[_full(use.core[0])] += use.size * (len(use.core) == 1 and not use.titles)
        for use in sorted(uses, key=self.order):
            self.add(use)

    def order(self, use: _Use) -> tuple:
        if len(use.core) > 1:
            return 0, -len(use.core), sum(len(word) == 1 for word in use.core), not use.titles, -use.size
        return 2 - self.is_given(use), not use.titles, use.core[0] in _NICKNAMES, use.is_character, -use.size

    def is_given(self, use: _Use) -> bool:
        word, hint = use.core[0], _GIVEN.get(use.core[0])
        if word in self.surnames or (use.gender and hint and hint != use.gender) or use.starts_with_of:
            return False
        if not use.titles or use.written_titles[-1] in _LISTS.before_given_names:
            return hint is not None or word in _NICKNAMES or word in self.firsts
        return word in self.firsts and bool(hint)

    def add(self, use: _Use) -> None:
        core = use.core
        seek = self.for_full_name if len(core) > 1 else self.for_given_name if self.is_given(use) else self.for_surname
        found = _prefer(self.with_evidence(use, seek(use)), lambda each: each.has_any(use.titles))
        found = _prefer(found, lambda each: bool(use.leaning) and use.leaning == each.likely_gender)
        person = found[0] if len(found) == 1 else _Person(use)
        if not person.uses:
            self.people.append(person)
            self.name(person, use)
            self.index["namesake", *core] += [person] * (not use.is_character)
        full = person.first.core
        is_other_part = (core[-1] != full[-1] or core[0] in full[1:]) and use.size > person.size > 0
        if len(core) > 1 and (is_other_part or len(person.given or "") == 1 < len(core[0])):
            self.name(person, use)
        person.size += use.size
        person.uses.append(use)
        person.gender = person.gender or use.gender
        person.titles.update(dict.fromkeys(use.titles, use.size))
        person.docs.add(use.doc)
        person.stories.add(use.story)

    def name(self, person: _Person, use: _Use) -> None:
        core, is_full = use.core, len(use.core) > 1
        has_given = is_full or self.is_given(use)
        hint = _GIVEN.get(next((word for word in core[:-1] if len(word) > 1), core[0]), "") if has_given else ""
        person.given = core[0] if has_given and not (is_full and hint == "m" and "mrs" in use.titles) else None
        person.surname = core[-1] if is_full or not person.given else None
        person.hint = "" if use.leaning and use.leaning != hint else hint
        keys: list[tuple[str, ...]] = [("given", _full(person.given))] if person.given else []
        keys += [("surname", person.surname)] if person.surname else []
        keys += [("middle", word) for word in core[1:-1]]
        if is_full:
            keys += [("pair", *p) for p in {(_full(core[0]), core[-1]), (f"{core[0][0]}.", core[-1]), *pairwise(core)}]
        for key in keys:
            self.index[key].append(person)

    def fitting(self, use: _Use, *keys: tuple[str, ...]) -> list[_Person]:
        return [each for each in dict.fromkeys(chain(*(self.index[key][:_CROWD] for key in keys))) if each.fits(use)]

    def for_full_name(self, use: _Use) -> list[_Person]:
        core = use.core
        opener = f"{core[0]}." if len(core[0]) == 1 else _full(core[0])
        found = self.fitting(use, ("pair", opener, core[-1]), ("pair", core[0][0], core[-1]), ("pair", *core[:2]))
        found = [each for each in found if use.suffix or each.first.suffix not in ("jr", "sr") or len(core) > 2]
        is_wifes = "mrs" in use.titles and _GIVEN.get(core[0]) == "m"
        found = [each for each in found if bool(each.given) != is_wifes or each.gender == "f" == use.gender]
        for is_match in (
            lambda full: _spells(core, full) or _spells(full, core),
            lambda full: _spells(core, full, nicknames=True) or _spells(full, core, nicknames=True),
            lambda full: _is_part(core, full),
        ):
            if matches := [each for each in found if is_match(each.first.core)]:
                return _prefer(matches, lambda each: each.first.core == core)
        return []

    def for_given_name(self, use: _Use) -> list[_Person]:
        word, titles = use.core[0], use.titles
        found = self.fitting(use, ("given", _full(word)), ("namesake", word))
        found = [each for each in found if word in (each.given, _full(word)) or each.given not in _NICKNAMES]
        if not titles:
            found = [each for each in found if each.given != word or not each.keeps_title()] or self.by_middle_name(use)
        elif titles & _LISTS.own_titles:
            found = [each for each in found if each.has_any(titles)]
        elif titles & (_LISTS.noble | {"sir", "lord", "lady"}):
            found = [each for each in found if each.has_any(titles) or each.surname not in self.styled]
        return _prefer(found, lambda each: each.given == word)

    def for_surname(self, use: _Use) -> list[_Person]:
        word, titles = use.core[0], use.titles
        found = self.fitting(use, ("surname", word), ("namesake", word))
        by_given = self.fitting(use, ("given", _full(word)))
        if not titles:
            found = [each for each in found if use.leaning != "m" or each.gender != "f"]
            unstyled = [each for each in found if not each.has_family_title() or use.leaning == "f"]
            by_given = [each for each in by_given if not each.keeps_title()]
            return list(dict.fromkeys(by_given + unstyled)) or found or self.by_middle_name(use)
        if (titled := [each for each in found + by_given if each.has_any(titles)]) or titles & _LISTS.own_titles:
            return titled
        found = [each for each in found if each.may_take(titles)]
        if titles & {"mrs", "lady"}:
            found = [each for each in found if not each.given or each.likely_gender == "f"]
        found = _prefer(found, lambda each: each.likely_gender in ("", use.gender))
        sisters = [(each, given) for each in found if self.bare[given := _full(each.given or "")] >= 5]
        if "miss" in titles and len(sisters) > 1:
            return [min(sisters, key=lambda pair: (self.unmarried[pair[1]] + 1) / (self.bare[pair[1]] + 1))[0]]
        return found or [each for each in by_given if word not in _GIVEN and each.surname not in self.alone]

    def by_middle_name(self, use: _Use) -> list[_Person]:
        return [each for each in self.fitting(use, ("middle", use.core[0])) if each.surname not in self.alone]

    def with_evidence(self, use: _Use, found: list[_Person]) -> list[_Person]:
        if together := [each for each in found if use.story in each.stories]:
            return _prefer(together, lambda each: len(each.first.core) > 1)
        if len(use.core) > 1:
            return [each for each in found if _spells(use.core, each.first.core)]
        word, offices = use.core[0], use.titles - _LISTS.everyday_titles
        if in_office := [each for each in found if each.has_any(offices)]:
            return in_office
        fuller = [each for each in found if each.surname == word and each.given]
        fuller = [each for each in fuller if not use.leaning or each.likely_gender in ("", use.leaning)]
        fuller = _prefer(fuller, lambda each: bool(use.leaning) and use.leaning == each.likely_gender)
        if len(fuller) == 1 and len(self.index["surname", word]) <= _CROWD:
            in_full = sum(len(each.core) > 1 for each in fuller[0].uses[:3])
            is_rare = bool(offices) or not (use.titles or word in _LISTS.nouns)
            is_known = in_full == 3 if use.is_character else in_full > 1 or is_rare
            if is_known and (use.gender != "f" or fuller[0].likely_gender == "f"):
                return fuller
        return [] if use.is_character else self.fitting(use, ("namesake", word))[:1]


def _full(given: str) -> str:
    return _NICKNAMES.get(given, given)


def _prefer(people: list[_Person], test: Callable[[_Person], bool]) -> list[_Person]:
    return list(filter(test, people)) or people


def _spells(short: _Core, full: _Core, *, nicknames: bool = False) -> bool:
    same = [a == b or (1 in (len(a), len(b)) and a[0] == b[0]) for a, b in zip(short, full, strict=False)]
    starts_alike = same[0] or (nicknames and _full(short[0]) == _full(full[0]))
    has_middle = len(short) == len(full) and all(same[1:-1])
    return short[-1] == full[-1] and len(short) <= len(full) and starts_alike and (len(short) < 3 or has_middle)


def _is_part(short: _Core, full: _Core) -> bool:
    remaining = iter(full)
    return len(short) < len(full) and all(len(word) != 1 and word in remaining for word in short)
