"""What a document shows about its names, apart from their spelling."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import MOSTLY
from spacy_power.entities.words import KIN_NOUNS, NICKNAMES
from spacy_power.frames.titles import MILITARY_TITLES, NOBLE_TITLES
from spacy_power.frames.word import Word
from spacy_power.frames.words import REFLEXIVES, SPEECH_VERBS, words

Wordings = dict[Name, list[Mention]]

# How many mentions after a name are searched for its pronoun, and before it for another name.
_NEARBY = 6
# How surely a pronoun that follows a subject stands for it.
_REFLEXIVE_VOTE, _SUBJECT_VOTE, _POSSESSIVE_VOTE = 4, 2, 1
# Pronouns leave no doubt if one gender leads by this many votes, and has this share of them.
_FIRM_LEAD, _FIRM_SHARE = 4, 0.8
# Two wordings are two people once they have met: one acts on the other, or they share this many sentences.
_SENTENCES_FOR_A_MEETING = 6
# In a long book a wrong parse will bring any two together, so they must meet once in this many mentions.
_MENTIONS_FOR_A_MEETING = 30
# Two ranks with one surname are two people if each is used this often, and the text changes between them this often.
_RANKED_OFTEN, _CHANGES_OF_RANK = 8, 6
# A minor figure is named in this many passages of this many words each way, and this many times less than another.
_PASSAGES, _PASSAGE, _OUTNUMBERS = 4, 150, 4
_NAMING_VERBS = words("be become call name christen dub style sign mean")
_BEFORE_KIN = words(", of was is were are late the named")
_KIN_REACH = 4
_LONGEST_RENAMING = 10
_RENAMING = re.compile(
    r",? \(?(?:(?:(?:also|better|best|later|popularly|commonly|otherwise) )?known as|alias|a\.?k\.?a\.?|born|n[ée]e"
    r"|(?:who )?(?:goes|went|going|known|writes|wrote) (?:by|under) the (?:pen )?name(?: of)?|nicknamed) [\"“]?"
)
_BRACKET = re.compile(r"(?: of [\w ]+)? \(")


def pronoun_votes(document: ParsedDocument, mentions: list[Mention]) -> Counter[str]:
    """Count "f" and "m" by the pronoun that follows each subject, where nobody else comes between."""
    votes: Counter[str] = Counter()
    for mention in mentions:
        head = mention.head
        if head.dep not in ("nsubj", "nsubjpass") or head.child("conj"):
            continue
        for later in document.mentions[mention.i + 1 : mention.i + 1 + _NEARBY]:
            word = later.head
            if word.sentence > head.sentence + 1 or word.quote != head.quote or word.paragraph != head.paragraph:
                break
            if later.family in ("she", "he"):
                votes[later.gender] += _vote(word)
                break
            is_someone = later.gender or later.noun.person >= MOSTLY
            if is_someone and not later.plural and word.dep not in ("appos", "attr"):
                break
    return +votes


def firm_gender(votes: Counter[str]) -> str:
    """Return the gender that the votes leave in no doubt, or ""."""
    gender = leaning(votes)
    is_firm = abs(votes["f"] - votes["m"]) >= _FIRM_LEAD and votes[gender] >= _FIRM_SHARE * votes.total()
    return gender if is_firm else ""


def leaning(votes: Counter[str], hint: str = "") -> str:
    """Return the gender with more votes, or "". One possessive does not outweigh the `hint` of a given name."""
    gender = max("fm", key=votes.__getitem__)
    return gender if abs(votes["f"] - votes["m"]) > _POSSESSIVE_VOTE * (hint not in ("", gender)) else ""


def _vote(pronoun: Word) -> int:
    if pronoun.lower in REFLEXIVES:
        return _REFLEXIVE_VOTE
    return _SUBJECT_VOTE if pronoun.lower in ("she", "he") else _POSSESSIVE_VOTE * (pronoun.dep == "poss")


def speaks_in_a_story(mention: Mention) -> bool:
    """Whether it follows a verb of speech, as in "said the Scarecrow", which is not written of a newspaper."""
    verb = mention.head.head
    return verb.lemma in SPEECH_VERBS and verb.i < mention.head.i and any(c.verb is verb for c in mention.acts)


def is_relative(document: ParsedDocument, mention: Mention) -> bool:
    """Whether a name comes as someone's kin: "his niece Mary", "the son of John", "born to Ann and Tom"."""
    head = mention.head
    while head.dep == "conj" and head.head in document.at and head.i - head.head.i < 2 * _NEARBY:
        head = head.head
    mention = document.at.get(head, mention)
    if (head.dep == "dobj" and head.head.lemma in ("marry", "wed")) or (
        head.head.lower in ("to", "by") and head.head.head.lower in ("born", "married", "survived")
    ):
        return True
    if any(c.dep == "appos" and c.lower in KIN_NOUNS and c.child("poss") for c in head.children):
        return True
    before = (document.tree.lower_at(mention.first.i - back) for back in range(1, _KIN_REACH + 1))
    return next((word for word in before if word not in _BEFORE_KIN), "") in KIN_NOUNS


