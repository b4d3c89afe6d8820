"""Find who speaks each quotation and to whom, also in untagged dialogue, and so resolve "I", "we" and "you"."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from spacy_power.entities.dialogue.speech_tags import Tag, ending
from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.frames.quotes import Quote

# More narration than this between two turns, in words, ends a conversation.
_PAUSE = 100
# A speaker who is not tagged is sought this many words away.
_NEARBY = 120


@dataclass(eq=False)
class Turn:
    """What one speaker says before another does.

    Attributes:
        quotes: Numbers of its quotations.
        speaker: A mention of the speaker, if known.
        hearer: A mention of whoever is addressed, if known.
        present: Those whom its "she" and "he" cannot mean.
        spoken: False for a title or a quoted term, which is no part of a conversation.
    """

    quotes: list[int] = field(default_factory=list)
    speaker: Mention | None = None
    hearer: Mention | None = None
    present: list[Mention] = field(default_factory=list)
    spoken: bool = True


def find_turns(document: ParsedDocument, tags: list[Tag], clusters: Clusters, people: Container[Cluster]) -> list[Turn]:
    """Group the quotations into turns, and find each turn's speaker and hearer.

    Args:
        document: The document.
        tags: What each quotation's surroundings say.
        clusters: With third-person pronouns and the narrator already resolved.
        people: The clusters that are single persons.
    """
    turns = _group(document, tags, clusters)
    actors = [m for m in document.mentions if m.head.quote < 0 and _is_main_subject(m) and clusters[m] in people]
    for conversation in _conversations(document, [turn for turn in turns if turn.spoken]):
        _Conversation(document, conversation, clusters, actors).fill()
    return turns


def link_participants(
    document: ParsedDocument, turns: list[Turn], clusters: Clusters, people: Container[Cluster] | None
) -> None:
    """Join each quoted "I" to its speaker and "you" to its hearer; with `people` None, only keep them apart."""
    turn_of = {number: turn for turn in turns for number in turn.quotes}
    # Read before any join, since joining replaces clusters.
    voices = {turn: clusters[turn.speaker] if turn.speaker else turn for turn in turns}
    partners = {
        turn: {
            family: mention
            for family, mention in (("I", turn.speaker), ("you", turn.hearer))
            if mention and people is not None and (clusters[mention] in people or mention.family == "I")
        }
        for turn in turns
    }
    apart: list[tuple[object, Mention]] = []
    for mention in document.mentions:
        if mention.family in ("I", "we", "you") and (turn := turn_of.get(mention.head.quote)):
            if partner := partners[turn].get(mention.family):
                clusters.join(mention, partner)
            elif not clusters[mention].fixed:
                apart.append(((mention.family, voices[turn]), mention))
    clusters.join_all(iter(apart))


def _is_main_subject(mention: Mention) -> bool:
    return mention.head.dep in ("nsubj", "nsubjpass") and mention.head.head.dep in ("ROOT", "conj", "ccomp")


def _is_spoken(document: ParsedDocument, quote: Quote) -> bool:
    words = document.tree.words
    opens_sentence = quote.first == 0 or not words[quote.first - 1].text[-1].isalnum()
    opens_sentence = opens_sentence or words[quote.first - 1].paragraph != words[quote.first].paragraph
    return opens_sentence and (not ending(document, quote).isalnum() or quote.last - quote.first > 5)


def _group(document: ParsedDocument, tags: list[Tag], clusters: Clusters) -> list[Turn]:
    """A paragraph is one speaker's unless its tags say otherwise, and so is a speech that runs on."""
    quotes, words = document.tree.quotes, document.tree.words
    turns: list[Turn] = []
    current: Turn | None = None
    for number, (quote, tag) in enumerate(zip(quotes, tags, strict=True)):
        if not tag.speaker and not _is_spoken(document, quote):
            turns.append(Turn([number], spoken=False))
            continue
        if current:
            previous = quotes[current.quotes[-1]]
            goes_on = words[previous.last].paragraph == words[quote.first].paragraph or (
                not previous.closed and quote.first == previous.last + 1
            )
            other = tag.speaker and current.speaker and clusters[tag.speaker] is not clusters[current.speaker]
            # Two quotations with nothing between them, in one paragraph, are an exchange.
            exchange = previous.closed and quote.first == previous.last + 1
            current = current if goes_on and not other and not exchange else None
        if current is None:
            turns.append(current := Turn())
        current.quotes.append(number)
        current.speaker = current.speaker or tag.speaker
        current.hearer = current.hearer or tag.hearer
    return turns


def _conversations(document: ParsedDocument, turns: list[Turn]) -> Iterator[list[Turn]]:
    quotes = document.tree.quotes
    conversation: list[Turn] = []
    for turn in turns:
        if conversation and quotes[turn.quotes[0]].first - quotes[conversation[-1].quotes[-1]].last > _PAUSE:
            yield conversation
            conversation = []
        conversation.append(turn)
    if conversation:
        yield conversation


