"""Find every phrase that could refer to someone: names, nouns, pronouns and joined names."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Literal

from spacy_power.entities.mentions.boundaries import Boundaries
from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.mentions.wordings import Wording, alias_wordings, marked_wordings
from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.entities.tables import ALWAYS, MOSTLY, UNKNOWN_NOUN, Noun, gazetteer, given_names, nouns
from spacy_power.entities.words import (
    INDEFINITES,
    NAME_SUFFIXES,
    NOUN_GENDERS,
    PEOPLE_ADJECTIVES,
    PLURAL_NOUNS,
    PLURAL_STAND_INS,
    PRONOUNS,
    STAND_INS,
)
from spacy_power.frames.clauses import Clause
from spacy_power.frames.nouns.finding import is_participant_in_compound
from spacy_power.frames.phrases import conjuncts, extent, is_listed, whole_of
from spacy_power.frames.proper_names import ENDEARMENTS, is_fragment, is_name, is_title
from spacy_power.frames.stance import is_negative
from spacy_power.frames.titles import NOBLE_TITLES, SURE_TITLES
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import SPEECH_VERBS

Form = Literal["NAME", "NOUN", "PRONOUN", "JOINED"]

PERSON_NOUN = Noun(5, 0, "person")
_NUMERIC_LABELS = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY"})
_MOST_MEMBERS = 6


@dataclass(slots=True, eq=False)
class Mention:
    """A phrase that refers.

    Attributes:
        head: Its head word.
        first: Its first word.
        last: Its last word.
        form: "JOINED" is "Helen and Thomas" as a whole, which "they" can refer to.
        key: Its pronoun family ("she" for "her"), its noun's lemma, or its name's last word.
        plural: Whether it is plural in form.
        gender: "f" or "m" where a pronoun, title or noun says so, else "".
        noun: What WordNet says of its head.
        name: Its parts, if it is a name.
        members: The mentions that it joins.
        i: Position among the document's mentions.
        hint: The gender that a given name suggests, or "".
        alias: A number that it shares with the other names of its bearer, or -1. A noun that serves as a name has one.
        personal: Whether it is shaped or labelled as a personal name.
        no_one: Whether it is a name that the word lists or its many uses show to be no person's.
        acts: The clauses of which it is an agent.
        undergoes: The clauses of which it is a theme.
    """

    head: Word
    first: Word
    last: Word
    form: Form
    key: str
    plural: bool
    gender: str = ""
    noun: Noun = UNKNOWN_NOUN
    name: Name | None = None
    members: tuple[Mention, ...] = ()
    i: int = -1
    hint: str = ""
    alias: int = -1
    personal: bool = False
    no_one: bool = False
    acts: list[Clause] = field(default_factory=list)
    undergoes: list[Clause] = field(default_factory=list)

    @property
    def family(self) -> str:
        """Its family if it is a personal pronoun, else ""."""
        return self.key if self.form == "PRONOUN" and self.key not in STAND_INS else ""

    @property
    def may_be_someone(self) -> bool:
        """False for nouns that only ever mean things, which need no further look."""
        if self.form != "NOUN" or self.noun.person or self.noun.group or self.noun.category in ("animal", "unknown"):
            return True
        return any(clause.predicate in SPEECH_VERBS for clause in self.acts)


@dataclass(frozen=True)
class ParsedDocument:
    """A document as the resolver sees it.

    Attributes:
        tree: The parse.
        clause_of: The clause of each verb, in order.
        mentions: In the order of their heads; a joined mention follows its last member.
        at: The mention that each word heads, or whose name it is part of.
        cast: The people whom the user named. A mention of the nth has the `alias` n.
    """

    tree: Tree
    clause_of: dict[Word, Clause]
    mentions: list[Mention]
    at: dict[Word, Mention]
    cast: tuple[CastMember, ...] = ()

    def owner_of(self, mention: Mention) -> Mention | None:
        """Return "her" for "her doctor"."""
        word = mention.head.child("poss") if mention.form == "NOUN" else None
        return self.at.get(word) if word else None

    def text_of(self, mention: Mention) -> str:
        """Return a mention's words, with single spaces."""
        return " ".join(self.tree.text[mention.first.start : mention.last.end].split())


