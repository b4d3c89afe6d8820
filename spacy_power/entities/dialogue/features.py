"""Describe each turn of a dialogue, and each person who may speak or hear it, as named numbers.

Gender enters only as agreement: whether a candidate fits a pronoun or a form of address.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.candidates import N_STRANGERS, NOBODY, Ints, Occurrences, choose_candidates
from spacy_power.entities.dialogue.cues import CUES, find_cues, is_actor, split_narration
from spacy_power.entities.dialogue.turn_features import Columns, describe_turns, shifted
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.dialogue.wording import wording_fit
from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument

# A feature that is added, dropped or given a new meaning needs a new number here, and a model trained anew.
FEATURE_SET = 1

_TAGGED = ("tagged_by_name", "tagged_as_i", "tagged_by_pronoun", "tagged_by_noun")
_NEIGHBOURS = (-1, 1)
_FAR_NEIGHBOURS = (-4, -3, -2, 2, 3, 4)
_TURN_WINDOWS = (6, 20, 100)
_MENTION_WINDOWS = (5, 20, 100)
_SIGNS = {"f": 1, "m": -1, "": 0}


@dataclass(frozen=True)
class Dialogue:
    """Turns that follow one another, as the model sees them.

    Attributes:
        turns: The turns.
        people: A mention of each person.
        clusters: The cluster of each.
        candidates: For each turn, positions in `people`, after two strangers and before any padding.
        of_turns: Features with a value for each turn.
        of_candidates: Features with a value for each turn and candidate.
    """

    turns: list[Turn]
    people: list[Mention]
    clusters: list[Cluster]
    candidates: Ints
    of_turns: Columns
    of_candidates: Columns


def describe_dialogue(
    document: ParsedDocument,
    turns: list[Turn],
    narration: list[Mention],
    clusters: Clusters,
    persons: Container[Mention],
) -> Dialogue:
    """Describe turns, given the mentions of the narration round them and the mentions of single persons."""
    speakers = {clusters[turn.tag.speaker] for turn in turns if turn.tag.speaker}
    narrated = [m for m in narration if clusters[m] in speakers or _may_talk(m, clusters[m], persons)]
    places = split_narration(document, turns, narrated)
    present = {clusters[mention] for mention in narrated}
    cues = [
        (number, cue, mention)
        for number, turn in enumerate(turns)
        for cue, mention in find_cues(document, turn, places[number])
        if clusters[mention] in present or cue in _TAGGED or (mention.name and mention in persons)
    ]
    # A pronoun may yet be taken out of its cluster, so a name or a noun stands for it if there is one.
    seen = sorted([*narrated, *(mention for _, _, mention in cues)], key=lambda m: m.family not in ("she", "he"))
    people = {clusters[mention]: mention for mention in seen}
    numbers = {cluster: number for number, cluster in enumerate(people)}
    cued: dict[str, list[tuple[int, int]]] = {cue: [] for cue in CUES}
    for number, cue, mention in cues:
        cued[cue].append((numbers[clusters[mention]], number))
    cued["tagged"] = [pair for cue in _TAGGED for pair in cued[cue]]
    in_order = [numbers[clusters[mention]] for mention in narrated]
    at_turn = np.searchsorted([mention.head.i for mention in narrated], [turn.first for turn in turns])
    candidates = choose_candidates(cued, in_order, at_turn.tolist())
    of_turns = describe_turns(document, turns, places, clusters)
    tagged = np.array([numbers[clusters[turn.tag.speaker]] if turn.tag.speaker else NOBODY for turn in turns])
    features = (
        *_cue_features(cued, candidates, of_turns["opens_conversation"]),
        *_narration_features(narrated, in_order, at_turn, candidates),
        *_person_features(list(people), cued["tagged"], candidates),
        *_agreement_features(turns, places, list(people), candidates),
        *_address_features(turns, list(people), candidates),
        *wording_fit(document, turns, tagged, candidates),
    )
    of_candidates = {name: values.astype(np.float32) for name, values in features}
    return Dialogue(turns, list(people.values()), list(people), candidates, of_turns, of_candidates)


def _may_talk(mention: Mention, cluster: Cluster, persons: Container[Mention]) -> bool:
    in_passing = len(cluster.mentions) == 1 and not mention.name and not mention.acts and not mention.undergoes
    return mention in persons and not in_passing and mention.family != "you"


def _cue_features(
    cued: dict[str, list[tuple[int, int]]], candidates: Ints, opens: NDArray
) -> Iterator[tuple[str, NDArray]]:
    turn = np.arange(len(candidates))[:, None]
    found = {cue: Occurrences(pairs, len(candidates)) for cue, pairs in cued.items()}
    for cue in CUES:
        for offset in (0, *_NEIGHBOURS):
            yield f"{cue}[{offset}]", found[cue].count(candidates, turn + offset, turn + offset + 1) > 0
    conversation = np.cumsum(opens)
    start, end = (np.searchsorted(conversation, conversation, side)[:, None] for side in ("left", "right"))
    for cue in ("tagged", "called", "spoken_of"):
        for offset in _FAR_NEIGHBOURS:
            yield f"{cue}[{offset}]", found[cue].count(candidates, turn + offset, turn + offset + 1) > 0
        for window in _TURN_WINDOWS:
            yield f"{cue}_in_last_{window}", np.log1p(found[cue].count(candidates, turn - window, turn))
            yield f"{cue}_in_next_{window}", np.log1p(found[cue].count(candidates, turn + 1, turn + 1 + window))
        yield f"{cue}_earlier_in_conversation", np.log1p(found[cue].count(candidates, start, turn))
        yield f"{cue}_later_in_conversation", np.log1p(found[cue].count(candidates, turn + 1, end))
    yield from _recency("tagged_before", found["tagged"].since_last(candidates, turn))
    yield from _recency("tagged_after", found["tagged"].until_next(candidates, turn + 1))


def _narration_features(
    narrated: list[Mention], in_order: list[int], at_turn: Ints, candidates: Ints
) -> Iterator[tuple[str, NDArray]]:
    """Distances are counted in narrated mentions, so that a long exchange forgets nobody."""
    here = at_turn[:, None]
    pairs = list(zip(in_order, range(len(in_order)), strict=True))
    sorts = {
        "mentioned": pairs,
        "acting": [pair for pair in pairs if is_actor(narrated[pair[1]])],
        "named": [pair for pair in pairs if narrated[pair[1]].family not in ("she", "he")],
    }
    for sort, chosen in sorts.items():
        found = Occurrences(chosen, len(narrated))
        yield from _recency(f"{sort}_before", found.since_last(candidates, here))
        yield from _recency(f"{sort}_after", found.until_next(candidates, here))
        for window in _MENTION_WINDOWS:
            yield f"{sort}_in_last_{window}", np.log1p(found.count(candidates, here - window, here))
            yield f"{sort}_in_next_{window}", np.log1p(found.count(candidates, here, here + window))


def _recency(name: str, distances: NDArray) -> Iterator[tuple[str, NDArray]]:
    rank = (distances[:, None, :] < distances[:, :, None]).sum(axis=2)
    yield f"{name}_nearness", distances**-0.5
    yield f"{name}_nearest", (rank == 0) & np.isfinite(distances)
    yield f"{name}_second_nearest", (rank == 1) & np.isfinite(distances)


def _of_each(values: list, candidates: Ints) -> NDArray:
    """Look up each candidate's value. Strangers and padding have negative numbers, and get 0."""
    return np.array([*values, *[0] * (N_STRANGERS + 1)])[candidates]


