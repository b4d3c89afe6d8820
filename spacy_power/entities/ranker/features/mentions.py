"""Describe a mention to the network, as a list of feature names.

No feature tells women from men: "she" and "he" look alike, and so do "sister" and "brother". Gender enters only
as agreement between two mentions (see pairs.py), so the network has no way to learn a stereotype.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features.table import MOSTLY, MentionTable
from spacy_power.entities.tables import nouns
from spacy_power.frames.titles import FEMININE_TITLES, MASCULINE_TITLES
from spacy_power.frames.word import Kinds, Word
from spacy_power.frames.words import PRONOUNS, REFLEXIVES, SPEECH_VERBS
from spacy_power.reader.genders import NEUTRAL_NOUNS, given_names

_NEUTRAL = {
    **dict.fromkeys(FEMININE_TITLES | MASCULINE_TITLES, "mx"),
    **NEUTRAL_NOUNS,
    **{masculine: masculine for masculine in NEUTRAL_NOUNS.values()},
    **{form: "s/he" if family in ("she", "he") else family for form, family in PRONOUNS.items()},
}
_LABELS = dict(zip(Kinds._fields, ("PRODUCT", "GPE", "PERSON", "NORP", "ORG", "PERSON"), strict=True))
_COUNTS = (0, 1, 2, 3, 3, 4, 4, 4, 5)


def plurals_and_possible_people(document: ParsedDocument) -> list[Mention]:
    """Leave out the singular nouns that only ever mean things."""
    return [mention for mention in document.mentions if mention.plural or mention.may_be_someone]


def wording(t: MentionTable) -> list[list[str]]:
    """Its form, its words and what the tables say of them."""
    return [_wording(mention) for mention in t.mentions]


def position(t: MentionTable) -> list[list[str]]:
    """Its place in the parse, and the words around it."""
    return [_position(t.document, mention) for mention in t.mentions]


def bearer(t: MentionTable) -> list[list[str]]:
    """For a name: its bearer's commonest entity label, how often the bearer is named, and how often as an agent."""
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    acting: Counter[int] = Counter()
    for mention in t.document.mentions:
        if mention.name:
            labels[mention.alias][label_of(mention)] += 1
            acting[mention.alias] += bool(mention.acts)
    of_bearer = {
        alias: [
            f"label={counts.most_common(1)[0][0]}",
            f"named={_COUNTS[min(counts.total(), 8)]}",
            f"acting={round(3 * acting[alias] / counts.total())}",
        ]
        for alias, counts in labels.items()
    }
    return [of_bearer.get(mention.alias, []) for mention in t.mentions]


def label_of(mention: Mention) -> str:
    """Return a name's kind as spaCy labels entities."""
    return _LABELS[mention.kinds.likeliest] if mention.name else ""


def _plain(word: Word) -> str:
    return "NAME" if word.pos == "PROPN" else _NEUTRAL.get(word.lower) or _NEUTRAL.get(word.lemma, word.lemma)


def _wording(mention: Mention) -> list[str]:
    head, noun, form = mention.head, mention.noun, mention.form
    if form == "PRONOUN":
        return [f"pronoun={_NEUTRAL.get(head.lower, mention.key)}", f"reflexive={head.lower in REFLEXIVES}"]
    if form == "JOINED":
        people = sum(m.personal or m.noun.person >= MOSTLY or m.form == "PRONOUN" for m in mention.members)
        speaker = any(m.key in ("I", "you") for m in mention.members)
        return [f"joined={len(mention.members)}", f"people={round(2 * people / len(mention.members))}/{speaker}"]
    features = [f"{form}/{mention.plural}", f"ent={form}/{label_of(mention)}"]
    if mention.name:
        name = mention.name
        features += [
            f"personal={mention.personal}/{min(len(name.words), 4)}",
            f"titled={bool(name.titles)}",
            f"given={name.words[0] in given_names()}/{len(name.words) > 1}",
            f"capitals={head.text.isupper()}",
            f"known={mention.known_as}",
        ]
        if mention.personal:
            return features
        features += [f"part={word}" for word in name.words[:-1]]
        features.append(f"institution={any(nouns().get(word, noun).group >= MOSTLY for word in name.words)}")
    features += [
        f"word={_NEUTRAL.get(mention.key, mention.key)}",
        f"category={form}/{noun.category}",
        f"person={form}/{noun.person}",
        f"group={form}/{noun.group}",
        f"gendered={bool(mention.gender)}",
    ]
    if noun.category == "unknown":
        features.append(f"ending={mention.key[-3:]}")
    return features


def _position(document: ParsedDocument, mention: Mention) -> list[str]:
    head = mention.head
    parent = head.head
    before = document.tree.words[mention.first.i - 1] if mention.first.i else None
    opens = before is None or before.sentence != head.sentence
    features = [
        f"dep={head.dep}",
        f"in={head.dep}/{parent.dep}",
        f"above={parent.dep}/{parent.head.dep}",
        f"parent={head.dep}/{_plain(parent)}",
        f"quoted={head.quote >= 0}",
        "opens" if before is None or opens else f"before={before.tag if before.pos != 'PRON' else 'PRP'}",
        f"roles={min(len(mention.acts), 2)}/{min(len(mention.undergoes), 1)}",
    ]
    if mention.acts and mention.acts[0].verb.lemma in SPEECH_VERBS:
        features.append("speaks")
    if head.dep == "poss":
        owned = document.at.get(parent)
        features.append(f"owns={owned.noun.category if owned else ''}")
    for child in head.children:
        if child.dep in ("det", "prep", "poss"):
            features.append(f"{child.dep}={_plain(child) if child.pos != 'NOUN' else ''}")
        elif child.dep == "relcl":
            features.append(
                f"relative={child.children[0].lower if child.children and child.children[0].tag[:1] == 'W' else ''}"
            )
        elif child.dep != "punct":
            features.append(f"child={child.dep}")
    if mention.form == "PRONOUN":
        features += [
            f"beside={child.dep}/{child.lower if child.dep in ('mark', 'cc') else ''}"
            for child in parent.children[:6]
            if child is not head and child.dep != "punct"
        ]
    return features