def find_mentions(
    tree: Tree, clauses: list[Clause], people_words: Container[str] = frozenset(), cast: tuple[CastMember, ...] = ()
) -> ParsedDocument:
    """Find the mentions of a parsed document.

    Args:
        tree: The parse.
        clauses: Its clauses.
        people_words: Lower-cased nouns that count as people, whatever WordNet says.
        cast: The people whom the user named.
    """
    finder = _Finder(tree, clauses, people_words)
    finder.add_speakers()
    finder.add_names()
    finder.add_nouns_and_pronouns()
    for wording in marked_wordings(tree, cast):
        finder.add_member(wording, is_marked=True)
    for wording in alias_wordings(tree, cast):
        finder.add_member(wording, is_marked=False)
    at = finder.at
    mentions = list(dict.fromkeys(at.values()))
    mentions += [joined for mention in mentions if (joined := _joined(mention, at))]
    mentions.sort(key=lambda mention: (mention.members[-1].head.i, 1) if mention.members else (mention.head.i, 0))
    for i, mention in enumerate(mentions):
        mention.i = i
    for clause in clauses:
        for mention in dict.fromkeys(at[word] for word in clause.agents if word in at):
            mention.acts.append(clause)
        for mention in dict.fromkeys(at[word] for word in clause.themes if word in at):
            mention.undergoes.append(clause)
    return ParsedDocument(tree, {clause.verb: clause for clause in clauses}, mentions, at, cast)


