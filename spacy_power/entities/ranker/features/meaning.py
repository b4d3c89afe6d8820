"""Features of what mentions mean: a noun's class, what its verbs expect, and how two descriptions fit together."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from statistics import fmean

import numpy as np

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features.pair_table import Fact, PairTable, capped, cross, first_of
from spacy_power.entities.ranker.features.table import Article, Family, Form, MentionTable, Role, bools, ints
from spacy_power.entities.ranker.features.word_classes import NounClass, class_of, classes_of, is_kind_of, verb_of
from spacy_power.frames.titles import FEMININE_TITLES, MASCULINE_TITLES
from spacy_power.frames.word import Word
from spacy_power.frames.words import SPEECH_VERBS
from spacy_power.reader.genders import NEUTRAL_NOUNS

# How a candidate stands to a noun. A name is "described" by its titles, its appositions and what it is said to be.
Relation = IntEnum(
    "Relation",
    "SAME RELATED VAGUER UNRELATED DESCRIBED_SO DESCRIBED_OTHERWISE PERSON PLACE OTHER_NAME NO_NOUN",
    start=0,
)
# How an anaphor's modifiers stand to its candidate's.
Overlap = IntEnum("Overlap", ["NEITHER", "FEWER", "MORE", "SHARED", "CLASH"], start=0)

_VAGUE = (NounClass.ANYONE, NounClass.ANY_BODY)
# These say nothing of someone but their gender, unlike "Queen" or "Aunt".
_COURTESIES = (FEMININE_TITLES | MASCULINE_TITLES) - {*NEUTRAL_NOUNS, *NEUTRAL_NOUNS.values()} | {
    "lady",
    "sir",
    "madam",
    "master",
}
_COUNTS = (0, 1, 2, 3, 3, 4)


def classes(t: MentionTable) -> list[list[str]]:
    """What a noun is a kind of, and the same for the nouns that describe a name's bearer."""
    of_bearer = {alias: list(_bearer_classes(nouns)) for alias, nouns in descriptions(t.document).items()}
    return [list(_noun_classes(m)) if m.form == "NOUN" else of_bearer.get(m.alias, []) for m in t.mentions]


def expectations(t: MentionTable) -> list[list[str]]:
    """Whether its own verbs expect a person, and whether those of its noun or name do throughout the document."""
    uses: dict[object, list[Mention]] = defaultdict(list)
    for mention in t.mentions:
        if mention.form in ("NAME", "NOUN"):
            uses[_wording(mention)].append(mention)
    throughout = {wording: _conduct(mentions) for wording, mentions in uses.items()}
    return [[*_verbs(mention), *throughout.get(_wording(mention), ())] for mention in t.mentions]


def noun_relation(p: PairTable) -> Fact:
    """What class of noun asks, and how the candidate's noun or name stands to it. A name asks as its noun would."""
    t, described = p.t, descriptions(p.t.document)
    relation, asking = np.full(len(p.a), Relation.NO_NOUN), np.full(len(p.a), NounClass.OTHER)
    class_at = [class_of(mention.key) for mention in t.mentions]
    for row in np.flatnonzero(t.family[p.a] == Family.NONE).tolist():
        noun, other = (p.a[row], p.c[row]) if t.form[p.a[row]] == Form.NOUN else (p.c[row], p.a[row])
        asking[row] = class_at[noun]
        relation[row] = _relation(t.mentions[noun], t.mentions[other], class_at[other], described)
    return cross(Fact(asking, len(NounClass)), Fact(relation, len(Relation)))


def modifier_overlap(p: PairTable) -> Fact:
    """How the words that say which sort it is overlap, and how the other adjectives do."""
    rows = np.flatnonzero(p.t.family[p.a] == Family.NONE)
    facts = []
    for find in (sorting_words, _adjectives):
        words = [find(head) for head in p.t.heads]
        overlap = np.zeros(len(p.a), np.int64)
        overlap[rows] = [_overlap(words[a], words[c]) for a, c in zip(p.a[rows], p.c[rows], strict=True)]
        facts.append(Fact(overlap, len(Overlap)))
    return cross(p.same_key, *facts)


def introduction(p: PairTable) -> Fact:
    """For a new name: how the noun before it is introduced, and where."""
    t = p.t
    opens_text = t.sentence[p.c] == 0
    phrase = first_of(t.article[p.c] == Article.INDEFINITE, t.owner[p.c] > 0, t.modifiers[p.c] > 0)
    facts = cross(phrase, p.near, p.is_subject & (t.role[p.a] == Role.SUBJECT), opens_text)
    return Fact(np.where(t.form[p.a] == Form.NAME, facts.values, facts.size), facts.size + 1)


def repetition(p: PairTable) -> Fact:
    """Whether the anaphor's noun has been used before, and whether the candidate is a name or has a possessor."""
    t = p.t
    used = t.previous[p.a] >= 0
    lately = used & (t.sentence[p.a] - t.sentence[t.previous[p.a]] <= p.sentences)
    has_complement = bools(head.child("prep", "relcl", "acl") for head in t.heads)
    return cross(capped(ints(used) + lately, 2), p.same_key, has_complement[p.a], t.owner[p.a] > 0, t.owner[p.c] > 0)


