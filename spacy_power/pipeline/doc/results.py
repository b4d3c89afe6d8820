"""The typed results that the extensions return."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from statistics import fmean
from typing import Any, Literal, get_args

from spacy.tokens import Span, Token
from wasabi import table

from spacy_power.connotation.scores import IN_CONTEXT, RoleScores
from spacy_power.notebook import html_table, signed
from spacy_power.phrasing import counted

Counterpart = Literal["entity", "thing", "unstated"]
Role = Literal["agent", "theme", "target", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
_ROWS_SHOWN = 20


@dataclass(frozen=True)
class Frame:
    """One use of a verb, with its arguments and scores.

    Attributes:
        verb: The verb's token.
        predicate: Its lemma, with any particle and preposition: "arrest", "single out", "bow to".
        agents: Who acts, also in a passive.
        themes: Who or what is acted on.
        targets: Indirect objects, and objects of "against", "at", "on" and "to". They have no verb's label.
        passive: Whether the verb is passive.
        negated: Whether the text says that it does not happen.
        reflexive: Whether the theme is the agent itself.
        modality: "actual", "hypothetical" or "question".
        in_quote: Whether the verb lies in a quotation.
        scores: The agent's and the theme's score on each dimension that this use is scored on.
        confidence: For each of those dimensions, how likely the score is to be the lexicon's label.
        source: "lexicon", "trained", "predicted", or None if the frame is unscored.
        trigger: What names the event: a "verb", a "noun" or a "state". `verb` is that word.
        owners: Those whose body or belongings are acted on: "my" in "broke my arm". They have no verb's label.
    """

    verb: Token
    predicate: str
    agents: tuple[Span, ...]
    themes: tuple[Span, ...]
    targets: tuple[Span, ...]
    passive: bool
    negated: bool
    reflexive: bool
    modality: Literal["actual", "hypothetical", "question"]
    in_quote: bool
    scores: Mapping[str, RoleScores]
    confidence: Mapping[str, float]
    source: str | None
    trigger: Literal["verb", "noun", "state"] = "verb"
    owners: tuple[Span, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON-ready data, with spans as text and character offsets."""
        return {
            **vars(self),
            "verb": _located(self.verb.doc[self.verb.i : self.verb.i + 1]),
            "agents": [_located(span) for span in self.agents],
            "themes": [_located(span) for span in self.themes],
            "targets": [_located(span) for span in self.targets],
            "owners": [_located(span) for span in self.owners],
            "scores": {dimension: pair._asdict() for dimension, pair in self.scores.items()},
            "confidence": dict(self.confidence),
        }


class _Scored:
    scores: Mapping[str, float | None]

    @property
    def power(self) -> float | None:
        """The power score, from -1 to +1, or None if there is no evidence."""
        return self.scores.get("power")

    @property
    def agency(self) -> float | None:
        """The agency score, from -1 to +1, or None if there is no evidence."""
        return self.scores.get("agency")

    @property
    def power_in_context(self) -> float | None:
        """The power that the sentence shows, from -1 to +1, or None if that was not scored."""
        return self.scores.get("power_in_context")

    @property
    def agency_in_context(self) -> float | None:
        """The agency that the sentence shows, from -1 to +1, or None if that was not scored."""
        return self.scores.get("agency_in_context")