class _Finder:
    """Gives each word to at most one mention: a name holds all its words, and any other mention only its head."""

    def __init__(self, tree: Tree, clauses: list[Clause], people_words: Container[str]) -> None:
        self.tree, self.people_words = tree, people_words
        self.arguments = {word for clause in clauses for word in (*clause.agents, *clause.themes, *clause.targets)}
        self.boundaries = Boundaries(tree)
        self.at: dict[Word, Mention] = {}
        nominal = (w for w in tree.words if w.pos in ("NOUN", "PROPN", "PRON") or w in self.arguments or is_name(w))
        self.heads = [word for word in nominal if word.kind not in ("heading", "farewell")]

    def add_speakers(self) -> None:
        """A label is one name. "Speaker 2" and "ANA'S MOTHER" have no parts by which to match another."""
        for _, group in groupby((word for word in self.tree.words if word.kind == "name"), lambda word: word.paragraph):
            words = list(group)
            mention = self._named(words[-1], words[0], words[-1])
            text, name = self.tree.text[words[0].start : words[-1].end], mention.name
            is_personal = name and (name.words[0] in given_names() or name.standard_titles & SURE_TITLES)
            is_role = nouns().get(words[-1].lower, UNKNOWN_NOUN).person >= MOSTLY and not is_personal
            if is_role or len(words[-1].text) == 1 or re.search(r"\d|(?i:['’]s | of |^the )", text):
                mention.name = Name((), (" ".join(text.lower().split()).removeprefix("the "),))
            mention.plural = False
            self.at.update(dict.fromkeys(words, mention))

    def add_names(self) -> None:
        """Outer and later words come first, to claim "Justice" in "Department of Justice" and a stray "Mme"."""
        names = sorted(filter(is_name, self.heads), key=lambda word: (_is_inner(word), -word.i))
        for word in names:
            if word not in self.at and not self._modifies(word):
                self._add_name(word)
        # The parser hangs many a name on the next word. It counts if the text uses it alone too.
        used = {word.text for word in self.at if word.ent == "PERSON"}
        for word in names:
            if word not in self.at and word.text in used and word.dep != "conj" and not self._is_first_part(word):
                self._add_name(word)

    def add_nouns_and_pronouns(self) -> None:
        for word in self.heads:
            if word not in self.at and (mention := self._pronoun(word) or self._noun(word)):
                self.at[word] = mention

    def add_member(self, wording: Wording, *, is_marked: bool) -> None:
        """Make a mention of a member's wording, in place of those that the parse suggested."""
        first, last, member = wording
        words = self.tree.words[first.i : last.i + 1]
        head = self._top(words, last)
        found = self.at.get(head)
        if head.in_heading or (found and found.alias >= 0):
            return
        if found and found.name and (found.first.i < first.i or last.i < found.last.i):
            # Whether "Miss Darcy" is the member "Darcy" is for the name matcher to say.
            found.alias = member if is_marked else -1
            return
        if found and found.form == "PRONOUN":
            found.alias = member
            return
        # "My father" holds a mention of me.
        owners = {word for word in words if word.dep == "poss" and word is not head}
        theirs = {self.at[word] for word in owners if word in self.at} - {found}
        own = [word for word in words if self.at.get(word) not in theirs]
        named = (
            head.kind == "name"
            or next((word for word in reversed(words) if word.text[0].isalpha()), last).text[0].isupper()
        )
        if named and not (found and found.form == "NOUN"):
            mention = self._named(head, first, last)
        else:
            start = found.first if found and found.first.i < first.i else first
            mention = self._common(head, start, last)
        mention.alias = member
        for word in own:
            self._release(word)
        self.at.update(dict.fromkeys(own, mention))

    def _release(self, word: Word) -> None:
        if mention := self.at.get(word):
            for inner in self.tree.words[mention.first.i : mention.last.i + 1]:
                if self.at.get(inner) is mention:
                    del self.at[inner]

    def _modifies(self, word: Word) -> bool:
        """Whether a word is only part of another's phrase."""
        if word in self.arguments or is_participant_in_compound(word):
            return False
        in_firm = word.dep == "conj" and _is_inner(word) and word.ent == "ORG"
        is_suffix = word.lower.rstrip(".") in NAME_SUFFIXES and not word.child("compound")  # It may head its name.
        is_part = is_fragment(self.tree, word) or is_suffix
        return word.dep in ("compound", "nmod", "amod") or in_firm or is_part

    def _is_first_part(self, word: Word) -> bool:
        following = self.tree.words[word.i + 1 : word.i + 2]
        return is_fragment(self.tree, word) or any(is_name(each) for each in following)

    def _add_name(self, word: Word) -> None:
        if _refers_to_nothing(word) or word.lower in STAND_INS:
            return
        first, last = extent(self.tree, word)
        words = self.boundaries.trim(self.tree.words[first.i : last.i + 1], word)
        free = words[max((i + 1 for i, each in enumerate(words) if each in self.at and each.i < word.i), default=0) :]
        words = list(takewhile(lambda each: each not in self.at, free))
        if not words:
            return
        first, last = words[0], words[-1]
        is_given = first.lower in given_names() and (first is not word or gazetteer().get(word.lower) != "time")
        if (word.ent in _NUMERIC_LABELS and not is_given) or _is_capitalised_noun(
            self.tree, word, words, self._sense(word)
        ):
            return
        self.at.update(dict.fromkeys(words, self._named(self._top(words, word), first, last)))

    def _top(self, words: list[Word], preferred: Word) -> Word:
        """Return the word by which a phrase hangs in its sentence."""
        inside = range(words[0].i, words[-1].i + 1)
        tops = [w for w in words if (w.head is w or w.head.i not in inside) and w.pos not in ("PUNCT", "DET")]
        return max(tops or words, key=lambda word: (word in self.arguments, word is preferred, word.i))

    def _named(self, head: Word, first: Word, last: Word) -> Mention:
        name = parse_name(self.tree.text[first.start : last.end])
        plural = _is_plural(head) and head.lower.endswith(("s", "men")) and not name.titles
        return Mention(head, first, last, "NAME", name.words[-1], plural, name.gender or "", self._sense(head), name)

    def _pronoun(self, word: Word) -> Mention | None:
        if word.lower in PRONOUNS and word.pos == "PRON" and word.text != "US":
            if word.text == "I" and word.dep in ("compound", "nummod", "appos"):
                return None  # World War I
            family = PRONOUNS[word.lower]
            gender = {"she": "f", "he": "m"}.get(family, "")
            return Mention(word, word, word, "PRONOUN", family, family in ("we", "they"), gender)
        wanted = word.lower in INDEFINITES or (word.lower in STAND_INS and word in self.arguments)
        if not wanted or self._modifies(word) or _refers_to_nothing(word):
            return None
        return Mention(word, *extent(self.tree, word), "PRONOUN", word.lower, word.lower in PLURAL_STAND_INS)

    def _noun(self, word: Word) -> Mention | None:
        if word.pos == "PRON" or word.lower in STAND_INS or self._modifies(word) or _refers_to_nothing(word):
            return None
        first, last = extent(self.tree, word)
        owner = word.child("poss")
        if is_name(word) and owner and owner.pos != "PRON" and owner.i < first.i:
            first = extent(self.tree, owner)[0]  # the King's Son
        return self._common(word, first, last)

    def _common(self, head: Word, first: Word, last: Word) -> Mention:
        lemma, noun = _singular(head), self._sense(head)
        if noun is UNKNOWN_NOUN and head.ent in _NUMERIC_LABELS:
            noun = Noun(0, 0, "time")
        return Mention(head, first, last, "NOUN", lemma, _is_plural(head), NOUN_GENDERS.get(lemma, ""), noun)

    def _sense(self, word: Word) -> Noun:
        lemma = _singular(word)
        stands_for_people = lemma in PEOPLE_ADJECTIVES and (word.tag == "NNS" or word.has("det", ("the", "a", "an")))
        if word.lower in self.people_words or lemma in self.people_words or (stands_for_people and word.text.islower()):
            return PERSON_NOUN
        return nouns().get(lemma, UNKNOWN_NOUN)


