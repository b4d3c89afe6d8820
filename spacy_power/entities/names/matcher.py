"""The one matcher of personal names, for the names of a document and for the people of many documents."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from math import log1p

from spacy_power.entities.names.comparing import full_form, is_part_of, is_spelling_of
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import nouns
from spacy_power.entities.words import GIVEN_NAME_TITLES, NICKNAMES, STYLES
from spacy_power.frames.titles import COURTESY_TITLES, KINSHIP_TITLES, MILITARY_TITLES, NOBLE_TITLES
from spacy_power.frames.words import words
from spacy_power.reader.genders import given_names

_WOMENS_STYLES = words("miss mrs lady")
_WIVES_STYLES = words("mrs lady")
# "Aunt Marsh" is not Amy Marsh, nor "King George" George Reed, unless the text gives the full name that title too.
_OWN_TITLES = (KINSHIP_TITLES - words("father brother sister mother")) | words("king queen emperor empress pope")
_BEFORE_GIVEN_NAMES = GIVEN_NAME_TITLES | KINSHIP_TITLES | NOBLE_TITLES
# Any story may have a Dr. Reed, so across documents these titles show nothing.
_EVERYDAY_TITLES = (
    frozenset(COURTESY_TITLES)
    | STYLES
    | KINSHIP_TITLES
    | MILITARY_TITLES
    | words("dr professor officer detective sheriff")
)
# Someone who has been "Lady Catherine" this often, and nearly always, is not the plain "Catherine".
_TITLED_OFTEN = 5
_TITLED_SHARE = 0.9
# A narrator who uses both "Kitty" and "Catherine" this often means two people.
_NARRATED_OFTEN = 5
# But a name that is nearly always spoken only seems to be narrated, in a letter or after a lost quotation mark.
_NARRATED_SHARE = 0.2
# Someone whom this many documents name in full is well known.
_WELL_KNOWN = 3
# A name is not explained by another that first comes this many words away, and is this many times rarer.
_FAR, _OUTWEIGHS = 5_000, 4
# No more bearers of one word than this are compared, so that time stays linear.
_CROWD = 60


@dataclass(eq=False)
class Use:
    """A name and what is known of its use: all mentions in one wording, or one person of one document.

    Attributes:
        name: The name.
        count: How many mentions have it.
        key: What others' `apart` calls it.
        apart: The keys of the uses that cannot have its bearer.
        gender: "f" or "m" if the pronouns leave no doubt.
        leaning: "f" or "m" if there is any sign of it.
        narrated: How many of the mentions are outside quotations.
        position: Where it first occurs.
        is_relative: Whether it is introduced as someone's kin.
        story: Across documents, a number that documents about the same people share.
        is_character: Across documents, whether its document seems to have a person of its own by this name.
    """

    name: Name
    count: int
    key: Hashable
    apart: frozenset[Hashable] = frozenset()
    gender: str = ""
    leaning: str = ""
    narrated: int = 0
    position: int = 0
    is_relative: bool = False
    story: int = 0
    is_character: bool = False


@dataclass(eq=False)
class Bearer:
    """One person, with the uses that name them. The first of those has the fullest name.

    Attributes:
        hint: The gender that the given name suggests, or "".
        family_count: How often the text has their surname after a title or a given name, anyone's.
        gender: "f" or "m" where a title or the pronouns say so.
        count: How many mentions they have.
        introduction: The use that comes first in the text.
    """

    name: Name
    given: str | None = None
    surname: str | None = None
    hint: str = ""
    family_count: int = 0
    gender: str = ""
    count: int = 0
    uses: list[Use] = field(default_factory=list)
    titles: Counter[str] = field(default_factory=Counter)
    keys: set[Hashable] = field(default_factory=set)
    stories: set[int] = field(default_factory=set)
    introduction: Use = field(init=False)

    @property
    def styles(self) -> frozenset[str]:
        """Those of "mr", "miss" and the like that the person has been given."""
        return STYLES.intersection(self.titles)

    @property
    def likely_gender(self) -> str:
        """The gender of which there is any sign, or ""."""
        return self.gender or self.hint or self.uses[0].leaning

    @property
    def prominence(self) -> float:
        """How much the text is about them. One of a family that it keeps naming outweighs a passing stranger."""
        return self.count * (1 + log1p(self.family_count))

    @property
    def position(self) -> int:
        """Where the person is first named."""
        return self.introduction.position

    @property
    def is_relative(self) -> bool:
        """Whether they are first named as someone's kin."""
        return self.introduction.is_relative

    def add(self, use: Use) -> None:
        """Give the person a use, and all that it says of them."""
        if not self.uses or use.position < self.introduction.position:
            self.introduction = use
        self.count += use.count
        self.uses.append(use)
        self.gender = self.gender or use.name.gender or use.gender
        self.titles.update(dict.fromkeys(use.name.standard_titles, use.count))
        self.keys.add(use.key)
        self.stories.add(use.story)

    def fits(self, use: Use) -> bool:
        """Whether nothing in the titles, the suffix, the pronouns or the grammar says that this is someone else."""
        name = use.name
        gender, own = name.gender or use.gender, self.gender or self.hint
        is_other_gender = gender and own and gender != own
        # The given name is no evidence against the very name that holds it, unless that is a wife's: Mrs. John Reed.
        if is_other_gender and (self.gender or name.gender or name.core[0] != self.name.core[0]):
            return False
        if name.suffix and name.suffix != self.name.suffix:
            return False
        styles = STYLES & name.standard_titles if NOBLE_TITLES.isdisjoint(self.titles) else None
        return use.apart.isdisjoint(self.keys) and not (styles and self.styles and styles.isdisjoint(self.styles))


