"""Count, over a whole book, how each wording for a person stands to each named person."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.dialogue.turns import find_turns
from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names import evidence
from spacy_power.entities.names.parsing import standard_title
from spacy_power.entities.words import STYLES
from spacy_power.reader.genders import given_names

FEWEST_USES = 4
# No more are compared, so that time stays linear.
_MOST_WORDINGS, _MOST_PEOPLE = 400, 50
_PASSAGE = 250  # words
_RELATIONS = ("sentence", "restated", "meets", "answers", "names", "converses", "alternates", "succeeds")


class Sightings(NamedTuple):
    """What a text shows of its wordings and its people. A person is known by their wordings other than the one in hand.

    Attributes:
        wordings: The mentions of each name, and of each description such as "the doctor" or "my aunt".
        people: The `alias` of each person.
        features: For each name of a feature, (n_wordings, n_people).
        possible: Whether a wording could be a person's at all.
    """

    wordings: list[list[Mention]]
    people: list[int]
    features: dict[str, np.ndarray]
    possible: np.ndarray


def sight(document: ParsedDocument, tags: list[Tag]) -> Sightings:
    """Describe each pair of a wording and a person."""
    wordings = _wordings(document)
    people = [
        alias for alias, _ in Counter(m.alias for own in wordings for m in own if m.name).most_common(_MOST_PEOPLE)
    ]
    bears = np.array([[own[0].alias == alias for alias in people] for own in wordings], float)
    number = {mention: n for n, own in enumerate(wordings) for mention in own}

    def of_people(values: np.ndarray) -> np.ndarray:
        """Add up the wordings' values for each person, less those of the wording in hand."""
        return values @ bears - bears * values[:, None]

    sizes = np.array([len(own) for own in wordings], float)
    present = np.zeros((len(wordings), len(document.tree.words) // _PASSAGE + 1))
    present[list(number.values()), [mention.head.i // _PASSAGE for mention in number]] = 1
    sighted, own_passages = bears.T @ present, present.sum(1, keepdims=True)
    together = np.where(bears, present @ (sighted > 1).T, present @ (sighted > 0).T)
    features = {
        "together": np.log((together + 0.5) / (own_passages + 1)),
        "their_passages": np.log((together + 0.5) / ((sighted > 0).sum(1) + 1)),
        "together_most": together / (together.max(1, keepdims=True) + 1),
    }
    counts = {name: np.zeros((len(wordings),) * 2) for name in _RELATIONS}
    for name, first, second in _relations(document, tags, sorted(number, key=lambda mention: mention.i)):
        if first in number and second in number and number[first] != number[second]:
            counts[name][number[first], number[second]] += 1
    for name, table in counts.items():
        found = (table + table.T) @ bears
        features[name] = np.log1p(found)
        features[f"{name}_rate"] = np.sqrt(found / (together + 2))
        features[f"{name}_share"] = found / (found.sum(1, keepdims=True) + 1)
    spoken = np.array([sum(m.head.quote >= 0 for m in own) for own in wordings], float)
    theirs = of_people(sizes)
    features["speech_differs"] = abs((spoken / sizes)[:, None] - of_people(spoken) / theirs.clip(1))
    is_noun = np.array([not own[0].name for own in wordings])[:, None]
    of_wording = {
        "size": np.log(sizes),
        "spoken": spoken / sizes,
        "alone": (theirs * bears).sum(1) == 0,
        "any": sizes > 0,
    }
    features |= {name: np.broadcast_to(each[:, None], bears.shape) for name, each in of_wording.items()}
    features |= {f"noun_{name}": is_noun * features[name] for name in ("any", "together", "sentence_rate", "size")}
    signs = np.array([{"f": 1, "m": -1}.get(_gender(document, own), 0) for own in wordings])
    features["genders_agree"] = agree = signs[:, None] * np.sign(of_people(signs * sizes))
    features |= _spelling(wordings, bears)
    features |= {f"alone_{name}": features["alone"] * features[name] for name in ("size", "same_surname")}
    # Titles keep people apart: Mr. Reed is not Sir Walter, nor Mrs. Reed Miss Reed.
    possible = (theirs >= FEWEST_USES) & (agree >= 0) & ~features.pop("other_style")
    return Sightings(wordings, people, features, possible)


def _wordings(document: ParsedDocument) -> list[list[Mention]]:
    found: dict[object, list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        opener = mention.first.lower
        if mention.personal:
            found[mention.name, mention.alias].append(mention)
        elif (
            mention.form == "NOUN" and mention.alias < 0 and not mention.plural and mention.kinds.likeliest == "person"
        ):
            is_standing = opener == "the" or (opener == "my" and mention.head.quote < 0)
            if is_standing and not mention.head.child("prep", "relcl") and mention.head.dep != "attr":
                found[document.text_of(mention).lower(), -1].append(mention)
    common = (own for own in found.values() if len(own) >= FEWEST_USES or own[0].name)
    return sorted(common, key=len, reverse=True)[:_MOST_WORDINGS]


def _gender(document: ParsedDocument, mentions: list[Mention]) -> str:
    first = mentions[0]
    stated = (first.name.gender if first.name else first.gender) or ""
    return stated or evidence.firm_gender(evidence.pronoun_votes(document, mentions)) or first.gender or first.hint


def _relations(
    document: ParsedDocument, tags: list[Tag], mentions: list[Mention]
) -> Iterator[tuple[str, Mention | None, Mention | None]]:
    for at, mention in enumerate(mentions):
        for earlier in mentions[max(at - 4, 0) : at]:
            if earlier.head.sentence == mention.head.sentence and (weight := evidence.meeting(earlier, mention)):
                yield "meets" if weight > 1 else "sentence", earlier, mention
    yield from (("restated", *pair) for pair in document.surely_same(1.0))
    subjects = (m for m in mentions if m.head.quote < 0 and m.head.dep in ("nsubj", "nsubjpass"))
    for first, second in pairwise(subjects):
        if first.head.paragraph == second.head.paragraph and first.head.sentence != second.head.sentence:
            yield "succeeds", first, second
    words = document.tree.words
    for level in find_turns(document, tags, Clusters(document.mentions)).values():
        turns = [turn for turn in level if turn.spoken]
        for at, turn in enumerate(turns):
            speaker = turn.tag.speaker
            quoted = (document.at.get(w) for part in turn.parts for w in words[part.first : part.last + 1])
            yield from (("names", speaker, named) for named in set(quoted))
            for step, other in enumerate(turns[at + 1 : at + 3], 1):
                if 0 < words[other.first].paragraph - words[turn.last].paragraph <= step:
                    yield "converses" if step == 1 else "alternates", speaker, other.tag.speaker
                    for one, two in ((turn, other), (other, turn)) if step == 1 else ():
                        yield from (
                            ("answers", called, two.tag.speaker) for tag in one.tags for called in tag.vocatives
                        )


def _spelling(wordings: list[list[Mention]], bears: np.ndarray) -> dict[str, np.ndarray]:
    """Compare each wording's titles, given name and surname with those of each person's other wordings."""
    names = [own[0].name for own in wordings]
    surnames = {name.core[-1] for name in names if name and (name.core[1:] or {"mr", "mrs"} & name.standard_titles)}
    parts: dict[str, list[set[str]]] = defaultdict(list)
    for own, name in zip(wordings, names, strict=True):
        core, titles = (name.core, name.standard_titles) if name else ((), {standard_title(own[0].key)})
        is_given = len(core) == 1 and core[0] not in surnames and (not titles or core[0] in given_names())
        given = set(core if is_given else core[:-1][:1])
        parts["given"].append(given)
        parts["initials"].append({word[:3] for word in given})
        parts["surname"].append(set(core[-1:]) - given)
        parts["title"].append(set(titles) - STYLES)
        parts["style"].append(set(titles) & STYLES)
    features: dict[str, np.ndarray] = {}
    others = 1 - np.eye(len(wordings))
    for part, sets in parts.items():
        has = np.array([bool(each) for each in sets])
        same = (np.array([[not a.isdisjoint(b) for b in sets] for a in sets]) * others) @ bears > 0
        they_have = (has * others) @ bears > 0
        features |= {f"same_{part}": same, f"other_{part}": has[:, None] & they_have & ~same}
        features[f"lacks_{part}"] = has[:, None] & ~they_have
    return features
