"""Find every phrase that could refer to someone: names, nouns, pronouns and joined names."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal

from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.entities.tables import UNKNOWN_NOUN, Noun, gazetteer, given_names, nouns
from spacy_power.entities.words import (
    INDEFINITES,
    NAME_SUFFIXES,
    NOUN_GENDERS,
    PLURAL_NOUNS,
    PLURAL_STAND_INS,
    PRONOUNS,
    STAND_INS,
    STYLES,
)
from spacy_power.frames.clauses import Clause
from spacy_power.frames.phrases import conjuncts, extent, is_listed, whole_of
from spacy_power.frames.proper_names import is_fragment, is_name, is_title
from spacy_power.frames.stance import is_negative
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
        alias: A number that it shares with the other names of its bearer, or -1.
        personal: Whether it is shaped or labelled as a personal name.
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
    arguments = {word for clause in clauses for word in (*clause.agents, *clause.themes, *clause.targets)}
    at: dict[Word, Mention] = {}
    # Heads come first, so that a name claims its inner words: "Justice" in "Department of Justice".
    for word in sorted((w for w in tree.words if w.pos in ("NOUN", "PROPN", "PRON") or w in arguments), key=_is_inner):
        if word not in at and (mention := _mention(tree, word, word in arguments, people_words)):
            at[word] = mention
            if mention.form == "NAME":
                for inner in tree.words[mention.first.i : mention.last.i + 1]:
                    at.setdefault(inner, mention)
    mentions = list(dict.fromkeys(at.values()))
    mentions += [joined for mention in mentions if (joined := _joined(mention, at))]
    mentions.sort(key=lambda mention: (mention.members[-1].head.i, 1) if mention.members else (mention.head.i, 0))
    for i, mention in enumerate(mentions):
        mention.i = i
    for clause in clauses:
        for word in clause.agents:
            if word in at:
                at[word].acts.append(clause)
        for word in clause.themes:
            if word in at:
                at[word].undergoes.append(clause)
    return ParsedDocument(tree, {clause.verb: clause for clause in clauses}, mentions, at, cast)


def _is_inner(word: Word) -> bool:
    return word.ent_start >= 0 and word.head.ent_start == word.ent_start and word.head is not word


def _mention(tree: Tree, word: Word, is_argument: bool, people_words: Container[str]) -> Mention | None:
    if word.lower in PRONOUNS and word.pos == "PRON" and word.text != "US":
        if word.text == "I" and word.dep in ("compound", "nummod", "appos"):
            return None  # World War I
        family = PRONOUNS[word.lower]
        gender = {"she": "f", "he": "m"}.get(family, "")
        return Mention(word, word, word, "PRONOUN", family, family in ("we", "they"), gender)
    modifies = word.dep in ("compound", "nmod", "amod") or (
        word.dep == "conj" and _is_inner(word) and word.ent == "ORG"
    )
    if not is_argument and (modifies or is_fragment(tree, word) or word.lower.rstrip(".") in NAME_SUFFIXES):
        return None
    if not any(map(str.isalpha, word.text)) or is_negative(word) or whole_of(word):
        return None
    first, last = extent(tree, word)
    if word.lower in STAND_INS:
        wanted = is_argument or word.lower in INDEFINITES
        return Mention(word, first, last, "PRONOUN", word.lower, word.lower in PLURAL_STAND_INS) if wanted else None
    if word.pos == "PRON":
        return None
    plural = word.tag in ("NNS", "NNPS") or word.lower in PLURAL_NOUNS or word.pos == "ADJ"
    lemma = _singular(word) if plural else word.lemma
    noun = nouns().get(lemma, UNKNOWN_NOUN)
    if word.lower in people_words or lemma in people_words:
        noun = PERSON_NOUN
    is_given = first.lower in given_names() and (first is not word or gazetteer().get(word.lower) != "time")
    numeric = word.ent in _NUMERIC_LABELS and not is_given
    if is_name(word) and not numeric and not _is_capitalised_noun(tree, word, first, last, noun):
        name = parse_name(tree.text[first.start : last.end])
        plural = plural and word.lower.endswith(("s", "men")) and not name.titles
        return Mention(word, first, last, "NAME", name.words[-1], plural, name.gender or "", noun, name)
    if noun is UNKNOWN_NOUN and ("--" in word.text or "—" in word.text):
        return None  # two words that the tokenizer failed to part
    if noun is UNKNOWN_NOUN and word.ent in _NUMERIC_LABELS:
        noun = Noun(0, 0, "time")
    return Mention(word, first, last, "NOUN", lemma, plural, NOUN_GENDERS.get(lemma, ""), noun)


def _singular(word: Word) -> str:
    """The lemmatizer leaves capitalised plurals as they are."""
    return word.lemma[:-1] if word.tag == "NNPS" and word.lemma[:-1] in nouns() else word.lemma


def _is_capitalised_noun(tree: Tree, word: Word, first: Word, last: Word, noun: Noun) -> bool:
    """Whether a supposed name is a title or a noun that stands alone: "the President", "the Committee"."""
    determined = word.child("det", "poss") is not None
    if is_title(word) or (noun.person == 5 and word.tag == "NNP" and word.lower not in given_names()):
        # "Attorney General" and "Labour Member" are offices, but "Miss King" and "Tom Butcher" are people.
        named = first is not word and (
            first.lower in given_names()
            or first.lower.rstrip(".") in STYLES
            or (is_title(first) and not is_title(word))
        )
        if not named and (word.ent != "PERSON" or determined or (is_title(word) and word.lower not in given_names())):
            return word.ent not in ("NORP", "ORG") or is_title(word)
    opens = word.i == 0 or tree.words[word.i - 1].sentence != word.sentence
    plain_plural = opens and word.tag in ("NNS", "NNPS") and noun is not UNKNOWN_NOUN
    common = plain_plural or (determined and (noun.person >= 3 or noun.group >= 3))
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
