"""Score stored events anew, without parsing again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis import scorer_settings
from spacy_power.analysis.corrections import check_file, read_mapping
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.references import cite_lexicon
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import IN_CONTEXT, PredicateScore, RoleScores, frame_scores
from spacy_power.errors import PowerError
from spacy_power.store.schema import score_columns

Location = str | PathLike[str]
Corrections = Location | Mapping[str, Any]

_USE = ["predicate", "role", "has_theme", "reflexive", "negated"]


@dataclass(frozen=True)
class Rescoring:
    """The scores that replace the stored ones. They are saved with the study, so no lexicon is needed to load it.

    Attributes:
        entries: Scores by predicate, which win on the dimensions that they have.
        alone: Whether all else is unscored.
        targets: If targets are scored as themes, the scores of their predicates.
        dimensions: Those of the lexica applied.
        steps: What was done, in words.
    """

    entries: Mapping[str, PredicateScore] = field(default_factory=dict)
    alone: bool = False
    targets: Mapping[str, PredicateScore] | None = None
    dimensions: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()

    def with_lexicon(self, linked: LinkedStudy, lexicon: Location | list[Location], predict: bool) -> Rescoring:
        """Let a lexicon's entries win, or stand alone."""
        scorer = Scorer(lexicon=lexicon, predict=False)
        score_columns(scorer.dimensions)
        if clashes := set(scorer.dimensions) & set(IN_CONTEXT):
            raise PowerError(f"A lexicon scores verbs, so it cannot give {min(clashes)}. Rename its column.")
        if clashes := set(scorer.dimensions) & set(linked.documents):
            raise PowerError(f"The lexicon's dimension {min(clashes)!r} is also a metadata column. Rename it.")
        found = scorer.score_predicates(_verbs(linked.events)["predicate"].unique())
        names = " and ".join(map(cite_lexicon, scorer.describe()["lexica"]))
        start = self if predict else replace(self, entries={}, alone=True)
        start = replace(start, dimensions=tuple(dict.fromkeys([*self.dimensions, *scorer.dimensions])))
        return start._with(
            found, f"Verbs were rescored with {names}{'' if predict else ', and other verbs left unscored'}."
        )

    def with_corrections(self, linked: LinkedStudy, corrections: Corrections) -> Rescoring:
        """Let the user's own labels win."""
        predicates = dict.fromkeys(_verbs(linked.events)["predicate"].unique())
        dimensions = [*_dimensions(linked), *self.dimensions]
        if isinstance(corrections, Mapping):
            found, start = read_mapping(corrections, predicates, dimensions), self
        else:
            labelled, withdrawn = check_file(corrections, predicates)
            from_file = Rescoring().with_lexicon(linked, corrections, predict=True) if labelled else Rescoring()
            found = [replace(entry, source="corrected") for entry in from_file.entries.values()]
            found += read_mapping(withdrawn, predicates, [*dimensions, *from_file.dimensions])
            start = replace(self, dimensions=tuple(dict.fromkeys([*self.dimensions, *from_file.dimensions])))
        verbs = ", ".join(sorted({entry.predicate for entry in found}))
        return start._with(found, f"The scores of these verbs were corrected: {verbs}.")

    def with_targets(self, linked: LinkedStudy) -> Rescoring:
        """Score targets as if they were themes."""
        labels = scorer_settings.labels_of_targets(linked)
        if labels is None:
            raise PowerError(
                "This study is of an earlier format, which did not keep the labels of the verbs that have targets, "
                "and its head or lexicon is not to hand. Analyse the texts again."
            )
        targets = {each.predicate: each for each in labels if each.scores}
        return replace(self, targets=targets, steps=(*self.steps, "Targets were scored as themes."))

    def _with(self, found: Iterable[PredicateScore], step: str) -> Rescoring:
        entries = dict(self.entries)
        for new in filter(lambda score: score.scores, found):
            entries[new.predicate] = entries.get(new.predicate, new).overridden_by(new)
        return replace(self, entries=entries, steps=(*self.steps, step))

    def apply(self, linked: LinkedStudy) -> pd.DataFrame:
        """Return the events with their new scores and sources, and the confidence of each score that was set."""
        if not self.steps:
            return linked.events
        events = linked.events.copy()
        for dimension in dict.fromkeys([*_dimensions(linked), *self.dimensions]):
            if self.alone or dimension not in events:
                events[dimension] = np.nan
            events[f"confidence_{dimension}"] = np.nan
        if self.alone:
            events["source"] = events["source"].where(np.zeros(len(events), bool))
        rules = scorer_settings.frame_rules(linked.stored.manifest)
        is_verb = events["trigger"].eq("verb") & events["role"].isin(["agent", "theme", "target"])
        is_target = is_verb & events["role"].eq("target")
        if self.targets is None:
            _score(events, is_verb & ~is_target, self.entries, rules)
            return events
        gained = is_target | (
            ~events["has_theme"] & is_target.groupby([events["doc"], events["frame_id"]]).transform("any")
        )
        events.loc[gained, "has_theme"] = True
        events.loc[is_target, "reflexive"] = False
        _score(events, gained, {} if self.alone else self.targets, rules)
        _score(events, is_verb, self.entries, rules)
        return events

    def to_dict(self) -> dict[str, Any]:
        """Return JSON-ready data."""
        tables = {"entries": self.entries, "targets": self.targets}
        return {
            **vars(self),
            **{key: table and {k: vars(v) for k, v in table.items()} for key, table in tables.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Rescoring:
        """Read what `to_dict` wrote."""

        def restore(entry: Mapping[str, Any]) -> PredicateScore:
            return PredicateScore(**{**entry, "scores": {k: RoleScores(*v) for k, v in entry["scores"].items()}})

        entries, targets = (
            data[key] and {k: restore(v) for k, v in data[key].items()} for key in ("entries", "targets")
        )
        return cls(entries, data["alone"], targets, tuple(data["dimensions"]), tuple(data["steps"]))


def _verbs(events: pd.DataFrame) -> pd.DataFrame:
    """Leave out the events of nouns and states, which have the scores in context alone."""
    return events[events["trigger"] == "verb"]


def _dimensions(linked: LinkedStudy) -> list[str]:
    return [name for name in linked.stored.dimensions if name not in IN_CONTEXT]


def _score(events: pd.DataFrame, rows: pd.Series, entries: Mapping[str, PredicateScore], rules: Mapping) -> None:
    """Set the scores of some rows in place, once for each kind of use."""
    uses = events.loc[rows & events["predicate"].isin(list(entries)), _USE]
    kind_of = uses.groupby(_USE, sort=False).ngroup().to_numpy()
    changes = []
    for predicate, role, has_theme, reflexive, negated in uses.drop_duplicates().itertuples(index=False):
        entry = entries[predicate]
        scores = frame_scores(entry, has_theme=has_theme, reflexive=reflexive, negated=negated, **rules)
        change: dict[str, Any] = {"source": entry.source} if scores else {}
        for dimension, pair in scores.items():
            change[dimension] = pair.agent if role == "agent" else pair.theme
            change[f"confidence_{dimension}"] = entry.confidence.get(dimension)
        changes.append(change)
    for column in {name for change in changes for name in change}.intersection(events):
        changed = np.array([column in change for change in changes])[kind_of]
        values = np.array([change.get(column) for change in changes], dtype=object if column == "source" else float)
        events.loc[uses.index[changed], column] = values[kind_of[changed]]
