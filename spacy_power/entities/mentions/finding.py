"""Make mentions of the reader's phrases, of the cast's wordings, and of "Helen and Thomas" as a whole."""

from __future__ import annotations

import re
from collections.abc import Container

from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.mentions.wordings import Wording, alias_wordings, marked_wordings
from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.entities.tables import ALWAYS, MOSTLY, UNKNOWN_NOUN, Noun, nouns
from spacy_power.entities.words import PLURAL_NOUNS, PLURAL_STAND_INS, STAND_INS
from spacy_power.frames.clauses import Clause
from spacy_power.frames.phrases import top
from spacy_power.frames.titles import SURE_TITLES, TITLES
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Kinds, Phrase, Word
from spacy_power.frames.words import PRONOUNS, words
from spacy_power.reader.genders import NOUN_GENDERS, given_names

PERSON = Kinds(0, 0, 1, 0, 0, 0)
_NOBODY = words("no nobody none nothing neither who whom whose which that what")
_MOST_MEMBERS = 6
# To drop a hearer's event is worse than to keep a generic one.
_SURELY_ANYONE = 0.65


def find_mentions(
    tree: Tree, clauses: list[Clause], people_words: Container[str] = frozenset(), cast: tuple[CastMember, ...] = ()
) -> ParsedDocument:
    """Find the mentions of a document. A name holds all its words, and any other mention only its head.

    Args:
        tree: The text, as it was parsed and read.
        clauses: Its clauses.
        people_words: Lower-cased nouns that count as people, whatever the reader says.
        cast: The people whom the user named.
    """
    at: dict[Word, Mention] = {}
    for word in tree.words:
        phrase = word.phrase
        if not phrase or word is not phrase.last or word.kind in ("heading", "farewell"):
            continue
        if phrase.form == "NAME":
            at |= dict.fromkeys(tree.words[phrase.first.i : word.i + 1], _name(tree, phrase))
        elif word.lower not in _NOBODY and phrase.first.lower != "no" and not _is_anyone(phrase):
            at[word] = _pronoun(phrase) or _noun(tree, phrase, word.lower in people_words or word.lemma in people_words)
    for wording in marked_wordings(tree, cast):
        _add_member(tree, at, wording, is_marked=True)
    for wording in alias_wordings(tree, cast):
        _add_member(tree, at, wording, is_marked=False)
    mentions = sorted(set(at.values()), key=lambda mention: mention.head.i)
    mentions += _joined(tree, mentions, clauses, at)
    mentions.sort(key=lambda mention: (mention.members[-1].head.i, 1) if mention.members else (mention.head.i, 0))
    for i, mention in enumerate(mentions):
        mention.i = i
    for clause in clauses:
        for mention in dict.fromkeys(at[word] for word in clause.agents if word in at):
            mention.acts.append(clause)
        for mention in dict.fromkeys(at[word] for word in clause.themes if word in at):
            mention.undergoes.append(clause)
    return ParsedDocument(tree, {clause.verb: clause for clause in clauses}, mentions, at, cast)


def _is_anyone(phrase: Phrase) -> bool:
    """Whether it is the "you" of "you never know"."""
    return phrase.kinds.anyone > _SURELY_ANYONE and PRONOUNS.get(phrase.head.lower) == "you"


def _name(tree: Tree, phrase: Phrase) -> Mention:
    first, last, head = phrase.first, phrase.last, phrase.head
    name = parse_name(text := tree.text[first.start : last.end])
    if head.kind == "name":
        # A label such as "Speaker 2" or "ANA'S MOTHER" has no parts by which to match another.
        is_personal = name.words[0] in given_names() or name.standard_titles & SURE_TITLES
        is_role = nouns().get(last.lower, UNKNOWN_NOUN).person >= MOSTLY and not is_personal
        if is_role or len(last.text) == 1 or re.search(r"\d|(?i:['’]s | of |^the )", text):
            name = Name((), (" ".join(text.lower().split()).removeprefix("the "),))
    elif name.words[0] in TITLES and (partner := _after_and(tree, last)) and partner.form == "NAME":
        # "Mr. and Mrs. Lee" share a surname.
        other = parse_name(tree.text[partner.first.start : partner.last.end])
        name = Name((*name.titles, *name.words), other.words) if other.titles and len(name.words) == 1 else name
    plural = phrase.kinds.likeliest == "group" and last.lower.endswith(("s", "men"))
    noun = _sense(head.lemma, phrase.kinds, plural)
    return Mention(head, first, last, "NAME", name.words[-1], plural, phrase.kinds, name.gender or "", noun, name)


def _after_and(tree: Tree, word: Word) -> Phrase | None:
    i = word.i + 1 + (tree.lower_at(word.i + 1) == ".")
    return tree.words[i + 1].phrase if tree.lower_at(i) in ("and", "&") and i + 1 < len(tree.words) else None


