"""Decide which proper names in a document have the same bearer.

No later step joins two bearers, so a wrong pronoun link cannot fuse two named people.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count

from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.names.person_or_not import Wordings, personal_wordings
from spacy_power.entities.tables import given_names
from spacy_power.entities.words import (
    COMPANY_SUFFIXES,
    GIVEN_NAME_TITLES,
    NICKNAMES,
    PLACE_ALIASES,
    STYLES,
    THING_PREFIXES,
)

# A shared name means whoever was last named within this many words, unless another is far more prominent.
_RECENT = 400
_DOMINANCE = 4
_FAMILY_STYLES = frozenset({"miss", "mrs", "lady"})
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "on", "in", "de"})


@dataclass(eq=False)
class _Person:
    """The bearer of a personal name. `given` is a full form, never a nickname."""

    name: Name
    given: str | None
    surname: str | None
    gender: str = ""
    styles: set[str] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)

    @property
    def hint(self) -> str:
        return given_names().get(self.name.core[0], "") if self.given else ""

    def add(self, name: Name, mentions: list[Mention]) -> None:
        self.gender = self.gender or name.gender or ""
        self.styles |= STYLES.intersection(name.titles)
        self.mentions += mentions

    def fits(self, name: Name) -> bool:
        """Whether nothing in the titles or the suffix says that this is someone else."""
        styles = STYLES.intersection(name.titles)
        gender = self.gender or self.hint
        if name.gender and gender and name.gender != gender:
            return False
        if name.suffix and name.suffix != self.name.suffix:
            return False
        return not (styles and self.styles and styles != self.styles)


def assign_aliases(document: ParsedDocument) -> None:
    """Set `alias`, `personal`, `gender` and `hint` on every name."""
    wordings: Wordings = defaultdict(list)
    for mention in document.mentions:
        if mention.name:
            wordings[mention.name].append(mention)
    personal = personal_wordings(wordings)
    numbers = count(len(document.cast))
    for person in _People(personal).people:
        number, hint = next(numbers), person.hint
        for mention in person.mentions:
            mention.alias, mention.personal, mention.plural = number, True, False
            mention.gender, mention.hint = person.gender, hint
    others = {name: mentions for name, mentions in wordings.items() if name not in personal}
    for mentions in _other_bearers(document, others):
        number = next(numbers)
        for mention in mentions:
            mention.alias, mention.gender = number, ""


def _full_form(word: str) -> str:
    return NICKNAMES.get(word, word)


class _People:
    """Sorts personal names into bearers: full names first, then titled ones, then bare ones."""

    def __init__(self, wordings: Wordings) -> None:
        self.wordings = wordings
        self.people: list[_Person] = []
        self.by_given: dict[str, list[_Person]] = defaultdict(list)
        self.by_surname: dict[str, list[_Person]] = defaultdict(list)
        self.alone = {name.core[0] for name in wordings if len(name.core) == 1}
        self.surnames = {n.core[-1] for n in wordings if len(n.core) > 1 or {"mr", "mrs"}.intersection(n.titles)}
        self.unmarried = Counter({_full_form(n.core[0]): len(m) for n, m in wordings.items() if "miss" in n.titles})
        for name in sorted(wordings, key=self._order):
            if len(name.core) > 1:
                candidates = self._for_full_name(name)
            else:
                candidates = self._for_titled(name) if name.titles else self._for_bare(name)
            self._share_out(name, candidates or [self._new_person(name)])

    def _order(self, name: Name) -> tuple[int, bool, int]:
        return -len(name.core), len(name.core) > 1 if name.titles else len(name.core) == 1, -len(self.wordings[name])

    def _new_person(self, name: Name) -> _Person:
        first, last = name.core[0], name.core[-1]
        is_given = len(name.core) > 1 or self._may_be_given(name)
        person = _Person(
            name, _full_form(first) if is_given else None, last if len(name.core) > 1 or not is_given else None
        )
        self.people.append(person)
        if person.given:
            self.by_given[person.given].append(person)
        if person.surname:
            self.by_surname[person.surname].append(person)
        return person

    def _may_be_given(self, name: Name) -> bool:
        word = name.core[0]
        titled_so = not name.titles or (name.titles[-1] in GIVEN_NAME_TITLES and word not in self.surnames)
        hint = given_names().get(word)
        return (
            titled_so and (hint is not None or word in NICKNAMES) and not (name.gender and hint and hint != name.gender)
        )

    def _for_full_name(self, name: Name) -> list[_Person]:
        core = name.core
        found = []
        for person in dict.fromkeys(self.by_surname[core[-1]] + self.by_given[_full_form(core[0])]):
            longer = person.name.core
            same_ends = longer[-1] == core[-1] and _same_word(_full_form(longer[0]), _full_form(core[0]))
            same_middle = len(core) == 2 or (len(core) == len(longer) and all(map(_same_word, core[1:], longer[1:])))
            part = core in (longer[: len(core)], longer[-len(core) :])
            if ((same_ends and same_middle) or part) and person.fits(name):
                found.append(person)
        return found

    def _for_titled(self, name: Name) -> list[_Person]:
        word = name.core[0]
        if self._may_be_given(name) and (found := [p for p in self.by_given[_full_form(word)] if p.fits(name)]):
            return [person for person in found if person.styles.intersection(name.titles)] or found
        found = [person for person in self.by_surname[word] if person.fits(name)]
        if {"mrs", "lady"}.intersection(name.titles) and word in self.unmarried:
            # Where there is a Miss Lucas, Charlotte Lucas is not Lady Lucas unless the text calls her so.
            return [person for person in found if person.styles.intersection(name.titles) and not person.given]
        # Colonel Forster is not Mrs. Forster, though nothing says that a colonel is a man.
        found = [
            p
            for p in found
            if p.given or _is_family_style(p.name) == _is_family_style(name) or "ms" in p.name.titles + name.titles
        ]
        if "miss" in name.titles and len(found) > 1:
            # "Miss Bennet" is the eldest daughter; it is her sisters who are "Miss Elizabeth".
            return [min(found, key=self._junior_share)]
        # "Mr. Xi" is Xi Jinping, if nobody calls him Jinping.
        return found or [
            p for p in self.by_given[word] if p.fits(name) and p.surname not in self.alone and word not in given_names()
        ]

    def _junior_share(self, person: _Person) -> float:
        given = person.given or ""
        bare = len(self.wordings.get(Name((), (given,)), ()))
        return (self.unmarried[given] + 1) / (bare + 1)

    def _for_bare(self, name: Name) -> list[_Person]:
        word = name.core[0]
        by_given = [
            p for p in self.by_given[_full_form(word)] if not _keeps_title(p) and not self._stands_beside(name, p)
        ]
        by_surname = self.by_surname[word]
        # Where a family shares a surname, the bare name is not used of its Miss, Mrs. or Lady.
        by_surname = [p for p in by_surname if not p.styles & _FAMILY_STYLES] or ([] if by_given else by_surname)
        return list(dict.fromkeys(by_given + by_surname))

    def _stands_beside(self, name: Name, person: _Person) -> bool:
        """Whether a supposed nickname and the other name are arguments of one verb, or joined: "Harry and Henry"."""
        if person.name.core[0] == name.core[0]:
            return False
        heads = {mention.head for mention in person.mentions}
        verbs = {word.head for word in heads if word.dep in ("nsubj", "dobj")}
        return any(
            (word.dep in ("nsubj", "dobj") and word.head in verbs)
            or (word.dep == "conj" and word.head in heads)
            or word.child("conj") in heads
            for word in (mention.head for mention in self.wordings[name])
        )

    def _share_out(self, name: Name, candidates: list[_Person]) -> None:
        mentions = self.wordings[name]
        main = max(candidates, key=lambda person: len(person.mentions))
        rivals = [person for person in candidates if len(person.mentions) * _DOMINANCE > len(main.mentions)]
        if len(rivals) < 2:
            main.add(name, mentions)
            return
        timeline = [(m.head.i, m, person) for person in rivals for m in person.mentions]
        last, when = main, -_RECENT
        for position, mention, bearer in sorted(
            [*timeline, *((m.head.i, m, None) for m in mentions)], key=lambda row: row[0]
        ):
            if bearer:
                last, when = bearer, position
            else:
                (last if position - when < _RECENT else main).add(name, [mention])


def _is_family_style(name: Name) -> bool:
    return not _FAMILY_STYLES.isdisjoint(name.titles)


def _same_word(a: str, b: str) -> bool:
    """Whether two parts of a name are equal, or one is the other's initial."""
    return a == b or (1 in (len(a), len(b)) and a[0] == b[0])


