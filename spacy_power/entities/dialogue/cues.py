"""What each turn and the narration round it say of particular people."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from spacy_power.entities.dialogue.address import names_the_speaker
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.words import SPEECH_VERBS

# "Lead" is the narration before a turn in its own paragraph, "rest" that paragraph's other narration, and "gap" the
# paragraphs between the last turn and this one.
PLACES = ("lead", "rest", "gap")
_PARTS = ("first_actor", "last_actor", "actor", "named_actor", "talker", "owner_of_actor", "object", "mention")
CUES = (
    *("tagged_by_name", "tagged_as_i", "tagged_by_pronoun", "tagged_by_noun", "told"),
    *("called", "called_alone", "spoken_of", "introduced"),
    *(f"{place}_{part}" for place in PLACES for part in _PARTS),
)
# Of a long gap, only so many mentions at its end count, besides its first actor.
_GAP_MENTIONS = 12
_SUBJECTS = ("nsubj", "nsubjpass")


def is_actor(mention: Mention) -> bool:
    """Whether a mention is the subject of a main clause."""
    return mention.head.dep in _SUBJECTS and mention.head.head.dep in ("ROOT", "conj", "ccomp")


def quoted_mentions(document: ParsedDocument, turn: Turn) -> list[Mention]:
    """Return the mentions in a turn's quotations, leaving its tales aside."""
    quotes = (document.tree.quotes[number] for number in turn.quotes)
    words = (word for quote in quotes for word in document.tree.words[quote.first : quote.last + 1])
    return [mention for word in words if (mention := document.at.get(word)) and mention.head is word]


def split_narration(
    document: ParsedDocument, turns: list[Turn], narrated: list[Mention]
) -> list[dict[str, list[Mention]]]:
    """Give each narrated mention, but for the speakers in tags, to a place beside one turn."""
    words = document.tree.words
    starts = [turn.first for turn in turns]
    tagged = {tag.speaker for turn in turns for tag in turn.tags}
    places: list[dict[str, list[Mention]]] = [{place: [] for place in PLACES} for _ in turns]
    for mention in (mention for mention in narrated if mention not in tagged):
        following, paragraph = bisect_left(starts, mention.head.i), mention.head.paragraph
        leads = following < len(turns) and paragraph == words[starts[following]].paragraph
        if leads:
            places[following]["lead"].append(mention)
        elif following and paragraph <= words[turns[following - 1].last].paragraph:
            places[following - 1]["rest"].append(mention)
        elif following < len(turns):
            places[following]["gap"].append(mention)
    return places


def find_cues(document: ParsedDocument, turn: Turn, places: dict[str, list[Mention]]) -> Iterator[tuple[str, Mention]]:
    """Yield a turn's cues, each with a mention of the person whom it points to."""
    vocatives = {mention for tag in turn.tags for mention in tag.vocatives}
    for tag in turn.tags:
        if tag.speaker:
            yield _tag_cue(tag.speaker), tag.speaker
        if tag.told:
            yield "told", tag.told
    for mention in quoted_mentions(document, turn):
        if mention in vocatives:
            # A name with nothing round it may as well answer a question or echo one.
            alone = turn.last - turn.first <= mention.last.i - mention.first.i + 3
            yield "called_alone" if alone else "called", mention
        elif mention.name:
            yield "introduced" if names_the_speaker(document, mention) else "spoken_of", mention
    for place, mentions in places.items():
        for part, mention in _parts(mentions):
            yield f"{place}_{part}", mention


def _tag_cue(speaker: Mention) -> str:
    if speaker.family:
        return "tagged_as_i" if speaker.family == "I" else "tagged_by_pronoun"
    return "tagged_by_name" if speaker.name else "tagged_by_noun"


def _parts(mentions: list[Mention]) -> Iterator[tuple[str, Mention]]:
    if actors := list(filter(is_actor, mentions)):
        yield "first_actor", actors[0]
        yield "last_actor", actors[-1]
    for mention in mentions[-_GAP_MENTIONS:]:
        head = mention.head
        if is_actor(mention):
            yield "actor" if mention.family in ("she", "he") else "named_actor", mention
        elif head.dep == "poss" and head.head.dep in _SUBJECTS:
            yield "owner_of_actor", mention
        else:
            yield "object" if head.dep in ("dobj", "dative", "pobj") else "mention", mention
        if any(clause.verb.lemma in SPEECH_VERBS for clause in mention.acts):
            yield "talker", mention