def descriptions(document: ParsedDocument) -> dict[int, set[str]]:
    """Return the nouns that the text gives each bearer of a name."""
    found: dict[int, set[str]] = defaultdict(set)
    for mention in document.mentions:
        if mention.name:
            own = mention.name.titles if mention.personal else mention.name.words
            nouns = {*own, *(word.lemma.lower().rstrip(".") for word in _describing_words(mention))}
            found[mention.alias] |= nouns - _COURTESIES
    return found


def sorting_words(head: Word) -> frozenset[str]:
    """Return the stems of the nouns and proper adjectives that say what sort it is: "Chinese", "appeals"."""
    words = (
        w
        for w in head.children
        if w.dep in ("compound", "nmod") or (w.dep == "amod" and w.text.istitle() and w.i > head.left)
    )
    return frozenset(word.lemma.lower()[:4] for word in words)


def _adjectives(head: Word) -> frozenset[str]:
    return frozenset(word.lower for word in head.children if word.dep in ("amod", "nummod"))


def _overlap(own: frozenset[str], theirs: frozenset[str]) -> Overlap:
    if own and theirs:
        return Overlap.CLASH if own.isdisjoint(theirs) else Overlap.SHARED
    return Overlap.MORE if own else Overlap.FEWER if theirs else Overlap.NEITHER


def _describing_words(name: Mention) -> Iterator[Word]:
    head = name.head
    words = [c for c in head.children if c.dep == "appos" or (c.dep in ("compound", "nmod") and c.i < name.first.i)]
    if head.dep == "appos":
        words.append(head.head)
    elif head.dep == "nsubj" and head.head.lemma in ("be", "become"):
        words += [child for child in head.head.children if child.dep == "attr"]
    for word in words:
        yield from (each for each in (word, word.child("conj")) if each and each.pos in ("NOUN", "PROPN"))


def _relation(noun: Mention, other: Mention, others_class: NounClass, described: dict[int, set[str]]) -> Relation:
    if other.form == "NOUN":
        if noun.key == other.key:
            return Relation.SAME
        if _are_related(noun.key, other.key):
            return Relation.RELATED
        return Relation.VAGUER if others_class in _VAGUE else Relation.UNRELATED
    if other.name is None:
        return Relation.NO_NOUN
    nouns = described[other.alias]
    if any(word == noun.key or _are_related(word, noun.key) for word in nouns):
        return Relation.DESCRIBED_SO
    if other.personal:
        has_role = any(class_of(word) == NounClass.ROLE for word in nouns.difference(other.name.titles))
        return Relation.DESCRIBED_OTHERWISE if has_role else Relation.PERSON
    is_place = other.kinds.likeliest == "place"
    return Relation.PLACE if is_place else Relation.OTHER_NAME


def _are_related(first: str, second: str) -> bool:
    return is_kind_of(first, second) or is_kind_of(second, first)


def _noun_classes(mention: Mention) -> Iterator[str]:
    yield f"class={class_of(mention.key).name}/{mention.plural}"
    yield from (f"is_a={name}" for name in classes_of(mention.key))
    yield from (f"adjective={word}" for word in sorted(_adjectives(mention.head)))
    if sorting_words(mention.head):
        yield "sort="  # Older resolvers have a weight for it.


def _bearer_classes(nouns: set[str]) -> Iterator[str]:
    yield from sorted({f"described={class_of(noun).name}" for noun in nouns})
    yield from sorted({f"described_as={name}" for noun in nouns for name in classes_of(noun)[-3:]})


def _wording(mention: Mention) -> object:
    return (
        mention.alias if mention.name else (mention.form, NEUTRAL_NOUNS.get(mention.key, mention.key), mention.plural)
    )


def _verbs(mention: Mention) -> Iterator[str]:
    for clause in mention.acts[:2]:
        if verb := verb_of(clause.verb.lemma):
            yield from (f"does={verb.category}", f"doer={verb.subject}/{bool(clause.themes)}")
    for clause in mention.undergoes[:1]:
        if verb := verb_of(clause.verb.lemma):
            yield from (f"undergoes={verb.category}", f"undergoer={verb.object}")


def _conduct(mentions: list[Mention]) -> list[str]:
    """Describe how all the uses of one noun or name behave."""
    verbs = [clause.verb.lemma for mention in mentions for clause in mention.acts]
    subjects = [verb.subject for lemma in verbs if (verb := verb_of(lemma))]
    prepositions = Counter(m.head.head.lower for m in mentions if m.head.dep == "pobj")
    form = mentions[0].form
    return [
        f"uses={form}/{_COUNTS[min(len(mentions), len(_COUNTS) - 1)]}",
        f"ever_speaks={form}/{not SPEECH_VERBS.isdisjoint(verbs)}",
        f"as_doer={form}/{round(fmean(subjects)) if subjects else ''}/{len(subjects) > 1}",
        f"as_place={form}/{any(word in prepositions for word in ('in', 'into', 'near', 'across'))}",
    ]