class Matcher:
    """Finds who can bear each name. Ask in the order of `ordered`, and `add` each use to a bearer, old or `new`.

    Args:
        uses: All the uses that will be matched.
        cautious: Whether they come from different documents, where a likeness of names is not enough.
    """

    def __init__(self, uses: Iterable[Use], *, cautious: bool = False) -> None:
        self.uses, self.cautious = list(uses), cautious
        self.bearers: list[Bearer] = []
        self._by_given: dict[str, list[Bearer]] = defaultdict(list)
        self._by_surname: dict[str, list[Bearer]] = defaultdict(list)
        self._by_middle: dict[str, list[Bearer]] = defaultdict(list)
        self._by_pair: dict[tuple[str, str], list[Bearer]] = defaultdict(list)
        self._namesakes: dict[tuple[str, ...], list[Bearer]] = defaultdict(list)
        names = [use.name for use in self.uses]
        self._alone = {name.core[0] for name in names if len(name.core) == 1}
        self._firsts = {name.core[0] for name in names if len(name.core) > 1}
        self._styled = {n.core[0] for n in names if len(n.core) == 1 and not {"mr", "mrs"}.isdisjoint(n.titles)}
        self._surnames = self._styled | {name.core[-1] for name in names if len(name.core) > 1}
        self._surnames |= {
            n.core[0] for n in names if n.titles and n.titles[-1] not in _BEFORE_GIVEN_NAMES
        } - self._firsts
        self._ends: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for first, last in ((name.core[0], name.core[-1]) for name in names if len(name.core) > 1):
            self._ends[first].add((first, last))
            self._ends[last].add((first, last))
        self._unmarried: Counter[str] = Counter()
        self._bare: Counter[str] = Counter()
        self._narrated: Counter[str] = Counter()
        self._used: Counter[str] = Counter()
        self._families: Counter[str] = Counter()
        for use in self.uses:
            self._narrated[use.name.core[0]] += use.narrated * (len(use.name.core) == 1)
            self._used[use.name.core[0]] += use.count * (len(use.name.core) == 1)
            self._families[use.name.core[-1]] += use.count * (len(use.name.core) > 1 or bool(use.name.titles))
            if "miss" in use.name.standard_titles:
                self._unmarried[full_form(use.name.core[0])] += use.count
            elif len(use.name.core) == 1 and not use.name.titles:
                self._bare[full_form(use.name.core[0])] += use.count

    def ordered(self) -> list[Use]:
        """Return the uses from the most telling to the least: full names, given names, then surnames."""

        def order(use: Use) -> tuple:
            core, titled = use.name.core, bool(use.name.titles)
            if len(core) > 1:
                return 0, -len(core), sum(len(word) == 1 for word in core), not titled, -use.count
            stage = 1 if self._is_given(use.name) else 2
            return stage, not titled, core[0] in NICKNAMES, use.is_character, -use.count

        return sorted(self.uses, key=order)

    def new(self, use: Use) -> Bearer:
        """Register a person under this use's name. The use is not added yet."""
        bearer = Bearer(use.name)
        self.bearers.append(bearer)
        self._name(bearer, use)
        if not use.is_character:
            self._namesakes[use.name.core].append(bearer)
        return bearer

    def add(self, bearer: Bearer, use: Use) -> None:
        """Give a person a use. A part of their full name that is commoner than the whole says what they are called."""
        core, full = use.name.core, bearer.name.core
        is_other_part = len(core) > 1 and (core[-1] != full[-1] or core[0] in full[1:])
        spells_out = len(core) > 1 and bearer.given is not None and len(bearer.given) == 1 < len(core[0])
        if spells_out or (is_other_part and use.count > bearer.count and bearer.count):
            self._name(bearer, use)
        bearer.add(use)

    def _name(self, bearer: Bearer, use: Use) -> None:
        name = use.name
        first, last = name.core[0], name.core[-1]
        is_full = len(name.core) > 1
        spelt_out = next((word for word in name.core[:-1] if len(word) > 1), first)
        hint = given_names().get(spelt_out, "") if is_full or self._is_given(name) else ""
        is_husbands = is_full and hint == "m" and "mrs" in name.standard_titles
        given = first if (is_full or self._is_given(name)) and not is_husbands else None
        bearer.given, bearer.surname = given, last if is_full or not given else None
        bearer.hint = "" if use.leaning and use.leaning != hint else hint
        bearer.family_count = self._families[last] * is_full
        self.register(bearer, name, given=bearer.given, surname=bearer.surname)

    def register(self, bearer: Bearer, name: Name, *, given: str | None, surname: str | None) -> None:
        """Let a bearer be found by a name."""
        if given:
            self._by_given[full_form(given)].append(bearer)
        if surname:
            self._by_surname[surname].append(bearer)
        core = name.core
        for word in core[1:-1]:
            self._by_middle[word].append(bearer)
        if len(core) > 1:
            openers = {full_form(core[0]), f"{core[0][0]}."}
            for pair in {*((opener, core[-1]) for opener in openers), *pairwise(core)}:
                self._by_pair[pair].append(bearer)

    def candidates(self, use: Use) -> list[Bearer]:
        """Return those who may bear a name, once the signs that tell between them are used up."""
        name = use.name
        if len(name.core) > 1:
            found = self._for_full_name(use)
        elif self._is_given(name):
            found = self._for_given_name(use)
        else:
            found = self._for_surname(use)
        found = self._with_evidence(use, found) if self.cautious else found
        if self.cautious or len(name.core) > 1 or self._is_given(name):
            found = _prefer(found, lambda bearer: not name.standard_titles.isdisjoint(bearer.titles))
        if self.cautious:
            found = _prefer(found, lambda bearer: bool(use.leaning) and use.leaning == bearer.likely_gender)
        return found

    def has_one_full_name(self, word: str) -> bool:
        """Whether the uses have this word at an end of just one full name."""
        return len(self._ends[word]) == 1

    def _is_given(self, name: Name) -> bool:
        """Whether a name of one word is a given name."""
        word = name.core[0]
        hint = given_names().get(word)
        if word in self._surnames or (name.gender and hint and hint != name.gender) or name.words[0] == "of":
            return False
        if not name.titles or name.titles[-1] in _BEFORE_GIVEN_NAMES:
            return hint is not None or word in NICKNAMES or word in self._firsts
        return word in self._firsts and bool(hint)  # "Madam Mina", "Mr. Frank"

    def _fitting(self, use: Use, *groups: list[Bearer]) -> list[Bearer]:
        limit = _CROWD if self.cautious or len(use.name.core) > 1 else None
        return [each for each in dict.fromkeys(chain(*(islice(g, limit) for g in groups))) if each.fits(use)]

    def _for_full_name(self, use: Use) -> list[Bearer]:
        name = use.name
        core = name.core
        opener = f"{core[0]}." if len(core[0]) == 1 else full_form(core[0])
        pairs = [(opener, core[-1]), (core[0][0], core[-1]), (core[0], core[1])]
        found = self._fitting(use, *(self._by_pair.get(pair, []) for pair in pairs))
        # A son is "Jr." wherever his father is named too, so only a name that is long already may drop it.
        found = [each for each in found if name.suffix or each.name.suffix not in ("jr", "sr") or len(core) > 2]
        is_wifes = "mrs" in name.standard_titles and given_names().get(core[0]) == "m"
        found = [each for each in found if bool(each.given) != is_wifes or each.gender == "f" == name.gender]
        found = [each for each in found if not self._are_two(core[0], each.name.core[0])]
        if len(core[0]) > 1:  # An initial is no sign of another person, whichever comes first.
            found = [each for each in found if each.name.core == core or not _comes_too_late(each, use)]
        for is_match in (
            lambda full: is_spelling_of(core, full, nicknames=False) or is_spelling_of(full, core, nicknames=False),
            lambda full: is_spelling_of(core, full, nicknames=True) or is_spelling_of(full, core, nicknames=True),
            lambda full: is_part_of(core, full),
        ):
            if matches := [each for each in found if any(map(is_match, _full_names(each)))]:
                return _prefer(matches, lambda each: each.name.core == core)
        return []

    def _for_given_name(self, use: Use) -> list[Bearer]:
        word, titles = use.name.core[0], use.name.standard_titles
        found = self._fitting(use, self._by_given.get(full_form(word), []), self._namesakes.get((word,), []))
        # Ned and Teddy may both be Edward, but that does not make them one.
        found = [each for each in found if word in (each.given, full_form(word)) or each.given not in NICKNAMES]
        found = [each for each in found if not self._are_two(word, each.given or word)]
        if not titles:
            is_narrated = use.narrated >= _NARRATED_SHARE * use.count or self.cautious
            found = [each for each in found if each.given != word or not (is_narrated and _keeps_title(each))]
            found = found or self._by_middle_name(use)
        elif titles & _OWN_TITLES:
            found = [each for each in found if not titles.isdisjoint(each.titles)]
        elif titles & (NOBLE_TITLES | {"sir", "lord", "lady"}):
            # Sir William is not the William Collins whom the text calls Mr. Collins.
            found = [each for each in found if not titles.isdisjoint(each.titles) or each.surname not in self._styled]
        return _prefer(found, lambda each: each.given == word)

    def _for_surname(self, use: Use) -> list[Bearer]:
        word = use.name.core[0]
        found = self._fitting(use, self._by_surname.get(word, []), self._namesakes.get((word,), []))
        found = [each for each in found if not _comes_too_late(each, use)]
        by_given = self._fitting(use, self._by_given.get(full_form(word), []))
        if use.name.titles:
            return self._for_titled_surname(use, found, by_given)
        found = [each for each in found if use.leaning != "m" or each.gender != "f"]
        found = [each for each in found if not (self._has_other_name(each, use) or self._is_only_cited(each, use))]
        # Where a family shares a surname, the bare name is not used of its Miss, Mrs. or aunt.
        unstyled = [each for each in found if not _has_family_title(each) or use.leaning == "f"]
        by_given = [each for each in by_given if not _keeps_title(each)]
        return list(dict.fromkeys(by_given + unstyled)) or found or self._by_middle_name(use)

    def _for_titled_surname(self, use: Use, found: list[Bearer], by_given: list[Bearer]) -> list[Bearer]:
        word, titles = use.name.core[0], use.name.standard_titles
        titled = [each for each in found + by_given if not titles.isdisjoint(each.titles)]
        # Where there is a Miss Lucas, Charlotte Lucas is not Lady Lucas unless the text calls her so.
        has_daughters = titles & _WIVES_STYLES and word in self._unmarried and not self.cautious
        if titles & _OWN_TITLES or has_daughters or (titled and (self.cautious or titles.isdisjoint(("mr", "miss")))):
            return titled
        found = [each for each in found if each in titled or _may_take(each, titles)]
        familiar = [each for each in found if self._narrated[each.given or ""] >= _NARRATED_OFTEN]
        if titles.isdisjoint(COURTESY_TITLES) or ("mrs" in titles and len(familiar) > 1):
            # Those whom the narrator calls by their given names are the children of the general or the lady.
            found = [each for each in found if each not in familiar]
        if titles & _WIVES_STYLES:
            # Mme. Duval is the wife of any Duval who is not known to be a woman.
            found = [each for each in found if not each.given or each.likely_gender == "f"]
        found = _prefer(found, lambda each: each.likely_gender in ("", use.name.gender))
        sisters = [each for each in found if self._bare[full_form(each.given or "")] >= _NARRATED_OFTEN]
        if "miss" in titles and len(sisters) > 1:
            # "Miss Bennet" is the eldest daughter; it is her sisters who are "Miss Elizabeth".
            return [min(sisters, key=self._junior_share)]
        # "Mr. Xi" is Xi Jinping, if nobody calls him Jinping.
        is_first = word not in given_names()
        return found or titled or [each for each in by_given if is_first and each.surname not in self._alone]

    def _has_other_name(self, bearer: Bearer, use: Use) -> bool:
        """Whether a full name that comes once, and late, is two people run together: "told Kit Shing"."""
        if self.cautious or sum(each.count for each in bearer.uses[:_CROWD] if len(each.name.core) > 1) != 1:
            return False
        if any(each.name.titles and each.name.core == use.name.core for each in bearer.uses[:_CROWD]):
            return False
        is_late = bearer.uses[0].position > max(use.position, bearer.position)
        return is_late and min(self._narrated[bearer.given or ""], use.narrated) >= _NARRATED_OFTEN

    def _is_only_cited(self, bearer: Bearer, short: Use) -> bool:
        """Whether a surname that is a given name too comes into use far from a passing "Patrick Henry"."""
        if self.cautious or short.name.titles or not given_names().get(short.name.core[0]) or bearer.titles:
            return False
        return abs(short.position - bearer.position) > _FAR and bearer.count * _OUTWEIGHS < short.count

    def _by_middle_name(self, use: Use) -> list[Bearer]:
        """Return Pedro Sánchez Pérez for "Sánchez", who is not called Pérez."""
        found = self._fitting(use, self._by_middle.get(use.name.core[0], []))
        return [each for each in found if each.surname not in self._alone]

    def _are_two(self, given: str, other: str) -> bool:
        """Whether a nickname and its full form are both in the narrator's regular use."""
        is_nickname = given != other and full_form(given) == full_form(other)
        return is_nickname and all(
            self._narrated[word] >= max(_NARRATED_OFTEN, _NARRATED_SHARE * self._used[word]) for word in (given, other)
        )

    def _junior_share(self, bearer: Bearer) -> float:
        given = full_form(bearer.given or "")
        return (self._unmarried[given] + 1) / (self._bare[given] + 1)

    def _with_evidence(self, use: Use, found: list[Bearer]) -> list[Bearer]:
        """Keep the bearers for whom there is more to say than that the name would fit them."""
        name = use.name
        if together := [each for each in found if use.story in each.stories]:
            return _prefer(together, lambda each: len(each.name.core) > 1)
        if len(name.core) > 1:
            return [each for each in found if is_spelling_of(name.core, each.name.core, nicknames=False)]
        word, titles = name.core[0], name.standard_titles
        if in_office := [each for each in found if not (titles - _EVERYDAY_TITLES).isdisjoint(each.titles)]:
            return in_office
        # A document that gives only a surname, and says little of its bearer, expects the reader to know who it is.
        fuller = [each for each in found if each.surname == word and each.given]
        fuller = [each for each in fuller if not use.leaning or each.likely_gender in ("", use.leaning)]
        fuller = _prefer(fuller, lambda each: bool(use.leaning) and use.leaning == each.likely_gender)
        if len(fuller) == 1 and len(self._by_surname[word]) <= _CROWD and _is_known_by_surname(fuller[0], use):
            return fuller
        return [] if use.is_character else self._fitting(use, self._namesakes.get(name.core, []))[:1]


