"""Find a narrator's name: one that they give themselves or are called by, and hardly ever use of anyone else."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy_power.entities.dialogue.address import names_the_speaker
from spacy_power.entities.dialogue.bylines import Byline
from spacy_power.entities.dialogue.cues import quoted_mentions
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.dialogue.voices import SECTIONS, Voice
from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.reader.genders import given_names

# What each use of a name says for its being the narrator's, and how much evidence is enough.
_SIGNED = 6.0
_OWN_WORD = 3.0  # "My name is Walter."
_SAID_TO_ME = 2.0  # '"Walter," she said to me.'
_SAID_BESIDE_ME = 1.0  # It is called in the turn just before or after the narrator's.
_SAID_NEAR_ME = 0.5
_SAID_TO_SOMEONE = 0.25
_SPOKEN_OF = -0.25
_SAID_BY_ME = -1.0
_TOLD_OF = -2.0  # Its bearer takes part in a narrated event.
_ENOUGH = 2.0
# Turns are near one another within this many turns and words.
_NEAR_TURNS, _NEAR_WORDS = 4, 300
# A signature is for all of a voice's text only if at most this share comes after it, as a postscript.
_POSTSCRIPT = 0.1
_ADDRESS = 15  # Or this many words, as the writer's office and address.


class _Use(NamedTuple):
    name: Mention
    position: int
    weight: float


def name_voices(
    document: ParsedDocument,
    turns: dict[int, list[Turn]],
    signatures: list[Byline],
    voices: list[Voice],
    clusters: Clusters,
) -> None:
    """Set the speaker of each voice that has none, where the evidence is enough."""
    uses = [*_signed(document, signatures, voices), *_narrated(document)]
    for level in turns.values():
        uses += _spoken(document, [turn for turn in level if turn.spoken])
    # The user has said where these narrate.
    placed = {number for number, member in enumerate(document.cast) if member.narrates}
    evidence: dict[Voice, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    bearers = {name.alias: name for name, _, _ in uses}
    for name, position, weight in uses:
        if name.alias not in placed and (voice := voices[position]).source in SECTIONS:
            evidence[voice][name.alias] += weight
    for voice, weights in evidence.items():
        likely = [bearers[alias] for alias in sorted(weights, key=lambda a: -weights[a]) if weights[alias] >= _ENOUGH]
        voice.speaker = likely[0] if likely else None
        if len(likely) > 1 and voice.source == "body":
            voice.speaker = _join_halves(document, clusters, *likely[:2])
    letters = [voice for voice in dict.fromkeys(voices) if voice.source == "letter"]
    if len(writers := {voice.speaker.alias: voice.speaker for voice in letters if voice.speaker}) == 1:
        for voice in letters:
            [voice.speaker] = writers.values()


def _join_halves(document: ParsedDocument, clusters: Clusters, best: Mention, second: Mention) -> Mention:
    """Make one of a narrator who is "Walter" to some and "Mr. Reed" to others, and never "Walter Reed".

    A "Thomas Reed" whom the text names only once was then not the bearer of the surname, and is parted from it.
    """
    named = [[m for m in clusters[each].mentions if m.name and m.alias == each.alias] for each in (best, second)]
    given, family = sorted(named, key=lambda names: not all(map(_is_given_name, names)))
    full = [
        mention for mention in family if mention.name and len(mention.name.core) > 1 and len(mention.name.core[0]) > 1
    ]
    surnames = [mention for mention in family if mention not in full]
    in_cast = min(best.alias, second.alias) < len(document.cast)
    if in_cast or len(full) > 1 or not (given and surnames and all(map(_is_given_name, given))):
        return best
    genders = {each.gender or each.hint for each in (given[0], surnames[0])}
    if any(map(_is_given_name, surnames)) or {"f", "m"} <= genders:
        return best
    for mention in full:
        mention.alias = 1 + max(each.alias for each in document.mentions)
        clusters.detach(mention)
    old, new = surnames[0].alias, given[0].alias
    for mention in (mention for mention in clusters[surnames[0]].mentions if mention.alias == old):
        mention.alias = new
    clusters[surnames[0]].aliases = frozenset([new])
    clusters.join(given[0], surnames[0], force=True)
    return given[0]


def _is_given_name(mention: Mention) -> bool:
    name = mention.name
    return bool(name and len(name.core) == 1 and name.core[0] in given_names() and "mr" not in name.standard_titles)


def _signed(document: ParsedDocument, signatures: list[Byline], voices: list[Voice]) -> Iterator[_Use]:
    first = {voice: i for i, voice in reversed(list(enumerate(voices)))} if signatures else {}
    last = {voice: i for i, voice in enumerate(voices)} if signatures else {}
    for signature in signatures:
        voice, word = voices[signature.first], document.tree.words[signature.first]
        at_end = last[voice] - signature.last <= max(_ADDRESS, _POSTSCRIPT * (last[voice] - first[voice]))
        if signature.writer and word.quote < 0 and at_end:
            yield _Use(signature.writer, word.i, _SIGNED)


def _narrated(document: ParsedDocument) -> Iterator[_Use]:
    for mention in (mention for mention in document.mentions if mention.personal):
        head = mention.head
        # The name alone may be in quotation marks: I was called "Fred".
        unquoted = head.quote < 0 or document.tree.quotes[head.quote].first == mention.first.i - 1
        if unquoted and names_the_speaker(document, mention):
            yield _Use(mention, head.i, _OWN_WORD)
        elif head.quote < 0 and (mention.acts or mention.undergoes):
            yield _Use(mention, head.i, _TOLD_OF)


def _spoken(document: ParsedDocument, turns: list[Turn]) -> Iterator[_Use]:
    for number, turn in enumerate(turns):
        vocatives = {mention for tag in turn.tags for mention in tag.vocatives}
        for mention in (mention for mention in quoted_mentions(document, turn) if mention.personal):
            if mention in vocatives:
                weight = _weigh_call(turns, number)
            else:
                weight = _OWN_WORD if _is_mine(turn) and names_the_speaker(document, mention) else _SPOKEN_OF
            yield _Use(mention, mention.head.i, weight)


def _weigh_call(turns: list[Turn], number: int) -> float:
    turn = turns[number]
    if _is_mine(turn):
        return _SAID_BY_ME
    if told := next((tag.told for tag in turn.tags if tag.told), None):
        return _SAID_TO_ME if told.family == "I" else 0.0
    distances = [
        abs(i - number)
        for i in range(max(0, number - _NEAR_TURNS), min(len(turns), number + _NEAR_TURNS + 1))
        if _is_mine(turns[i]) and max(turns[i].first - turn.last, turn.first - turns[i].last) <= _NEAR_WORDS
    ]
    return _SAID_BESIDE_ME if 1 in distances else _SAID_NEAR_ME if distances else _SAID_TO_SOMEONE


def _is_mine(turn: Turn) -> bool:
    return turn.tag.speaker is not None and turn.tag.speaker.family == "I"
