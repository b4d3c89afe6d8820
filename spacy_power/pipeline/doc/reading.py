"""Rebuild typed results from the records on a Doc."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from spacy_power.connotation.scores import RoleScores
from spacy_power.pipeline.doc import records
from spacy_power.pipeline.doc.results import Counterpart, Entities, Entity, Event, Frame, Role, mean_scores

_ROLES: tuple[Role, ...] = ("agent", "theme", "target")
_COPIED = ("predicate", "passive", "negated", "reflexive", "modality", "in_quote", "source")


class _StoredFrame(NamedTuple):
    frame: Frame
    offset: int
    dimensions: Sequence[str]
    heads: dict[Role, list[int]]


class _StoredMention(NamedTuple):
    span: Span
    head: int
    anchor: int  # offset of its entity's first mention, which identifies the entity even outside the Doc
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
        mention = self._mention_at.get(span.root.i) if len(span) else None
        return self.entities[self._names[mention.anchor]] if mention else None

    @cached_property
    def entities(self) -> Entities:
        """The entities, with their events."""
        events: dict[int, list[Event]] = defaultdict(list)
        speakers = {start: start + record["anchor"] for start, _, record in records.read(self.doc, records.SPEAKER)}
        for stored in self._frames:
            speaker = self._names.get(speakers[stored.offset]) if stored.offset in speakers else None
            for anchor, event in self._events(stored, speaker):
                events[anchor].append(event)
        dimensions = dict.fromkeys(
            ["power", "agency", *(name for stored in self._frames for name in stored.dimensions)]
        )
        return Entities(
            self._entity(mentions, events[anchor], dimensions) for anchor, mentions in self._clusters.items()
        )

    def _token(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def _span(self, start: int, end: int, label: str = "") -> Span:
        return Span(self.doc, self._token(max(start, 0)), self._token(end - 1) + 1, label)

    @cached_property
    def _frames(self) -> list[_StoredFrame]:
        length = self._offsets[-1] + len(self.doc[-1]) if self._offsets else 0
        frames = []
        for start, _, record in records.read(self.doc, records.FRAME):
            spans, heads = {}, {}
            for role in _ROLES:
                inside = [place for place in record[role] if 0 <= start + place[2] < length]
                spans[role] = tuple(self._span(start + first, start + end) for first, end, _ in inside)
                heads[role] = [start + head for _, _, head in inside]
            frame = Frame(
                verb=self.doc[self._token(start)],
                agents=spans["agent"],
                themes=spans["theme"],
                targets=spans["target"],
                scores=MappingProxyType({name: RoleScores(*pair) for name, pair in record["scores"].items()}),
                confidence=MappingProxyType(record["confidence"]),
                **{name: record[name] for name in _COPIED},
            )
            frames.append(_StoredFrame(frame, start, record["dimensions"], heads))
        return frames

    @cached_property
    def _clusters(self) -> dict[int, list[_StoredMention]]:
        clusters = defaultdict(list)
        for start, end, record in records.read(self.doc, records.MENTION):
            anchor = start + record["anchor"]
            span = self._span(start, end, record["form"])
            clusters[anchor].append(_StoredMention(span, start + record["head"], anchor, start, record))
        return clusters

    @cached_property
    def _mention_at(self) -> dict[int, _StoredMention]:
        """The mention that each token heads, or whose name it is part of."""
        mentions = [mention for cluster in self._clusters.values() for mention in cluster]
        in_names = {i: m for m in mentions if m.record["form"] == "NAME" for i in range(m.span.start, m.span.end)}
        return in_names | {self._token(mention.head): mention for mention in mentions}

    @cached_property
    def _mention_by_head(self) -> dict[int, _StoredMention]:
        """By offset rather than token, since retokenizing may put two heads in one token."""
        return {mention.head: mention for cluster in self._clusters.values() for mention in cluster}

    @cached_property
    def _names(self) -> dict[int, str]:
        """The narrator, then the most mentioned, keeps a name that clashes; the others get a suffix."""
        ranked = sorted(self._clusters.values(), key=lambda ms: (not ms[0].record["narrator"], -len(ms)))
        taken = {mentions[0].record["name"] for mentions in ranked}
        uses: Counter[str] = Counter()
        names = {}
        for first, *_ in ranked:
            base = name = first.record["name"]
            uses[base] += 1
            while uses[base] > 1 and (name := f"{base} ({uses[base]})") in taken:
                uses[base] += 1
            names[first.anchor] = name
        return names

    def _participants(self, stored: _StoredFrame, role: Role) -> dict[int, _StoredMention]:
        """The entities in one role, each once."""
        found: dict[int, _StoredMention] = {}
        for head in stored.heads[role]:
            mention = self._mention_by_head.get(head)
            if (
                mention is None
                and (inside := self._mention_at.get(self._token(head)))
                and inside.record["form"] == "NAME"
            ):
                mention = inside
            if mention:
                found.setdefault(mention.anchor, mention)
        return found

    def _events(self, stored: _StoredFrame, speaker: str | None) -> Iterator[tuple[int, Event]]:
        frame = stored.frame
        sides = {role: self._participants(stored, role) for role in _ROLES}
        for role, participants in sides.items():
            if not participants:
                continue
            opposite: Role = "agent" if role != "agent" else "theme" if stored.heads["theme"] else "target"
            scores = dict.fromkeys(stored.dimensions)
            if role != "target":
                scores.update({name: getattr(pair, role) for name, pair in frame.scores.items()})
            others = {anchor: m for anchor, m in sides[opposite].items() if m.record["kind"] != "other"}
            for anchor, mention in participants.items():
                counterparts = tuple(self._names[other] for other in others)
                kind: Counterpart = "entity" if counterparts else "thing" if stored.heads[opposite] else "unstated"
                yield anchor, Event(frame, role, mention.span, MappingProxyType(scores), counterparts, kind, speaker)

    def _entity(self, mentions: list[_StoredMention], events: list[Event], dimensions: dict[str, None]) -> Entity:
        first = mentions[0]
        members = (first.start + offset for offset in first.record["members"])
        return Entity(
            name=self._names[first.anchor],
            mentions=tuple(mention.span for mention in mentions),
            members=tuple(self._names[anchor] for anchor in members if anchor in self._names),
            events=tuple(events),
            scores=MappingProxyType(mean_scores(events, dimensions)),
            **{name: first.record[name] for name in ("kind", "pronouns", "named_by", "narrator")},
        )