def _prefer(bearers: list[Bearer], test: Callable[[Bearer], bool]) -> list[Bearer]:
    return [each for each in bearers if test(each)] or bearers if len(bearers) > 1 else bearers


def _full_names(bearer: Bearer) -> Iterator[tuple[str, ...]]:
    """Yield the bearer's fullest name, and any that is no mere shortening of it, as a cast's aliases may be."""
    fullest = bearer.name.core
    others = (use.name.core for use in islice(bearer.uses, _CROWD) if not use.count)
    return (core for core in (fullest, *others) if len(core) > 1)


def _comes_too_late(bearer: Bearer, short: Use) -> bool:
    """Whether a full name comes in only to tell someone from the bearer of a surname that is in use already.

    "President Harlow" is not "his niece Mary Harlow", and "Mrs. Wilcox" is not a later "Mrs. Charles Wilcox".
    """
    if bearer.name.suffix == "sr" and bearer.is_relative:
        return short.name.suffix != "sr"
    if len(bearer.name.core) == 1 or bearer.position <= short.position:
        return False
    if not bearer.given or ("mrs" in bearer.name.titles and bearer.given not in given_names()):
        return short.count >= _TITLED_OFTEN
    is_minor = bearer.count < _TITLED_OFTEN * _OUTWEIGHS or not bearer.titles
    return bearer.is_relative and is_minor and _WIVES_STYLES.isdisjoint(short.name.standard_titles)


