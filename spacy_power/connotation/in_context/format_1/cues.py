"""What the fast model sees of an event: a few lemmas, each in its slot, and none that says who anyone is."""

from collections.abc import Container, Iterator
from enum import IntEnum

from spacy_power.connotation.in_context.forms import plain_lemma
from spacy_power.frames.clauses import Clause
from spacy_power.frames.word import Word
from spacy_power.frames.words import REFLEXIVES

Slot = IntEnum(
    "Slot",
    "FACTS OWN_ACT OTHERS_ACT PHRASE OBJECT DETAIL COMPLEMENT GOVERNOR PREPOSITION OBLIQUE MANNER BESIDE",
    start=0,
)
Cue = tuple[int, str]
SOMEONE, ONESELF = "<someone>", "<oneself>"

_COMPLEMENTS = frozenset({"xcomp", "ccomp", "acomp", "oprd", "attr", "pcomp"})
_GOVERNED = frozenset({"xcomp", "ccomp", "acomp", "oprd", "attr", "dobj", "pobj", "pcomp", "advcl"})
_PREPOSITIONS = frozenset({"prep", "dative", "agent"})
_MANNERS = frozenset({"advmod", "aux", "auxpass", "neg", "mark", "amod", "prt"})
_DETAILS = frozenset({"amod", "compound", "poss", "dobj", "acomp", "attr", "neg", "prt"})
# A list of any length gives only so many cues, which keeps the time linear.
_MOST_WORDS = 12
_MOST_OBJECTS = 3


class EventCues:
    """Reads one clause. Words in `hidden` appear only as "someone"."""

    def __init__(self, clause: Clause, hidden: Container[Word]) -> None:
        self.clause = clause
        self.hidden = hidden
        self._shared = [*self._facts(), *self._dependents(), *self._governors()]

    def of(self, participant: tuple[str, Word]) -> list[Cue]:
        """Return the cues for one participant. Its own words are never among them."""
        role, head = participant[0].replace("owner", "target"), participant[1]  # These models know no owners.
        clause = self.clause
        cues: list[Cue] = [
            (Slot.OWN_ACT if role == "agent" else Slot.OTHERS_ACT, clause.verb.lemma),
            (Slot.FACTS, f"<{role}>"),
            (Slot.FACTS, f"<{role} {clause.trigger} as {head.dep}>"),
        ]
        if head.dep == "pobj":
            cues.append((Slot.FACTS, f"<{role} after {head.head.lower}>"))
        if role == "theme":
            cues.append((Slot.OBJECT, ONESELF if clause.reflexive else SOMEONE))
        else:
            for theme in clause.themes[:_MOST_OBJECTS]:
                cues += [(Slot.OBJECT, self._lemma(theme)), *self._details(theme)]
        if role != "agent":
            cues += [(Slot.BESIDE, self._lemma(agent)) for agent in clause.agents[:1]]
        if role != "target":
            cues += [(Slot.OBLIQUE, self._lemma(target)) for target in clause.targets[:_MOST_OBJECTS]]
        return cues + self._shared

    def _lemma(self, word: Word) -> str:
        if word.lower in REFLEXIVES:
            return ONESELF
        return SOMEONE if word in self.hidden or word.tag in ("WP", "WDT") else plain_lemma(word)

    def _facts(self) -> Iterator[Cue]:
        clause = self.clause
        if " " in clause.predicate and clause.predicate != f"be {clause.verb.lemma}":
            yield Slot.PHRASE, clause.predicate
        yield Slot.FACTS, f"<{clause.trigger} {clause.verb.dep}>"
        facts = {
            "<passive>": clause.passive,
            "<negated>": clause.negated,
            "<reflexive>": clause.reflexive,
            "<no agent>": not clause.agents,
            "<no theme>": not clause.themes,
        }
        yield from ((Slot.FACTS, fact) for fact, holds in facts.items() if holds)

    def _dependents(self) -> Iterator[Cue]:
        for child in self.clause.verb.children[:_MOST_WORDS]:
            if child.dep in _MANNERS:
                yield Slot.MANNER, self._lemma(child)
            elif child.dep in _COMPLEMENTS:
                yield from self._complement(child)
            elif child.dep in _PREPOSITIONS and child.pos == "ADP":
                yield Slot.PREPOSITION, child.lower
                if inner := child.child("pcomp"):
                    yield from self._complement(inner)
                elif (noun := child.child("pobj")) and not self._takes_part(noun):
                    yield Slot.OBLIQUE, self._lemma(noun)
            elif child.dep in ("conj", "advcl", "acl") and child.pos in ("VERB", "ADJ"):
                yield Slot.BESIDE, self._lemma(child)

    def _takes_part(self, word: Word) -> bool:
        clause = self.clause
        return word in clause.themes or word in clause.targets or word in clause.agents

    def _complement(self, word: Word) -> Iterator[Cue]:
        yield Slot.FACTS, f"<with {word.dep}{' to' if word.has('aux', ('to',)) else ''}>"
        # What someone says or thinks is another event, and seldom tells of the speaker's own.
        if word.dep != "ccomp" or word.tag not in ("VBD", "VBP", "VBZ"):
            yield Slot.COMPLEMENT, self._lemma(word)
            yield from self._details(word)

    def _details(self, word: Word) -> Iterator[Cue]:
        if word in self.hidden:
            return
        for child in word.children[:_MOST_WORDS]:
            if child.dep in _DETAILS or child.lower == "no":
                yield Slot.DETAIL, self._lemma(child)
            elif child.dep == "prep" and (noun := child.child("pobj")):
                yield Slot.DETAIL, self._lemma(noun)

    def _governors(self) -> Iterator[Cue]:
        trigger = self.clause.verb
        if trigger.dep == "conj":
            yield Slot.BESIDE, self._lemma(trigger.head)
            trigger = trigger.head
        if trigger.dep not in _GOVERNED:
            return
        governor = trigger.head
        if trigger.dep in ("pobj", "pcomp"):
            yield Slot.FACTS, f"<governed by {governor.lower}>"
            governor = governor.head
        yield Slot.BESIDE if trigger.dep == "advcl" else Slot.GOVERNOR, self._lemma(governor)
        for child in governor.children[:_MOST_WORDS]:
            if child.dep in ("auxpass", "neg", "dobj"):
                yield Slot.FACTS, f"<governor has {child.dep}>"
            elif child.dep == "advmod" and self.clause.trigger == "state":
                yield Slot.MANNER, self._lemma(child)
