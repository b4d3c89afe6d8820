"""The interface of Riveter (Antoniak et al. 2023), so that its scripts run after a change of import.

docs/riveter.md says why the numbers differ from Riveter's own.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib import pyplot

from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.spelling import lemma
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import as_text, some
from spacy_power.files.options import typed_by_hand
from spacy_power.files.tables import read_table
from spacy_power.output.plots import bars, heatmaps
from spacy_power.riveter import personas, saving
from spacy_power.riveter.attributes import attribute_dicts
from spacy_power.riveter.personas import ByPersona, Personas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Riveter"]

_SAVED = ("verb_score_dict", "persona_sd_dict", "people_words", "texts", "text_ids", "_dimension")
_POSITIONS = {"agent": "nsubj", "theme": "dobj"}

Size = tuple[float, float] | None
File = str | Path | None


class Riveter:
    """Scores personas, which are lower-cased entity names, by the verbs of one lexicon.

    Args:
        filename: A file written by `save`, to go on from.

    Attributes:
        verb_score_dict: Each verb's "agent" and "theme" score.
        persona_sd_dict: Each score's standard deviation, if `train` was given `num_bootstraps`.

    docs/riveter.md lists the other dicts, which `train` fills.
    """

    def __init__(self, filename: File = None) -> None:
        self.verb_score_dict: dict[str, dict[str, float]] = {}
        self.persona_sd_dict: dict[str, float] = {}
        self.people_words: list[str] = []
        self.texts: list[str] = []
        self.text_ids: list[Any] = []
        self._dimension = "score"
        self._personas: Personas | None = None
        self.persona_score_dict: dict[str, float] = {}
        self.persona_count_dict: dict[str, int] = {}
        self.persona_match_count_dict: dict[str, int] = {}
        self.persona_polarity_verb_count_dict: dict[str, dict[str, dict[str, int]]] = {}
        self.entity_match_count_dict: dict[str, dict[str, int]] = {}
        self.id_persona_score_dict: dict[Any, dict[str, float]] = {}
        self.id_persona_count_dict: dict[Any, dict[str, int]] = {}
        self.id_nsubj_verb_count_dict: dict[Any, dict[tuple[str, str], int]] = {}
        self.id_dobj_verb_count_dict: dict[Any, dict[tuple[str, str], int]] = {}
        if filename is not None:
            self._load(Path(filename).expanduser())

    def save(self, filename: File = None) -> None:
        """Write the lexicon, the texts and the results as JSON, by default to riveter.json."""
        data = {name: getattr(self, name) for name in _SAVED}
        saving.write({**data, "personas": self._personas and self._personas.to_dict()}, filename)

    def _load(self, path: Path) -> None:
        data = saving.read(path, [*_SAVED, "personas"])
        vars(self).update({name: data[name] for name in _SAVED})
        if data["personas"]:
            self._set_results(Personas.from_dict(data["personas"]))

    def _set_results(self, results: Personas) -> None:
        self._personas = results
        self.persona_sd_dict = ByPersona(self.persona_sd_dict, results)
        self.persona_score_dict = self.get_score_totals()
        self.persona_count_dict = self.get_persona_counts()
        self.persona_polarity_verb_count_dict = self.get_persona_polarity_verb_count_dict()
        vars(self).update(attribute_dicts(results, self.text_ids))

    def load_sap_lexicon(self, dimension: str = "power") -> None:
        """Use the "power" or the "agency" of Sap et al. (2017)."""
        self._use("sap", dimension)

    def load_rashkin_lexicon(self, dimension: str = "effect") -> None:
        """Use a dimension of Rashkin et al. (2016), such as "effect", "state", "value" or "writer_perspective"."""
        self._use("rashkin", dimension)

    def _use(self, name: str, dimension: str) -> None:
        lexicon = load_lexicon(name)
        self._dimension = require(dimension, lexicon.dimensions, "dimension")
        rated = {verb: entry[dimension] for verb, entry in lexicon.entries.items() if dimension in entry}
        self.verb_score_dict = {verb: {"agent": a or 0.0, "theme": t or 0.0} for verb, (a, t) in rated.items()}

    def load_custom_lexicon(
        self, lexicon_path: str | Path, verb_column: str, agent_column: str, theme_column: str
    ) -> None:
        """Use a TSV, CSV or Excel file of numeric scores."""
        with typed_by_hand() as options:
            records = list(read_table(Path(lexicon_path).expanduser(), [verb_column], options))
        known = list(dict.fromkeys(name for record in records for name in record))
        columns = [require(name, known, "column") for name in (verb_column, agent_column, theme_column)]
        scores = {}
        for verb, agent, theme in ([as_text(record.get(name)) or "" for name in columns] for record in records):
            try:
                if verb or agent or theme:
                    scores[verb] = {"agent": float(agent or 0), "theme": float(theme or 0)}
            except ValueError:
                raise PowerError(f"{lexicon_path} gives {verb!r} {agent!r} and {theme!r}. Use numbers.") from None
        self.verb_score_dict, self._dimension = scores, "score"

    def set_people_words(self, people_words: Iterable[str] = (), load_default: bool = False) -> None:
        """Set more nouns that count as people. The built-in ones always count, whatever `load_default` is."""
        self.people_words = []
        self.add_people_words(people_words)

    def add_people_words(self, people_word: str | Iterable[str] = (), *, word: str | Iterable[str] = ()) -> None:
        """Count one more noun, or several, as people. `word` is another name for `people_word`."""
        for words in (people_word, word):
            self.people_words.extend([words] if isinstance(words, str) else words)

    def train(
        self,
        texts: Iterable[str],
        text_ids: Iterable[Hashable],
        num_bootstraps: int | None = None,
        persona_patterns_dict: Mapping[str, str] | None = None,
    ) -> None:
        """Analyse texts, in place of any earlier ones.

        Args:
            texts: The documents.
            text_ids: A different id for each.
            num_bootstraps: The number of samples behind `persona_sd_dict`.
            persona_patterns_dict: The only personas to score, each with a regex to search for in mentions.
        """
        if not self.verb_score_dict:
            raise PowerError("Load a lexicon first, as with `load_sap_lexicon('power')`.")
        documents, ids = _paired([texts] if isinstance(texts, str) else list(texts), list(text_ids))
        patterns = persona_patterns_dict or {}
        study = personas.run(documents, self.verb_score_dict, self._dimension, self.people_words, patterns)
        results = Personas.of(study, self._dimension, list(patterns))
        self.texts, self.text_ids = documents, ids
        self.persona_sd_dict = results.deviations(max(num_bootstraps, 10)) if num_bootstraps else {}
        self._set_results(results)

    @property
    def _results(self) -> Personas:
        if self._personas is None:
            raise PowerError("There are no results yet. Call `train(texts, text_ids)` first.")
        return self._personas

    def _in_doc(self, table: pd.DataFrame, doc_id: Hashable) -> pd.DataFrame:
        if doc_id not in self.text_ids:
            raise PowerError(f"No text has the id {doc_id!r}. The first ids are {self.text_ids[:3]}.")
        return table[table["doc"] == self.text_ids.index(doc_id)]

    @property
    def _scored(self) -> pd.DataFrame:
        return self._results.uses.dropna(subset="score")

    def get_score_totals(self, frequency_threshold: int = 0) -> dict[str, float]:
        """Return the mean score of each persona that has at least that many scored verbs."""
        return ByPersona(_means(self._scored, frequency_threshold), self._results)

    def get_scores_for_doc(self, doc_id: Hashable, frequency_threshold: int = 0) -> dict[str, float]:
        """Return the same for one document."""
        return ByPersona(_means(self._in_doc(self._scored, doc_id), frequency_threshold), self._results)

    def get_persona_counts(self) -> dict[str, int]:
        """Count each persona's mentions."""
        return self._counts(self._results.mentions.groupby("persona")["n"].sum())

    def count_personas_for_doc(self, doc_id: Hashable) -> dict[str, int]:
        """Count each persona's mentions in one document."""
        return self._counts(self._in_doc(self._results.mentions, doc_id).set_index("persona")["n"])

    def count_scored_verbs_for_doc(self, doc_id: Hashable) -> dict[str, int]:
        """Count each persona's scored verbs in one document."""
        return self._counts(self._in_doc(self._scored, doc_id).groupby("persona").size())

    def _counts(self, counts: pd.Series) -> dict[str, int]:
        return ByPersona(counts.to_dict(), self._results, int)

    def count_nsubj_for_doc(self, doc_id: Hashable, matched_only: bool = False) -> dict[tuple[str, str], int]:
        """Count each (persona, verb) in which the persona is the agent, or only those with a lexicon's verb."""
        return self._count("agent", doc_id, matched_only)

    def count_dobj_for_doc(self, doc_id: Hashable, matched_only: bool = False) -> dict[tuple[str, str], int]:
        """Count each (persona, verb) in which the persona is the theme, or only those with a lexicon's verb."""
        return self._count("theme", doc_id, matched_only)

    def _count(self, role: str, doc_id: Hashable, matched_only: bool) -> dict[tuple[str, str], int]:
        uses = self._in_doc(self._scored if matched_only else self._results.uses, doc_id)
        return ByPersona(
            uses[uses["role"] == role].groupby(["persona", "predicate"]).size().to_dict(), self._results, int
        )

    def get_persona_cluster(self, persona: str) -> dict[str, int]:
        """Count a persona's mentions by their lower-cased wording."""
        wordings = self._results.wordings
        return wordings[wordings["persona"] == self._results.find(persona)].set_index("wording")["n"].to_dict()

    def get_persona_polarity_verb_count_dict(self) -> dict[str, dict[str, dict[str, int]]]:
        """Count the verbs that raise ("positive") and lower ("negative") each persona's score, as "hear_nsubj"."""
        counts: dict[str, dict[str, dict[str, int]]] = {}
        for verb in self._verbs().itertuples():
            sides = counts.setdefault(verb.entity, {"positive": {}, "negative": {}})
            if verb.score:
                sides["positive" if verb.score > 0 else "negative"][f"{verb.predicate}_{verb.role}"] = verb.n
        return ByPersona(counts, self._results)

    def _verbs(self) -> pd.DataFrame:
        uses = self._scored.assign(entity=self._scored["persona"], role=self._scored["role"].map(_POSITIONS))
        verbs = uses.groupby(["entity", "predicate", "role", "score"]).size().reset_index(name="n")
        return verbs.sort_values("n", ascending=False, kind="stable")

    def get_documents_for_verb(self, target_verb: str) -> tuple[list[Any], list[str]]:
        """Return the ids and texts of the documents in which a persona is the verb's agent or theme."""
        uses = self._results.uses
        return self._documents(uses[uses["predicate"].isin([target_verb.lower(), lemma(target_verb)])])

    def get_documents_for_persona(self, target_persona: str) -> tuple[list[Any], list[str]]:
        """Return the ids and texts of the documents that mention a persona."""
        mentions = self._results.mentions
        return self._documents(mentions[mentions["persona"] == self._results.find(target_persona)])

    def _documents(self, table: pd.DataFrame) -> tuple[list[Any], list[str]]:
        docs = sorted(set(table["doc"]))
        return [self.text_ids[doc] for doc in docs], [self.texts[doc] for doc in docs]

    def plot_scores(
        self,
        title: str = "Personas by Score",
        frequency_threshold: int = 0,
        number_of_scores: int = 10,
        target_personas: Iterable[str] | None = None,
        figsize: Size = None,
        output_path: File = None,
    ) -> Figure:
        """Draw the highest scores, the lowest if `number_of_scores` is negative, or those of `target_personas`."""
        scores = self.get_score_totals(frequency_threshold)
        if target_personas:
            names = [target_personas] if isinstance(target_personas, str) else target_personas
            found = {name: self._results.find(name) for name in names}
            if unknown := [name for name, persona in found.items() if persona not in scores]:
                warnings.warn(f"There is no score to draw for {some(unknown)}.", stacklevel=2)
            scores = {persona: scores[persona] for persona in found.values() if persona and persona in scores}
            number_of_scores = len(scores)
        return _finish(
            bars.bar_plot(_ends(scores, number_of_scores), self.persona_sd_dict, title), figsize, output_path
        )

    def plot_scores_for_doc(
        self,
        doc_id: Hashable,
        number_of_scores: int = 10,
        title: str = "Personas by Score",
        frequency_threshold: int = 0,
    ) -> Figure:
        """Draw the highest or the lowest scores in one document."""
        scores = self.get_scores_for_doc(doc_id, frequency_threshold)
        return _finish(bars.bar_plot(_ends(scores, number_of_scores), {}, title), None, None)

    def plot_verbs_for_persona(self, persona: str, figsize: Size = None, output_path: File = None) -> Figure:
        """Draw a heatmap of the verbs that raise and lower a persona's score."""
        verbs = self._verbs()
        verbs = verbs[
            verbs["entity"]
            == require(self._results.find(persona) or persona, verbs["entity"].unique().tolist(), "scored persona")
        ]
        return _finish(heatmaps.verb_heatmap(verbs, self._dimension, 10, graded=False), figsize, output_path)


