"""A study reduced to Riveter's terms: lower-cased personas, their verbs and their mentions."""

from __future__ import annotations

import hashlib
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import pandas as pd

from spacy_power.analysis.stats.estimates import estimate
from spacy_power.api import analyze
from spacy_power.connotation.lexica import Lexicon
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import RoleScores
from spacy_power.connotation.spelling import lemma
from spacy_power.entities.linking.kinds import Kind
from spacy_power.errors import PowerError
from spacy_power.files.cells import some
from spacy_power.frames.words import PRONOUNS
from spacy_power.pipeline.loading import load_parser
from spacy_power.run.pipeline import DEFAULT_MODEL
from spacy_power.study import Study

VerbScores = Mapping[str, Mapping[str, float]]

_PASSAGE_SENTENCES = 20


class ByPersona(dict[Any, Any]):
    """A dict in which a short name finds its persona too, and a stranger gets the `default`, if there is one."""

    def __init__(self, values: Mapping[Any, Any], personas: Personas, default: Callable[[], Any] | None = None) -> None:
        super().__init__(values)
        self._personas, self._default = personas, default

    def __missing__(self, name: str) -> Any:
        if isinstance(name, str) and (persona := self._personas.find(name)) in self:
            return self[persona]
        if self._default is None:
            raise KeyError(name)
        return self._default()

    def __reduce__(self) -> tuple:
        return dict, (dict(self),)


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
            # A study keeps each document's "I" apart. Riveter pools them.
            plain = study._filtered.linked.entities.set_index("entity")["plain_name"].str.lower()
            events, mentions = (
                table.assign(persona=table["entity"].map(plain)) for table in (study.events, study.mentions)
            )
            mentions = mentions.assign(wording=mentions["wording"].str.lower(), n=1)
            wordings = mentions
        events = events[events["role"].isin(["agent", "theme"])]
        uses = events.assign(doc=events["doc_id"].astype(int), passage=events["sentence_id"] // _PASSAGE_SENTENCES)
        return cls(
            uses.assign(score=uses[dimension])[["persona", "doc", "passage", "predicate", "role", "score"]],
            mentions.assign(doc=mentions["doc_id"].astype(int)).groupby(["persona", "doc"], as_index=False)["n"].sum(),
            wordings.groupby(["persona", "wording"], as_index=False)["n"].sum(),
        )

    def find(self, name: str) -> str | None:
        """Return the persona that a name means in any letter case, also if it is a short name such as "Elizabeth"."""
        counts = self.mentions.groupby("persona")["n"].sum().sort_values(ascending=False, kind="stable")
        wanted = " ".join(name.lower().split())
        same = [persona for persona in counts.index if persona.lower() == wanted]
        if same or wanted in PRONOUNS:
            return name if name in same else next(iter(same), None)
        called = self.wordings[self.wordings["wording"] == wanted].sort_values("n", ascending=False, kind="stable")
        found = called["persona"].tolist() or [each for each in counts.index if f" {wanted} " in f" {each} "]
        if len(found) > 1:
            warnings.warn(f"{name!r} is taken for {found[0]!r}, but may be {some(found[1:])}.", stacklevel=3)
        return next(iter(found), None)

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
    nlp = load_parser(DEFAULT_MODEL)
    settings = {"require_theme": False, "in_context": "none", "triggers": "verbs"}
    connotation: Any = nlp.add_pipe("power_connotation", config=settings)
    connotation.scorer = Scorer(lexicon=_lexicon(verbs, dimension), predict=False)
    kinds = {"kinds": list(get_args(Kind))} if patterns else {}  # A pattern may be for a wolf or a virus.
    nlp.add_pipe("entity_power", config={"people_words": people, **kinds})
    groups = {
        name: {"regex": [getattr(pattern, "pattern", pattern)], "match": "any"} for name, pattern in patterns.items()
    }
    return analyze({str(number): text for number, text in enumerate(texts)}, nlp=nlp, groups=groups)


def _lexicon(verbs: VerbScores, dimension: str) -> Lexicon:
    entries: dict[str, dict[str, RoleScores]] = {}
    for verb, scores in verbs.items():
        roles = (None if pd.isna(score := scores.get(role)) else float(score) for role in ("agent", "theme"))  # type: ignore[arg-type]
        entry = {dimension: RoleScores(*roles)}
        if entries.setdefault(lemma(verb), entry) != entry:
            raise PowerError(f"The lexicon scores {lemma(verb)!r} twice, differently, once as {verb!r}. Keep one.")
    return Lexicon(
        "Riveter's lexicon",
        hashlib.md5(repr(entries).encode(), usedforsecurity=False).hexdigest(),
        (dimension,),
        entries,
    )