class _Conversation:
    """Turns that follow one another, in which two people are taken to alternate."""

    def __init__(self, document: ParsedDocument, turns: list[Turn], clusters: Clusters, actors: list[Mention]) -> None:
        self.words, self.quotes, self.at = document.tree.words, document.tree.quotes, document.at
        self.turns, self.clusters, self.actors = turns, clusters, actors

    def fill(self) -> None:
        """Try the surer kinds of evidence on every turn before the less sure."""
        forwards = range(len(self.turns))
        passes = [
            (self._from_paragraph, forwards),
            (self._from_earlier_turns, forwards),
            (self._from_later_turns, forwards[::-1]),
            (self._from_anyone_near, forwards),
        ]
        for evidence, order in passes:
            for i in order:
                turn = self.turns[i]
                turn.speaker = turn.speaker or next((m for m in evidence(i) if m and self._may_speak(m, i)), None)
        for i, turn in enumerate(self.turns):
            near = (turn.hearer, self._speaker(i - 1), self._speaker(i + 1), self._hearer(i - 1, turn.speaker))
            others = (m for m in near if m and not self._same(m, turn.speaker))
            turn.hearer = next((m for m in others if m is turn.hearer or not self._is_named_in(m, i)), None)
            # In a news report the last speaker may well be the next one's "he"; someone called "you" is not.
            first, last = self._edges(i)
            addressed = any(word.lower in ("you", "your") for word in self.words[first:last])
            turn.present = [m for m in (turn.speaker, turn.hearer if addressed else None) if m]

    def _speaker(self, i: int) -> Mention | None:
        return self.turns[i].speaker if 0 <= i < len(self.turns) else None

    def _hearer(self, i: int, if_speaker_is: Mention | None = None) -> Mention | None:
        if not 0 <= i < len(self.turns) or (if_speaker_is and not self._same(if_speaker_is, self.turns[i].speaker)):
            return None
        return self.turns[i].hearer

    def _same(self, a: Mention | None, b: Mention | None) -> bool:
        return a is not None and b is not None and self.clusters[a] is self.clusters[b]

    def _may_speak(self, mention: Mention, i: int) -> bool:
        return not self._same(mention, self.turns[i].hearer) and not self._is_named_in(mention, i)

    def _is_named_in(self, mention: Mention, i: int) -> bool:
        """Whether the turn speaks of this person by name, as people seldom do of themselves or their hearer."""
        quotes = (self.quotes[number] for number in self.turns[i].quotes)
        named = (self.at.get(word) for quote in quotes for word in self.words[quote.first : quote.last])
        return any(other and other.personal and self._same(other, mention) for other in named)

    def _edges(self, i: int) -> tuple[int, int]:
        numbers = self.turns[i].quotes
        return self.quotes[numbers[0]].first, self.quotes[numbers[-1]].last

    def _actors_between(self, start: int, end: int) -> list[Mention]:
        low, high = (bisect_left(self.actors, edge, key=lambda m: m.head.i) for edge in (start, end))
        return self.actors[low:high]

    def _from_paragraph(self, i: int) -> list[Mention | None]:
        """Whoever acts in the turn's own paragraph: 'Helen frowned. "No."'"""
        first, last = self._edges(i)
        start = max(first - _NEARBY, self._edges(i - 1)[1] if i else 0)
        end = min(last + _NEARBY, self._edges(i + 1)[0] if i + 1 < len(self.turns) else len(self.words))
        near = self._actors_between(start, first)[::-1] + self._actors_between(first, end)
        # A tag belongs to its own quotation.
        tags = (self._speaker(i - 1), self._speaker(i + 1))
        near = [m for m in near if m.head.paragraph == self.words[first].paragraph and m not in tags]
        near.sort(key=lambda m: m.head.head.dep != "ROOT")
        return [*near]

    def _not_neighbours(self, i: int, mentions: list[Mention | None]) -> list[Mention | None]:
        neighbours = (self._speaker(i - 1), self._speaker(i + 1))
        return [m for m in mentions if not any(self._same(m, neighbour) for neighbour in neighbours)]

    def _from_earlier_turns(self, i: int) -> list[Mention | None]:
        return self._not_neighbours(i, [self._hearer(i - 1), self._speaker(i - 2)])

    def _from_later_turns(self, i: int) -> list[Mention | None]:
        return self._not_neighbours(i, [self._hearer(i + 1), self._speaker(i + 2)])

    def _from_anyone_near(self, i: int) -> list[Mention | None]:
        first, _ = self._edges(i)
        narrated = self._actors_between(first - _NEARBY, first)[::-1]
        others = self._not_neighbours(i, [self._speaker(i - 2), self._speaker(i - 3), *narrated])
        # With nobody else about, the last speaker goes on, as in a news report.
        return [*others, self._speaker(i - 1) if len(self.turns) == 2 and not self._is_answer(i) else None]

    def _is_answer(self, i: int) -> bool:
        start, end = self._edges(i - 1) if i else (0, 0)
        return any(word.text == "?" or word.lower == "you" for word in self.words[start:end])