def _is_inner(word: Word) -> bool:
    return word.ent_start >= 0 and word.head.ent_start == word.ent_start and word.head is not word


def _refers_to_nothing(word: Word) -> bool:
    """Whether it is a mark, a "nobody", or only counts something else."""
    return not any(map(str.isalpha, word.text)) or is_negative(word) or whole_of(word) is not None


def _is_plural(word: Word) -> bool:
    """An adjective on its own is plural, as "the poor" are, unless it is "a local"."""
    stands_alone = word.pos == "ADJ" and not word.has("det", ("a", "an"))
    return word.tag in ("NNS", "NNPS") or word.lower in PLURAL_NOUNS or stands_alone


def _singular(word: Word) -> str:
    """The lemmatizer leaves capitalised plurals as they are."""
    return word.lemma[:-1] if word.tag == "NNPS" and word.lemma[:-1] in nouns() else word.lemma


def _is_capitalised_noun(tree: Tree, word: Word, words: list[Word], noun: Noun) -> bool:
    """Whether the words of a supposed name are a title or a noun that stands alone: "the President", "her Son"."""
    first, last = words[0], words[-1]
    if first.lower in NOBLE_TITLES and tree.lower_at(first.i + 1) == "of" and len(words) > 2:
        return False
    is_called = word.lower in given_names() and tree.lower_at(first.i - 1) in ENDEARMENTS  # "my dear Hunter"
    determined = word.child("det", "poss") is not None and not is_called
    means_person = noun.person == ALWAYS and word.tag == "NNP"
    if is_title(word) or (means_person and (word.lower not in given_names() or (determined and first is word))):
        # "Attorney General" and "Labour Member" are offices, but "Miss King" and "Tom Butcher" are people.
        named = first is not word and (
            first.lower in given_names()
            or first.lower.rstrip(".") in SURE_TITLES | {"lord"}
            or (is_title(first) and not is_title(word))
        )
        if not named and (word.ent != "PERSON" or determined or (is_title(word) and word.lower not in given_names())):
            is_body = word.ent == "ORG" and not (determined and first is last)
            return is_title(word) or not (is_body or word.ent == "NORP")
    opens = word.i == 0 or tree.words[word.i - 1].sentence != word.sentence
    plain_plural = opens and word.tag in ("NNS", "NNPS") and noun is not UNKNOWN_NOUN
    common = plain_plural or (determined and (noun.person >= MOSTLY or noun.group >= MOSTLY))
    return first is last and common and word.ent not in ("NORP", "PERSON") and word.lower not in gazetteer()


def _joined(mention: Mention, at: dict[Word, Mention]) -> Mention | None:
    head = mention.head
    if head.dep == "conj" or not head.child("conj", "appos") or is_listed(head):
        return None
    heads = conjuncts(head)
    members = tuple(dict.fromkeys(at[word] for word in heads if word in at))
    if not 1 < len(members) <= _MOST_MEMBERS or not any(word.has("cc", ("and", "&")) for word in heads):
        return None
    members = tuple(sorted(members, key=lambda member: member.head.i))
    return Mention(head, members[0].first, members[-1].last, "JOINED", "and", True, members=members)