@dataclass(frozen=True)
class Event(_Scored):
    """An entity's part in a frame.

    Attributes:
        frame: The frame; `frame.verb.sent` is the sentence.
        role: "agent", "theme", "target" or "owner".
        mention: The words that name the entity in that role.
        scores: The entity's score on every dimension, None where it has none.
        counterparts: Names of the entities on the other side of the verb.
        counterpart_kind: "entity" if there are any, "thing" if something else is there, else "unstated".
        speaker: The name of the entity whose quotation holds the verb, if known.
    """

    frame: Frame
    role: Role
    mention: Span
    scores: Mapping[str, float | None]
    counterparts: tuple[str, ...]
    counterpart_kind: Counterpart
    speaker: str | None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON-ready data."""
        return {
            **vars(self),
            "frame": self.frame.to_dict(),
            "mention": _located(self.mention),
            "power": self.power,
            "agency": self.agency,
            "scores": dict(self.scores),
            "counterparts": list(self.counterparts),
        }


@dataclass(frozen=True)
class Entity(_Scored):
    """A person, group or organisation in one document.

    Attributes:
        name: Unique in the document; a clash gets a suffix, as in "officer (2)".
        kind: "person", "group", "organization" or "other".
        pronouns: "she", "he" or "they" if the text uses one for the entity.
        named_by: Whether the name is a proper "name", a "noun" phrase or only a "pronoun".
        narrator: Whether this is the "I" outside quotations.
        mentions: In the order of the text, labelled "NAME", "NOUN" or "PRONOUN".
        members: For "they" after "Helen and Thomas", the names of the two.
        events: In the order of their verbs.
        scores: On each dimension, the mean over the events that are scored on it, or None.
    """

    name: str
    kind: Literal["person", "group", "organization", "other"]
    pronouns: Literal["she", "he", "they"] | None
    named_by: Literal["name", "noun", "pronoun"]
    narrator: bool
    mentions: tuple[Span, ...]
    members: tuple[str, ...]
    events: tuple[Event, ...]
    scores: Mapping[str, float | None]

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON-ready data."""
        return {
            **vars(self),
            "mentions": [_located(span) for span in self.mentions],
            "members": list(self.members),
            "events": [event.to_dict() for event in self.events],
            "power": self.power,
            "agency": self.agency,
            "scores": dict(self.scores),
        }

    def __repr__(self) -> str:
        return (
            f"Entity({self.name!r}, kind={self.kind!r}, power={self.power}, agency={self.agency}, "
            f"mentions={len(self.mentions)}, events={len(self.events)})"
        )

    def _repr_html_(self) -> str:
        counts = f"{counted(len(self.mentions), 'mention')} and {counted(len(self.events), 'event')}"
        rows = [
            [e.role, e.frame.predicate, *(signed(e.scores.get(name)) for name in self.scores), e.frame.verb.sent.text]
            for e in self.events[:_ROWS_SHOWN]
        ]
        means = ["mean", "", *map(signed, self.scores.values()), ""]
        caption = f"{self.name} ({self.kind}): {counts}.{_first_of(len(self.events))}"
        return html_table(caption, ["role", "predicate", *self.scores, "sentence"], [*rows, means])


class Entities(Mapping[str, Entity]):
    """A document's entities by name, most mentioned first. Prints as a table.

    Attributes:
        analysed: False if `entity_power` never saw the Doc, or its results were lost in saving.
    """

    def __init__(self, entities: Iterable[Entity], *, analysed: bool = True) -> None:
        self.analysed = analysed
        ranked = sorted(entities, key=lambda entity: -len(entity.mentions))
        self._by_name = {entity.name: entity for entity in ranked}

    def __getitem__(self, name: str) -> Entity:
        if name not in self._by_name:
            near = [known for known in self._by_name if str(name).lower() in known.lower()]
            near = near[:3] or get_close_matches(str(name), self._by_name)
            raise KeyError(f"No entity is named {name!r}." + (f" Did you mean one of {near}?" if near else ""))
        return self._by_name[name]

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """Return each entity by name, as JSON-ready data."""
        return {name: entity.to_dict() for name, entity in self.items()}

    def __repr__(self) -> str:
        if not self.analysed:
            return "Entities(not analysed)"
        header, rows = self._table()
        return table(rows, header=header, divider=True, aligns=["l", "l", *"r" * len(header[2:])]).strip("\n")

    def _repr_html_(self) -> str | None:
        header, rows = self._table()
        caption = f"Entities, most mentioned first: {len(self):,}.{_first_of(len(self))}"
        return html_table(caption, header, rows[:_ROWS_SHOWN]) if self.analysed else None

    def _table(self) -> tuple[tuple[str, ...], list[list[object]]]:
        in_context = [name for name in IN_CONTEXT if any(name in entity.scores for entity in self.values())]
        header = ("entity", "kind", "power", "agency", "mentions", "events", *in_context)
        rows: list[list[object]] = [
            [e.name, e.kind, signed(e.power), signed(e.agency), len(e.mentions), len(e.events)]
            + [signed(e.scores.get(name)) for name in in_context]
            for e in self.values()
        ]
        return header, rows


def mean_scores(events: Iterable[Event], dimensions: Iterable[str]) -> dict[str, float | None]:
    """Average each dimension over the events that are scored on it."""
    rows = [event.scores for event in events]
    columns = {name: [score for row in rows if (score := row.get(name)) is not None] for name in dimensions}
    return {name: fmean(column) if column else None for name, column in columns.items()}


def _first_of(n_rows: int) -> str:
    return f" The first {_ROWS_SHOWN} are shown." if n_rows > _ROWS_SHOWN else ""


def _located(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start_char": span.start_char, "end_char": span.end_char}
