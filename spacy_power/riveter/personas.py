"""A study reduced to Riveter's terms: lower-cased personas, their verbs and their mentions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from spacy_power.analysis.stats.estimates import estimate
from spacy_power.api import analyze
from spacy_power.run.pipeline import build_pipeline
from spacy_power.study import Study

VerbScores = Mapping[str, Mapping[str, float]]

_PASSAGE_SENTENCES = 20


@dataclass(frozen=True)
class Personas:
    """Three small tables, in which `doc` is a document's position.

    Attributes:
        uses: The `persona`, `doc`, `passage`, `predicate`, `role` and `score` of each agent and theme.
        mentions: The number `n` of mentions of each `persona` in each `doc`.
        wordings: The number `n` of mentions of each `persona` by each `wording`.
    """

    uses: pd.DataFrame
    mentions: pd.DataFrame
    wordings: pd.DataFrame

    @classmethod
    def of(cls, study: Study, dimension: str, names: list[str]) -> Personas:
        """Take a study's groups, or its entities if there are no `names`. Document ids must be positions."""
        if names:
            events = pd.concat([study.sentences([name]).assign(persona=name) for name in names], ignore_index=True)
            mentions = study.scores(by="doc_id", samples=0).rename(columns={"entity": "persona", "n_mentions": "n"})
            wordings = study.wordings().rename(columns={"entity": "persona"})
        else:
            events = study.events.assign(persona=_persona)
            mentions = study.mentions.assign(persona=_persona, wording=lambda table: table["wording"].str.lower(), n=1)
            wordings = mentions
        events = events[events["role"] != "target"]
        uses = events.assign(doc=events["doc_id"].astype(int), passage=events["sentence_id"] // _PASSAGE_SENTENCES)
        return cls(
            uses.assign(score=uses[dimension])[["persona", "doc", "passage", "predicate", "role", "score"]],
            mentions.assign(doc=mentions["doc_id"].astype(int)).groupby(["persona", "doc"], as_index=False)["n"].sum(),
            wordings.groupby(["persona", "wording"], as_index=False)["n"].sum(),
        )

    def deviations(self, samples: int) -> dict[str, float]:
        """Bootstrap each score's standard deviation, over documents or over the passages of a single one."""
        found = {}
        for persona, uses in self.uses.dropna(subset="score").groupby("persona"):
            units = uses["doc" if uses["doc"].nunique() > 1 else "passage"].to_numpy()
            scores = uses["score"].to_numpy(float)
            found[persona] = estimate(scores, units, samples=samples, bound=max(1, abs(scores).max())).sd
        return found

    def to_dict(self) -> dict[str, Any]:
        """Return JSON-ready data."""
        return {
            name: table.astype(object).where(table.notna(), None).to_dict("list") for name, table in vars(self).items()
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Personas:
        """Read what `to_dict` wrote."""
        uses, mentions, wordings = (pd.DataFrame(data[name]) for name in ("uses", "mentions", "wordings"))
        return cls(uses.astype({"score": float}), mentions, wordings)


def run(texts: list[str], verbs: VerbScores, dimension: str, people: list[str], patterns: Mapping[str, Any]) -> Study:
    """Analyse texts with a lexicon's verbs alone, whether or not they have an object."""
    lexicon = pd.DataFrame.from_dict(dict(verbs), orient="index").rename(columns=lambda role: f"{dimension}({role})")
    with TemporaryDirectory() as folder:
        lexicon.to_csv(path := Path(folder, "lexicon.tsv"), sep="\t", index_label="verb")
        connotation = {"lexicon": str(path), "predict": False, "require_theme": False}
        nlp = build_pipeline(None, {"power_connotation": connotation, "entity_power": {"people_words": people}})
        groups = {name: {"regex": [getattr(pattern, "pattern", pattern)]} for name, pattern in patterns.items()}
        return analyze({str(number): text for number, text in enumerate(texts)}, nlp=nlp, groups=groups)


def _persona(table: pd.DataFrame) -> pd.Series:
    # A study keeps each document's "I" apart, as "I [7]". Riveter pools them.
    return table["entity"].str.replace(r" \[\d+\]$", "", regex=True).str.lower()
