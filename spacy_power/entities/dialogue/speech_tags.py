"""Speech tags: what a quotation's own surroundings say of who speaks, and to whom."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from spacy_power.entities.dialogue.address import find_vocatives
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.tables import MOSTLY
from spacy_power.frames.quotes import Quote
from spacy_power.frames.word import Word
from spacy_power.frames.words import SPEECH_VERBS
from spacy_power.frames.words import words as word_set

# A tag is sought this many words from its quotation, and the verb of one that follows comes sooner still.
_REACH = 40
_REACH_AFTER = 12
_LONGEST_SPEAKER = 6
SENTENCE_ENDS = (".", "!", "?")
_INTRODUCERS = (":", ",", "-", "—")
_CLOSING_MARKS = "\"”’'»"
_SENT = word_set("be come email letter line message note postcard receive reply telegram wire")
_TAKE_A_HEARER = word_set(
    "address advise answer ask assure beg call greet implore inform interrupt question remind speak tell urge warn"
)


class Tag(NamedTuple):
    """What the text says outright of one quotation.

    Attributes:
        speaker: The subject of its tag.
        hearer: The person whom it calls by name, or else `told`.
        verb: The verb of its tag.
        told: The object of its tag: "Thomas" in "she told Thomas".
        vocatives: Its forms of address.
    """

    speaker: Mention | None
    hearer: Mention | None
    verb: Word | None = None
    told: Mention | None = None
    vocatives: tuple[Mention, ...] = ()


class _Act(NamedTuple):
    verb: Word
    agent: Mention

    @property
    def is_speech(self) -> bool:
        return self.verb.lemma in SPEECH_VERBS or (self.verb.lemma == "read" and not self.agent.may_be_someone)


def find_tags(document: ParsedDocument) -> list[Tag]:
    """Return a tag for each quotation."""
    tags = []
    for quote in document.tree.quotes:
        tag = read_tag(document, quote)
        vocatives = find_vocatives(document, quote.first, quote.last)
        called = next((mention for mention in vocatives if mention.personal), None)
        tags.append(tag._replace(hearer=called or tag.told, vocatives=vocatives))
    return tags


def read_tag(document: ParsedDocument, quote: Quote) -> Tag:
    """Return what the narration round a quotation or a tale says of it."""
    before, after = _narration(document, quote.first, step=-1), _narration(document, quote.last, step=1)
    preceding, following = _acts(document, before), _adjoining(document, after) or _acts(document, after)
    if not any(act.is_speech for act in preceding):
        preceding += _introducing(document, before)
    act, sender = _tag_act(document, quote, preceding, following), _sender(document, before)
    if act and (act.is_speech or not sender):
        told = _told(document, act)
        return Tag(_source(document, act.agent), told, act.verb, told)
    return Tag(_cited(document, before + after) or sender, None)


def ending(document: ParsedDocument, quote: Quote) -> str:
    """Return the last character inside a quotation."""
    words = document.tree.words
    text = document.tree.text[words[max(quote.first, quote.last - 2)].start : words[quote.last].end]
    return text.rstrip(_CLOSING_MARKS + " ")[-1:]


def _narration(document: ParsedDocument, edge: int, step: int) -> list[Word]:
    """Return, in order, the words of the narrated sentence that touches one edge of a quotation."""
    words = document.tree.words
    introduced = step < 0 and document.tree.lower_at(edge - 1)[-1:] in _INTRODUCERS
    reached = edge
    while 0 <= reached + step < len(words) and abs(reached - edge) < _REACH:
        word = words[reached + step]
        if word.paragraph != words[reached].paragraph and not (introduced and reached == edge):
            break
        if word.text in SENTENCE_ENDS and word.quote < 0:
            break
        if word.quote >= 0 and (step > 0 or word.text in SENTENCE_ENDS or word.sentence != words[edge].sentence):
            break
        reached += step
    return [word for word in (words[reached:edge] if step < 0 else words[edge + 1 : reached + 1]) if word.quote < 0]


def _acts(document: ParsedDocument, narration: list[Word]) -> list[_Act]:
    clauses = (document.clause_of[word] for word in narration if word in document.clause_of)
    agents = ((clause.verb, document.at.get(clause.agents[0])) for clause in clauses if clause.agents)
    acts = (_Act(verb, agent) for verb, agent in agents if agent)
    return [act for act in acts if _may_speak(act.agent) or (act.is_speech and act.verb.lemma == "read")]


def _may_speak(mention: Mention) -> bool:
    return mention.head.quote < 0 and mention.may_be_someone and mention.key != "it"


def _adjoining(document: ParsedDocument, after: list[Word]) -> list[_Act]:
    """Read "said Helen" or "Helen said" from the order of the words, since parsers often go wrong here."""
    after = [word for word in after[: _LONGEST_SPEAKER + 1] if word.text[0].isalnum() or word.i > after[0].i]
    verb = next((word for word in after if word.lemma in SPEECH_VERBS and word.lower != word.lemma), None)
    if verb is None:
        return []
    inverted = verb is after[0]
    phrase = after[1:] if inverted else after[: after.index(verb)]
    for mention in filter(None, map(document.at.get, phrase)):
        fills = mention.first.i <= phrase[0].i and (inverted or mention.last is phrase[-1])
        if fills and mention.head.dep != "poss" and _may_speak(mention):
            return [_Act(verb, mention)]
    return []


def _introducing(document: ParsedDocument, before: list[Word]) -> list[_Act]:
    """Read "Helen, said," or "Said the painter Helen Marsh," in the same way."""
    words = [word for word in before if word.text[0].isalnum()]
    if len(words) < 2 or before[-1].text not in _INTRODUCERS:
        return []
    for verb, speaker in ((words[-1], words[-2]), (words[0], words[-1])):
        mention = document.at.get(speaker)
        if verb.lemma in SPEECH_VERBS and verb.tag in ("VBD", "VBN", "VBZ") and mention and mention.personal:
            return [_Act(verb, mention)]
    return []


def _source(document: ParsedDocument, agent: Mention) -> Mention:
    """What "her voice" or "Helen's letter" says, she says."""
    is_thing = agent.form == "NOUN" and agent.noun.category in ("communication", "attribute", "cognition")
    return (document.owner_of(agent) if is_thing and agent.noun.person < 3 else None) or agent


def _tag_act(document: ParsedDocument, quote: Quote, preceding: list[_Act], following: list[_Act]) -> _Act | None:
    last = ending(document, quote)
    said_before = next((act for act in reversed(preceding) if act.is_speech), None)
    said_after = next((act for act in following[:2] if act.is_speech), None)
    if said_after and said_after.verb.i - quote.last <= _REACH_AFTER:
        runs_on = last != "." or said_after.agent.head.i > said_after.verb.i
        # A new sentence that reports speech of its own is no tag: '"Go." Helen said that she would.'
        reports = any(c.dep in ("ccomp", "xcomp") and c.i > said_after.verb.i for c in said_after.verb.children)
        if (runs_on and not said_before) or last == "," or not (said_before or reports):
            return said_after
    if said_before:
        return said_before
    if following and (last == "," or (last in "!?" and document.tree.words[quote.last + 1].text.islower())):
        return following[0]
    return preceding[-1] if preceding and document.tree.lower_at(quote.first - 1) in (":", ",") else None


def _cited(document: ParsedDocument, narration: list[Word]) -> Mention | None:
    """Return the source in "according to Helen"."""
    for word in narration:
        if word.lower == "according" and (to := word.child("prep")) and (noun := to.child("pobj")):
            return document.at.get(noun)
    return None


def _sender(document: ParsedDocument, before: list[Word]) -> Mention | None:
    """Return the writer in "she found this letter from her aunt:"."""
    if not before or before[-1].text not in _INTRODUCERS:
        return None
    pairs = ((earlier, word) for earlier, word in pairwise(before) if word.lower == "from")
    sources = (word.child("pobj") for earlier, word in pairs if _SENT & {earlier.lemma, word.head.lemma})
    found = (document.at.get(word) for word in sources if word)
    return next((m for m in found if m and (m.personal or m.gender or m.noun.person >= MOSTLY)), None)


def _told(document: ParsedDocument, act: _Act) -> Mention | None:
    if (clause := document.clause_of.get(act.verb)) is None:
        return None
    objects = clause.themes if act.verb.lemma in _TAKE_A_HEARER else []
    addressed = [word for word in clause.targets if word.head.lower in ("to", "at", "of")]
    found = (document.at.get(word) for word in (*objects, *addressed) if word.quote < 0)
    return next((m for m in found if m and m is not act.agent and _may_speak(m)), None)