def _person_features(
    people: list[Cluster], tagged: list[tuple[int, int]], candidates: Ints
) -> Iterator[tuple[str, NDArray]]:
    forms = [Counter(m.family or m.form for m in cluster.mentions) for cluster in people]
    n_tags = Counter(person for person, _ in tagged)
    yield "stranger", candidates < NOBODY
    yield "first_stranger", candidates == candidates[:, :1]
    yield "narrator", _of_each([count["I"] > 0 for count in forms], candidates)
    yield "has_name", _of_each([bool(cluster.aliases) for cluster in people], candidates)
    yield "has_personal_name", _of_each([cluster.personal for cluster in people], candidates)
    yield "only_pronouns", _of_each([not count["NAME"] + count["NOUN"] + count["I"] for count in forms], candidates)
    yield "has_pronouns", _of_each([cluster.she + cluster.he > 0 for cluster in people], candidates)
    yield "mentions", np.log1p(_of_each([min(len(cluster.mentions), 50) for cluster in people], candidates))
    yield "tags", np.log1p(_of_each([min(n_tags[person], 10) for person in range(len(people))], candidates))
    yield "share_of_tags", _of_each([n_tags[p] / (len(tagged) + 1) for p in range(len(people))], candidates) ** 0.5


def _sign(cluster: Cluster) -> float:
    """From -1 to 1 by the pronouns, titles and given names of a cluster. Only products of two signs are used."""
    if cluster.gender:
        return _SIGNS[cluster.gender]
    hint = next((_SIGNS[mention.hint] for mention in cluster.mentions if mention.hint), 0)
    return (cluster.she - cluster.he + hint) / (cluster.she + cluster.he + abs(hint) + 0.5)


def _agreement_features(
    turns: list[Turn], places: list[dict[str, list[Mention]]], people: list[Cluster], candidates: Ints
) -> Iterator[tuple[str, NDArray]]:
    signs = _of_each([_sign(cluster) for cluster in people], candidates)
    sources = {
        "tag": [[turn.tag.speaker] if turn.tag.speaker else [] for turn in turns],
        "told": [[tag.told for tag in turn.tags if tag.told] for turn in turns],
        "address": [[mention for tag in turn.tags for mention in tag.vocatives] for turn in turns],
        "actor": [[*filter(is_actor, [*reversed(place["lead"]), *place["rest"]])] for place in places],
    }
    for source, mentions in sources.items():
        wanted = np.array([_SIGNS[found[0].gender] if found else 0 for found in mentions])
        for offset in (0, *_NEIGHBOURS):
            agreement = shifted(wanted, offset)[:, None] * signs
            yield f"agrees_with_{source}[{offset}]", agreement.clip(0, None)
            yield f"clashes_with_{source}[{offset}]", (-agreement).clip(0, None)


def _address_features(turns: list[Turn], people: list[Cluster], candidates: Ints) -> Iterator[tuple[str, NDArray]]:
    """Whether a form of address shares a word with a candidate's names or nouns: "Aunt" and "Aunt March"."""
    words = [{word for m in cluster.mentions if not m.family for word in _words_of(m)} for cluster in people]
    used = [{word for tag in turn.tags for m in tag.vocatives for word in _words_of(m)} for turn in turns]
    for offset in (0, *_NEIGHBOURS):
        shares = np.zeros(candidates.shape)
        for turn in range(max(0, -offset), min(len(turns), len(turns) - offset)):
            if called := used[turn + offset]:
                shares[turn] = [person >= 0 and not called.isdisjoint(words[person]) for person in candidates[turn]]
        yield f"shares_word_with_address[{offset}]", shares


def _words_of(mention: Mention) -> tuple[str, ...]:
    return mention.name.words if mention.name else (mention.key,)