def _paired(texts: list[str], ids: list[Any]) -> tuple[list[str], list[Any]]:
    """Pair texts with ids for as long as both last, as Riveter does."""
    n = min(len(texts), len(ids))
    if len(texts) != len(ids):
        warnings.warn(f"There are {len(texts)} texts and {len(ids)} ids. Only the first {n} are used.", stacklevel=3)
    ids = [each.item() if isinstance(each, np.generic) else each for each in ids[:n]]
    if repeated := [each for each, count in Counter(ids).items() if count > 1]:
        raise PowerError(f"Two texts have the id {repeated[0]!r}. Give each its own.")
    return texts[:n], ids


def _means(uses: pd.DataFrame, threshold: int) -> dict[str, float]:
    scores = uses.groupby("persona")["score"]
    return scores.mean()[scores.size() >= threshold].to_dict()


def _ends(scores: Mapping[str, float], number: int) -> dict[str, float]:
    ranked = sorted(scores.items(), key=lambda item: -item[1])
    return dict(ranked[number:] if number < 0 else ranked[:number])


def _finish(figure: Figure, figsize: Size, output_path: File) -> Figure:
    if figsize:
        figure.set_size_inches(figsize)
    for axes in figure.axes:  # As the figure's title, it has the whole width.
        if title := axes.get_title("left") or axes.get_title():
            figure.suptitle(title, size="medium", parse_math=False)
            axes.set(title="")
            axes.set_title("", loc="left")
        axes.xaxis.label.set_wrap(True)
    for text in figure.texts:
        text.set_wrap(True)
    if output_path:
        figure.savefig(output_path, dpi=300)
    # Riveter's scripts go on with `plt.show()` or `plt.savefig()`, so pyplot must know the figure.
    pyplot.figure(FigureClass=lambda **_: figure)  # type: ignore[arg-type]
    return figure
