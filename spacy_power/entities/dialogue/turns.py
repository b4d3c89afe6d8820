"""Group quotations into turns: what one speaker says before another does."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from spacy_power.entities.dialogue.speech_tags import SENTENCE_ENDS, Tag, ending, read_tag
from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.quotes import Quote

OUTERMOST = -1
# A quotation of no more words than this, without a closing stop or comma, is a title or a term.
_LONGEST_TERM = 5
# A tale goes on after a break of at most this many words besides a chapter's heading.
_LONGEST_BREAK = 4


@dataclass(eq=False)
class Turn:
    """What one speaker says before another does.

    Attributes:
        parts: Its quotations and tales.
        tags: The tag of each.
        quotes: Numbers of its quotations.
        tales: Numbers of its tales.
        spoken: False for a title or a quoted term, which is no part of a conversation.
        speaker: A mention of the speaker, if known.
        hearer: A mention of whoever is addressed, if known.
        present: Those whom its "she" and "he" cannot mean.
    """

    parts: list[Quote] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    quotes: list[int] = field(default_factory=list)
    tales: list[int] = field(default_factory=list)
    spoken: bool = True
    speaker: Mention | None = None
    hearer: Mention | None = None
    present: list[Mention] = field(default_factory=list)

    @property
    def first(self) -> int:
        """Position of its first word."""
        return self.parts[0].first

    @property
    def last(self) -> int:
        """Position of its last word."""
        return self.parts[-1].last

    @property
    def tag(self) -> Tag:
        """The first of its tags that has a speaker, or else the first."""
        return next((tag for tag in self.tags if tag.speaker), self.tags[0])


def find_turns(document: ParsedDocument, tags: list[Tag], clusters: Clusters) -> dict[int, list[Turn]]:
    """Return the outermost turns, and then those inside each tale, by its number."""
    tree = document.tree
    parts: dict[int, list[tuple[Quote, Tag, int, bool]]] = defaultdict(list)
    parts[OUTERMOST] = [(tale, read_tag(document, tale), number, True) for number, tale in enumerate(tree.tales)]
    for number, (quote, tag) in enumerate(zip(tree.quotes, tags, strict=True)):
        parts[tree.words[quote.first].tale].append((quote, tag, number, False))
    levels: dict[int, list[Turn]] = {}
    for level, found in parts.items():
        turns = levels[level] = []
        current: Turn | None = None
        for quote, tag, number, is_tale in sorted(found, key=lambda part: part[0].first):
            if quote.set_off and turns and turns[-1].parts[-1].set_off and not turns[-1].parts[-1].closed:
                turn = turns[-1]
            elif current and _goes_on(document, clusters, current, quote, tag, is_tale):
                turn = current
            else:
                turns.append(turn := Turn(spoken=bool(is_tale or tag.speaker or _is_spoken(document, quote))))
                current = turn if turn.spoken else current
            turn.parts.append(quote)
            turn.tags.append(tag)
            (turn.tales if is_tale else turn.quotes).append(number)
    return levels


def _is_spoken(document: ParsedDocument, quote: Quote) -> bool:
    words = document.tree.words
    if quote.set_off:
        return False  # Its writer is nobody in the text, unless a tag says so.
    if quote.first == 0 or words[quote.first - 1].paragraph != words[quote.first].paragraph:
        opens_sentence = True
        if quote.last + 1 == len(words) or words[quote.last + 1].paragraph != words[quote.last].paragraph:
            return True
    else:
        opens_sentence = not words[quote.first - 1].text[-1].isalnum()
    return opens_sentence and (not ending(document, quote).isalnum() or quote.last - quote.first > _LONGEST_TERM)


def _goes_on(document: ParsedDocument, clusters: Clusters, turn: Turn, quote: Quote, tag: Tag, is_tale: bool) -> bool:
    """A turn goes on past its own tag and into the next paragraph. After any other sentence the model decides."""
    words, previous = document.tree.words, turn.parts[-1]
    if tag.speaker and turn.tag.speaker and clusters[tag.speaker] is not clusters[turn.tag.speaker]:
        return False
    new_chapter = words[previous.last].section != words[quote.first].section
    if (is_tale and turn.tales) or ((is_tale or turn.tales) and new_chapter):
        return sum(not word.in_heading for word in words[previous.last + 1 : quote.first]) <= _LONGEST_BREAK
    if quote.first == previous.last + 1:
        # Two closed quotations with nothing between them are an exchange, even in one paragraph.
        return not previous.closed
    same_paragraph = words[previous.last].paragraph == words[quote.first].paragraph
    if not same_paragraph or not (tag.speaker or _is_spoken(document, quote)):
        return False
    between = words[previous.last + 1 : quote.first]
    only_a_tag = turn.tags[-1].speaker and not any(word.text in SENTENCE_ENDS for word in between[:-1])
    return bool(only_a_tag) or not any(word.text in SENTENCE_ENDS for word in between)