def _pronoun(phrase: Phrase) -> Mention | None:
    word = phrase.head
    if word.lower in PRONOUNS and phrase.form == "PRONOUN":
        family = PRONOUNS[word.lower]
        gender = {"she": "f", "he": "m"}.get(family, "")
        return Mention(word, word, word, "PRONOUN", family, family in ("we", "they"), phrase.kinds, gender)
    if word.lower in STAND_INS:
        return Mention(word, phrase.first, word, "PRONOUN", word.lower, word.lower in PLURAL_STAND_INS, phrase.kinds)
    return None


def _noun(tree: Tree, phrase: Phrase, is_person: bool) -> Mention:
    head = phrase.head
    # The mention in "thousands of protesters" is the protesters.
    before = tree.words[phrase.first.i + 1 : head.i][::-1]
    first = next((tree.words[w.i + 1] for w in before if w.lower == "of" and not w.phrase), phrase.first)
    lemma = head.lemma[:-1] if head.tag == "NNPS" and head.lemma[:-1] in nouns() else head.lemma
    stands_alone = head.pos in ("ADJ", "VERB") and phrase.kinds.likeliest == "group"  # "the poor"
    plural = head.tag in ("NNS", "NNPS") or head.lower in PLURAL_NOUNS or stands_alone
    kinds = PERSON if is_person else phrase.kinds
    return Mention(
        head, first, head, "NOUN", lemma, plural, kinds, NOUN_GENDERS.get(lemma, ""), _sense(lemma, kinds, plural)
    )


def _sense(lemma: str, kinds: Kinds, plural: bool) -> Noun:
    people, body = kinds.person + plural * kinds.group, kinds.organization + (not plural) * kinds.group
    return Noun(round(ALWAYS * people + 0.4), round(ALWAYS * body + 0.4), nouns().get(lemma, UNKNOWN_NOUN).category)


def _add_member(tree: Tree, at: dict[Word, Mention], wording: Wording, *, is_marked: bool) -> None:
    """Make a mention of a member's wording, in place of those that the reader found."""
    first, last, member = wording
    words = tree.words[first.i : last.i + 1]
    spelt = next((word for word in reversed(words) if word.text[0].isalpha()), last)
    head = spelt.phrase.head if spelt.phrase and spelt.phrase.head in words else top(words)
    found = at.get(head)
    if head.in_heading or (found and found.alias >= 0):
        return
    if found and found.name and (found.first.i < first.i or spelt.i < found.last.i):
        # Whether "Miss Darcy" is the member "Darcy" is for the name matcher to say.
        found.alias = member if is_marked else -1
        return
    if found and found.form == "PRONOUN":
        found.alias = member
        return
    # "My father" holds a mention of me.
    theirs = {at[word] for word in words if word in at and word.phrase and word.phrase.case == "possessive"} - {found}
    own = [word for word in words if at.get(word) not in theirs]
    kinds = found.kinds if found and found.kinds.someone > found.kinds.thing else PERSON
    if (head.kind == "name" or spelt.text[0].isupper()) and not (found and found.form == "NOUN"):
        mention = _name(tree, Phrase(first, last, head, "NAME", kinds, "object"))
    else:
        start = found.first if found and found.first.i < first.i else first
        mention = _noun(tree, Phrase(start, last, head, "NOUN", kinds, "object"), is_person=False)
        mention.last = last
    mention.alias = member
    for replaced in {at[word] for word in own if word in at}:
        for word in tree.words[replaced.first.i : replaced.last.i + 1]:
            if at.get(word) is replaced:
                del at[word]
    at |= dict.fromkeys(own, mention)


def _joined(tree: Tree, mentions: list[Mention], clauses: list[Clause], at: dict[Word, Mention]) -> list[Mention]:
    """Return the lists of mentions that share a role, or that the parse joins, with an "and" between them."""
    lists = [[at[head] for head in heads if head in at] for c in clauses for heads in (c.agents, c.themes, c.targets)]
    for mention in mentions:
        heads = [mention.head] if mention.head.dep != "conj" else []
        for head in heads:
            heads += [child for child in head.children if child.dep == "conj" and child in at]
        lists.append([at[head] for head in heads])
    joined, taken = [], set[Mention]()
    for members in (tuple(sorted(set(each), key=lambda member: member.head.i)) for each in lists if len(each) > 1):
        first, last = members[0], members[-1]
        has_and = any(word.lower in ("and", "&") for word in tree.words[first.last.i : last.first.i])
        if has_and and len(members) <= _MOST_MEMBERS and taken.isdisjoint(members):
            taken.update(members)
            kinds = Kinds(*(sum(each) / len(members) for each in zip(*(m.kinds for m in members), strict=True)))
            joined.append(Mention(first.head, first.first, last.last, "JOINED", "and", True, kinds, members=members))
    return joined
