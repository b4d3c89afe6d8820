"""Describe each turn by itself: its words, its tag and what parts it from the last turn."""

from __future__ import annotations

from itertools import pairwise
from math import log1p

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.cues import is_actor
from spacy_power.entities.dialogue.speech_tags import ending
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.words import SPEECH_VERBS
from spacy_power.frames.words import words as word_set

Columns = dict[str, NDArray[np.float32]]

# More narration than this between two turns, in words, ends a conversation.
_PAUSE = 100
_SHORT_PAUSE = 25
_ANSWERING = word_set("answer reply rejoin retort return respond agree assent admit echo protest object")
_CONTINUING = word_set("add continue resume pursue proceed go repeat persist conclude begin")
_THINKING = word_set("think muse reflect wonder write read")
_ASSENT = word_set("yes no oh ah why well nay aye certainly indeed not never nothing very sure all of")
_LINKS = word_set("and but or so then now besides")
_SILENCE = word_set("silence silent pause paused nothing answer reply nodded again")


def shifted(values: NDArray, offset: int) -> NDArray:
    """Give each turn the value of the turn that is `offset` later, or 0 where there is none."""
    return np.pad(values, abs(offset))[abs(offset) + offset :][: len(values)]


def describe_turns(
    document: ParsedDocument, turns: list[Turn], places: list[dict[str, list[Mention]]], clusters: Clusters
) -> Columns:
    """Return the features of each turn and of its neighbours, and the habits of the whole text."""
    rows = [
        _speech(document, turn) | _tag(turn) | _pause(document, previous, turn) | _narration(place)
        for previous, turn, place in zip([None, *turns], turns, places, strict=False)
    ]
    own = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    neighbours = {f"{name}[{offset}]": shifted(values, offset) for offset in (-1, 1) for name, values in own.items()}
    # In a news report one speaker is quoted again and again, and hardly anyone is asked anything.
    speakers = [turn.tag.speaker and clusters[turn.tag.speaker] for turn in turns]
    tagged_pairs = [(a is b, i) for i, (a, b) in enumerate(pairwise(speakers), start=1) if a and b]
    repeats = [same for same, i in tagged_pairs if not own["shares_paragraph"][i]]
    mixes = sum(not same for same, i in tagged_pairs if own["shares_paragraph"][i])
    conversing = np.maximum.reduce([own["says_you"], own["asks"], own["exclaims"], own["calls_someone"]])
    habits = {
        "text_repeats_speakers": (sum(repeats) + 1) / (len(repeats) + 4),
        "text_converses": conversing.mean(),
        "text_mixes_speakers_in_paragraphs": mixes / (len(tagged_pairs) + 1),
    }
    return own | neighbours | {name: np.full(len(turns), value, np.float32) for name, value in habits.items()}


def _speech(document: ParsedDocument, turn: Turn) -> dict[str, float]:
    words = document.tree.words
    said = {word.lower for part in turn.parts for word in words[part.first : part.last + 1]}
    opener = words[min(turn.first + 1, turn.last)]
    last = ending(document, turn.parts[-1])
    return {
        "length": log1p(turn.last - turn.first) / 4,
        "says_i": not said.isdisjoint(("i", "me", "my")),
        "says_you": not said.isdisjoint(("you", "your", "thou", "thee")),
        "asks": "?" in said,
        "exclaims": "!" in said,
        "ends_in_question": last == "?",
        "breaks_off": last not in ".?!,",
        "left_open": not turn.parts[-1].closed,
        "starts_in_lower_case": opener.text.islower(),
        "starts_as_answer": opener.lower in _ASSENT,
        "starts_with_link": opener.lower in _LINKS,
        "calls_someone": any(tag.vocatives for tag in turn.tags),
    }


def _tag(turn: Turn) -> dict[str, float]:
    speaker, verb = turn.tag.speaker, turn.tag.verb
    lemma = verb.lemma if verb else ""
    return {
        "has_tag": speaker is not None,
        "tag_is_pronoun": speaker is not None and speaker.family in ("she", "he"),
        "tag_is_noun": speaker is not None and speaker.form == "NOUN",
        "tag_is_plural": speaker is not None and speaker.plural,
        "tag_comes_first": speaker is not None and speaker.head.i < turn.first,
        "tag_has_speech_verb": lemma in SPEECH_VERBS,
        "tag_answers": lemma in _ANSWERING,
        "tag_continues": lemma in _CONTINUING,
        "tag_thinks": lemma in _THINKING or any(tag.told and tag.told.head.lower.endswith("self") for tag in turn.tags),
    }


def _pause(document: ParsedDocument, previous: Turn | None, turn: Turn) -> dict[str, float]:
    words = document.tree.words
    first = words[turn.first]
    last = words[previous.last] if previous else words[0]
    length = first.i - last.i - 1 if previous else _PAUSE
    just_before = words[max(last.i, first.i - _SHORT_PAUSE) : first.i]
    return {
        "pause": log1p(length) / 4,
        "opens_conversation": length >= _PAUSE,
        "opens_paragraph": first.i == 0 or words[first.i - 1].paragraph != first.paragraph,
        "shares_paragraph": previous is not None and last.paragraph == first.paragraph,
        "follows_narrated_paragraph": first.paragraph - last.paragraph > 1,
        "follows_silence": any(word.lower in _SILENCE for word in just_before),
        "follows_colon": document.tree.lower_at(first.i - 1) == ":",
    }


def _narration(places: dict[str, list[Mention]]) -> dict[str, float]:
    return {f"{place}_has_actor": any(map(is_actor, mentions)) for place, mentions in places.items()}