def wordings_apart(wordings: Wordings) -> dict[Name, frozenset[Name]]:
    """Return for each wording those that must be someone else's, because the two meet in the text."""
    named = sorted(((m, name) for name, mentions in wordings.items() for m in mentions), key=lambda pair: pair[0].i)
    meetings: Counter[frozenset[Name]] = Counter()
    for i, (mention, name) in enumerate(named):
        for earlier, other in named[max(i - _NEARBY, 0) : i]:
            if other != name and earlier.head.sentence == mention.head.sentence:
                meetings[frozenset((name, other))] += meeting(earlier, mention)
    apart = defaultdict(set)
    for (a, b), weight in meetings.items():
        needed = max(1, min(len(wordings[a]), len(wordings[b])) / _MENTIONS_FOR_A_MEETING)
        if weight >= needed * _SENTENCES_FOR_A_MEETING:
            apart[a].add(b)
            apart[b].add(a)
    for a, b in (*_ranks_side_by_side(wordings), *_never_together(wordings), *_in_conversation(named)):
        apart[a].add(b)
        apart[b].add(a)
    return {name: frozenset(others) for name, others in apart.items()}


def _in_conversation(named: list[tuple[Mention, Name]]) -> list[tuple[Name, Name]]:
    """Return the speakers' labels that answer each other, as "Tom" and "Thomas" may."""
    speakers = (name for mention, name in named if mention.head.kind == "name")
    follows = {(a, b) for a, b in pairwise(speakers) if a != b}
    return [(a, b) for a, b in follows if (b, a) in follows]


def _ranks_side_by_side(wordings: Wordings) -> Iterator[tuple[Name, Name]]:
    """Yield the likes of "Captain Reed" and "General Reed" that take turns, as one who is promoted does not."""
    officers = defaultdict(list)
    for name in wordings:
        if len(name.core) == 1 and not MILITARY_TITLES.isdisjoint(name.titles):
            officers[name.core].append(name)
    for a, b in (pair for names in officers.values() for pair in combinations(names, 2)):
        order = sorted((mention.i, name) for name in (a, b) for mention in wordings[name])
        changes = sum(first[1] != second[1] for first, second in pairwise(order))
        fewer = min(len(wordings[a]), len(wordings[b]))
        if a.standard_titles.isdisjoint(b.standard_titles) and fewer >= _RANKED_OFTEN and changes >= _CHANGES_OF_RANK:
            yield a, b


def _never_together(wordings: Wordings) -> Iterator[tuple[Name, Name]]:
    """Yield the names that could be one person's, but that never share a passage.

    Those are a much-used given name and the full name of a minor figure, or a nickname and its full form.
    """
    places = {name: [mention.head.i for mention in mentions] for name, mentions in wordings.items()}
    by_surname: dict[str, list[int]] = defaultdict(list)
    for name in wordings:
        by_surname[name.core[-1]] += places[name]
    for name in wordings:
        if len(name.core) > 1:
            other, own = Name((), name.core[:1]), by_surname[name.core[-1]]
            is_telling = _PASSAGES <= len(own) <= len(places.get(other, ())) / _OUTNUMBERS
        else:
            other, own = Name((), (NICKNAMES.get(name.core[0], ""),)), places[name]
            is_telling = min(len(own), len(places.get(other, ()))) >= _PASSAGES
        if is_telling and all(
            bisect_left(places[other], i - _PASSAGE) == bisect_left(places[other], i + _PASSAGE) for i in own
        ):
            yield other, name


def meeting(first: Mention, second: Mention) -> int:
    """Weigh two names of one sentence, in shared sentences."""
    a, b = first.head, second.head
    if (
        a.quote != b.quote
        or b.dep in ("appos", "attr", "oprd")
        or b.head.lemma in _NAMING_VERBS
        or b.head.lower == "as"
    ):
        return 0
    is_joined = b.dep == "conj" and b.head is a and a.has("cc", ("and", "&"))
    acts_on = any(
        clause is other for x, y in ((first, second), (second, first)) for clause in x.acts for other in y.undergoes
    )
    return _SENTENCES_FOR_A_MEETING if is_joined or acts_on else 1


def _between(document: ParsedDocument, first: Mention, second: Mention) -> str:
    return re.sub(r"\s+", " ", document.tree.text[first.last.end : second.first.start])


def renamings(document: ParsedDocument, names: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Yield the pairs that the text declares to be one: "Elizabeth Seaman, known as Nellie Bly"."""
    for first, second in pairwise(names):
        if not second.name or second.first.i - first.last.i > _LONGEST_RENAMING:
            continue
        between = _between(document, first, second)
        # Any other name in brackets may be the actor's.
        spells_out = _BRACKET.fullmatch(between) and first.name and first.name.core[0] in second.name.core[:-1]
        is_rank = between == ", " and second.name.words[0] == "of" and second.head.dep == "appos"
        if spells_out or _RENAMING.fullmatch(between) or (is_rank and not NOBLE_TITLES.isdisjoint(second.name.titles)):
            yield first, second
