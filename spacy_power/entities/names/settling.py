"""Revise who is who in a long text, by one learned score for "this wording is that person"."""

from __future__ import annotations

from collections import Counter

import numpy as np
from scipy.special import softmax

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.sightings import FEWEST_USES, Sightings, sight
from spacy_power.entities.words import STYLES
from spacy_power.network.weights import Weights

# The model learnt from novels. A shorter text shows too little.
SHORTEST_BOOK = 5000  # words
_SURE = 0.65


def chances(sightings: Sightings, weights: Weights) -> np.ndarray:
    """Return the probability that each wording is each person's. What is left over is that of nobody else."""
    names = weights.description["features"]
    scores = np.stack([sightings.features[name] for name in names], axis=2) @ weights.arrays()["weights"]
    return softmax(np.pad(np.where(sightings.possible, scores, -np.inf), ((0, 0), (0, 1))), axis=1)[:, :-1]


def settle_people(document: ParsedDocument, tags: list[Tag], weights: Weights) -> None:
    """Change the `alias` of the wordings that are surely someone else's than their spelling suggests."""
    if len(document.tree.words) >= SHORTEST_BOOK and any(mention.personal for mention in document.mentions):
        found = sight(document, tags)
        move(document, found, chances(found, weights))


def move(document: ParsedDocument, found: Sightings, likely: np.ndarray) -> None:
    """Give a description or a shared surname to a person, or join all the names of two people. A cast is obeyed."""
    sizes = Counter(mention.alias for mention in document.mentions if mention.personal)
    moved: dict[Mention, int] = {}
    joined: dict[int, int] = {}
    styles: dict[int, frozenset[str]] = {}
    for row in np.argsort(-likely.max(1), kind="stable").tolist():
        own, best = found.wordings[row], int(likely[row].argmax())
        old, new = own[0].alias, found.people[best]
        if likely[row, best] < _SURE or len(own) < FEWEST_USES or old == new or 0 <= old < len(document.cast):
            continue
        # Of Miss Reed and Lady Reed, only the likelier can be Maria.
        style = STYLES & own[0].name.standard_titles if own[0].name else None
        if style and styles.setdefault(new, style) != style:
            continue
        if own[0].name and 2 * len(own) > sizes[old]:
            if new not in joined and old not in joined.values():
                joined.setdefault(old, new)
        elif not own[0].name or (len(own[0].name.core) == 1 and found.features["same_surname"][row, best]):
            moved |= dict.fromkeys(own, new)
    named = {mention.alias: mention for mention in document.mentions if mention.personal}
    for mention in document.mentions:
        alias = moved.get(mention, mention.alias)
        if (alias := joined.get(alias, alias)) != mention.alias:
            like = named[alias]
            mention.alias, mention.gender, mention.hint = alias, mention.gender or like.gender, like.hint