def _keeps_title(person: _Person) -> bool:
    """Whether this is a "Lady Catherine", whom the text never calls plain Catherine."""
    titled = sum(bool(m.name and {"lady", "sir", "lord", "mrs"}.intersection(m.name.titles)) for m in person.mentions)
    return titled >= 5 and titled >= 0.9 * len(person.mentions)


def _other_bearers(document: ParsedDocument, wordings: Wordings) -> list[list[Mention]]:
    """Group the names of organisations and places: "Apple Inc." with "Apple", and acronyms with what they spell."""
    keys = {name: _organisation_key(name) for name in wordings}
    spelt: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    shortened: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for name, key in keys.items():
        if len(key) > 1:
            spelt["".join(word[0] for word in key if word not in _SMALL_WORDS)].add(key)
            spelt["".join(word[0] for word in key)].add(key)
        for mention in wordings[name]:
            after = document.tree.words[mention.last.i + 1 : mention.last.i + 4]
            if len(after) == 3 and (after[0].text, after[2].text) == ("(", ")") and after[1].text.isupper():
                spelt[after[1].lower.replace(".", "")] = {key}
        if len(key) > 1 and name.known_as == "thing" and key[0] in THING_PREFIXES:
            shortened[key[-1]].add(key)
        elif len(key) > 1 and name.words[-1] in COMPANY_SUFFIXES:
            shortened[key[0]].add(key)
    bearers: dict[tuple[str, ...], list[Mention]] = defaultdict(list)
    for name, key in keys.items():
        long_forms = spelt if wordings[name][0].head.text.isupper() else shortened
        meanings = long_forms[key[0]] if len(key) == 1 and name.known_as != "country" else set()
        bearers[min(meanings) if len(meanings) == 1 else key] += wordings[name]
    return list(bearers.values())


def _organisation_key(name: Name) -> tuple[str, ...]:
    words = tuple(word for word in name.titles + name.words if word not in ("of", "the")) or name.words
    while len(words) > 1 and words[-1] in COMPANY_SUFFIXES:
        words = words[:-1]
    return PLACE_ALIASES.get(words, words)
