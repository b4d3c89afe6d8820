"""Rebuild typed results from the records on a Doc."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from spacy_power.connotation.scores import IN_CONTEXT, RoleScores
from spacy_power.pipeline.doc import records
from spacy_power.pipeline.doc.credits import find_credits
from spacy_power.pipeline.doc.records import Located
from spacy_power.pipeline.doc.results import ROLES, Counterpart, Entities, Entity, Event, Frame, Role, mean_scores

_COPIED = ("predicate", "passive", "negated", "reflexive", "modality", "in_quote", "source", "trigger")


class StoredMention(NamedTuple):
    """A mention and its record.

    Attributes:
        anchor: The offset of its entity's first mention, which identifies the entity even outside the Doc.
    """

    span: Span
    anchor: int
    start: int
    record: dict[str, Any]


class StoredEntity(NamedTuple):
    """An entity's mentions, and its name in the Doc.

    Attributes:
        namesake: 0, or how many entities of the same name rank before it, in which case the name has a suffix.
    """

    name: str
    namesake: int
    mentions: list[StoredMention]


class _StoredFrame(NamedTuple):
    frame: Frame
    start: int
    record: dict[str, Any]


class Results:
    """Everything stored on one Doc, rebuilt on first use."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self._offsets: list[int] = doc.to_array("IDX").tolist() if len(doc) else []

    def frames_in(self, start: int, end: int) -> tuple[Frame, ...]:
        """Return the frames whose verb is among these tokens."""
        low, high = (bisect_left(self._frames, edge, key=lambda stored: stored.frame.verb.i) for edge in (start, end))
        return tuple(stored.frame for stored in self._frames[low:high])

    def entity_at(self, span: Span) -> Entity | None:
        """Return the entity with a mention on the span's head."""
        mention = self._mention_at_token.get(span.root.i) if len(span) else None
        return self.entities[self.stored_entities[mention.anchor].name] if mention else None

    @cached_property
    def entities(self) -> Entities:
        """The entities, with their events."""
        events: dict[int, list[Event]] = defaultdict(list)
        speakers = {start: start + record["anchor"] for start, _, record in records.read(self.doc, records.SPEAKER)}
        for stored in self._frames:
            speaker = self.stored_entities.get(speakers[stored.start]) if stored.start in speakers else None
            for anchor, event in self._events(stored, speaker.name if speaker else None):
                events[anchor].append(event)
        scored = [record for _, _, record in records.read(self.doc, records.FRAMES_FOUND)]
        scored += [stored.record for stored in self._frames]
        dimensions = dict.fromkeys(["power", "agency", *(name for record in scored for name in record["dimensions"])])
        # Format 1 has no record that says so, and a Doc with frames may have had nobody in it.
        analysed = records.has(self.doc, records.ENTITIES_FOUND, records.MENTION) or any(
            stored.record["format"] == 1 for stored in self._frames
        )
        entities = (self._entity(entity, events[anchor], dimensions) for anchor, entity in self.stored_entities.items())
        return Entities(entities, analysed=analysed)

    @cached_property
    def stored_entities(self) -> dict[int, StoredEntity]:
        """By anchor. A cast member, the narrator or the most mentioned keeps a name that clashes."""
        clusters: dict[int, list[StoredMention]] = defaultdict(list)
        for mention in self._mentions.values():
            clusters[mention.anchor].append(mention)

        def rank(anchor: int) -> tuple[bool, bool, int]:
            record = clusters[anchor][0].record
            return not record["in_cast"], not record["narrator"], -len(clusters[anchor])

        taken = {mentions[0].record["name"] for mentions in clusters.values()}
        uses: Counter[str] = Counter()
        named = {}
        for anchor in sorted(clusters, key=rank):
            base = name = clusters[anchor][0].record["name"]
            uses[base] += 1
            while uses[base] > 1 and (name := f"{base} ({uses[base]})") in taken:
                uses[base] += 1
            named[anchor] = StoredEntity(name, uses[base] - 1, clusters[anchor])
        return {anchor: named[anchor] for anchor in clusters}

    def _token(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def _span(self, start: int, end: int, label: str = "") -> Span:
        return Span(self.doc, self._token(max(start, 0)), self._token(end - 1) + 1, label)

    @cached_property
    def _frame_records(self) -> list[Located]:
        return records.read(self.doc, records.FRAME)

    @cached_property
    def _mention_records(self) -> list[Located]:
        return records.read(self.doc, records.MENTION)

    @cached_property
    def _frames(self) -> list[_StoredFrame]:
        length = self._offsets[-1] + len(self.doc[-1]) if self._offsets else 0
        frames = []
        for start, _, record in self._frame_records:
            agents, themes, targets, owners = (
                tuple(
                    self._span(start + first, start + end)
                    for first, end, head in record[role]
                    if 0 <= start + head < length
                )
                for role in ROLES
            )
            frame = Frame(
                verb=self.doc[self._token(start)],
                agents=agents,
                themes=themes,
                targets=targets,
                owners=owners,
                scores=MappingProxyType({name: RoleScores(*pair) for name, pair in record["scores"].items()}),
                confidence=MappingProxyType(record["confidence"]),
                **{name: record[name] for name in _COPIED},
            )
            frames.append(_StoredFrame(frame, start, record))
        return frames

    @cached_property
    def _mentions(self) -> dict[tuple[int, int], StoredMention]:
        return {
            (start, end): StoredMention(self._span(start, end, record["form"]), start + record["anchor"], start, record)
            for start, end, record in self._mention_records
        }

    @cached_property
    def _mention_at_token(self) -> dict[int, StoredMention]:
        """The mention that each token heads, or whose name it is part of."""
        mentions = self._mentions.values()
        in_names = {i: m for m in mentions if m.record["form"] == "NAME" for i in range(m.span.start, m.span.end)}
        return in_names | {self._token(m.start + m.record["head"]): m for m in mentions}

    @cached_property
    def _credits(self) -> dict[int, list[Any]]:
        # Format 1 stored no credits, so they are found as its reader found them.
        format_1 = [mention for mention in self._mention_records if mention.record["format"] == 1]
        found = [*find_credits(self._frame_records, format_1)] if format_1 else []
        return {start: record["credits"] for start, _, record in (*found, *records.read(self.doc, records.CREDIT))}

    def _events(self, stored: _StoredFrame, speaker: str | None) -> Iterator[tuple[int, Event]]:
        frame, start, record = stored
        credited: list[tuple[Role, int, StoredMention]] = []
        for role, head, first, end in self._credits.get(start, ()):
            heads = [place[2] for place in record[role]]
            # A part of a Doc may lack the mention, and a later `power_connotation` may have found other arguments.
            if (mention := self._mentions.get((start + first, start + end))) and head in heads:
                credited.append((role, heads.index(head), mention))
        for role, position, mention in credited:
            scores = dict.fromkeys(record["dimensions"])
            if role in ("agent", "theme"):
                scores.update({name: getattr(pair, role) for name, pair in frame.scores.items()})
            if record["in_context"]:
                scores.update(zip(IN_CONTEXT, record["in_context"][role][position], strict=True))
            opposite = ("agent",) if role != "agent" else ("theme" if frame.themes else "target", "owner")
            others = (other for side, _, other in credited if side in opposite and other.record["kind"] != "other")
            counterparts = tuple(dict.fromkeys(self.stored_entities[other.anchor].name for other in others))
            stated = frame.agents if role != "agent" else frame.themes + frame.targets + frame.owners
            kind: Counterpart = "entity" if counterparts else "thing" if stated else "unstated"
            yield (
                mention.anchor,
                Event(frame, role, mention.span, MappingProxyType(scores), counterparts, kind, speaker),
            )

    def _entity(self, entity: StoredEntity, events: list[Event], dimensions: dict[str, None]) -> Entity:
        first = entity.mentions[0]
        members = (self.stored_entities.get(first.start + offset) for offset in first.record["members"])
        return Entity(
            name=entity.name,
            mentions=tuple(mention.span for mention in entity.mentions),
            members=tuple(member.name for member in members if member),
            events=tuple(events),
            scores=MappingProxyType(mean_scores(events, dimensions)),
            **{name: first.record[name] for name in ("kind", "pronouns", "named_by", "narrator")},
        )