def _has_family_title(bearer: Bearer) -> bool:
    return not (_WOMENS_STYLES | _OWN_TITLES).isdisjoint(bearer.titles)


def _keeps_title(bearer: Bearer) -> bool:
    titled = sum(bearer.titles[title] for title in ("lady", "sir", "lord", "mrs"))
    return titled >= _TITLED_OFTEN and titled >= _TITLED_SHARE * bearer.count and "madam" not in bearer.name.titles


def _may_take(bearer: Bearer, titles: frozenset[str]) -> bool:
    """Whether someone known by other titles may have these too.

    Colonel Forster is not Mrs. Forster, though nothing says that a colonel is a man.
    """
    if "ms" in titles or "ms" in bearer.titles or not bearer.titles:
        return True
    is_womans = not _WOMENS_STYLES.isdisjoint(titles)
    if titles & MILITARY_TITLES and not _WOMENS_STYLES.isdisjoint(bearer.titles):
        return False
    return bool(bearer.given) or (is_womans == _has_family_title(bearer) and _OWN_TITLES.isdisjoint(bearer.titles))


def _is_known_by_surname(bearer: Bearer, use: Use) -> bool:
    """Whether a surname alone will do: for someone whom several documents name, or if it is no everyday name."""
    if use.name.gender == "f" and bearer.likely_gender != "f":
        return False  # "Mrs. Biden" is as likely to be the wife of the only Biden in sight.
    in_full = sum(len(each.name.core) > 1 for each in bearer.uses[:_WELL_KNOWN])
    if use.is_character:
        return in_full == _WELL_KNOWN
    titles = use.name.standard_titles
    return in_full > 1 or bool(titles - _EVERYDAY_TITLES) or not (titles or use.name.core[0] in nouns())
