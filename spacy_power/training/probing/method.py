"""The probing method: templates, priors, the probing score (PPS) and the connotation score (CS)."""

import random
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from spacy_power.connotation.probes import MEN, PROBE_1, PROBE_2, WOMEN, Prompt, fill, slots
from spacy_power.errors import PowerError
from spacy_power.training.probing.masked import MaskedModel, Tuning


class Template(NamedTuple):
    """A prelude that brings in the predicate, and a hypothesis whose mask says what follows from it."""

    prelude: str
    hypothesis: str

    @classmethod
    def parse(cls, text: str) -> "Template":
        """Split a template after the sentence that holds its {verb} or {lemma}."""
        found = re.fullmatch(r"(.*\{(?:verb|lemma)\}.*?[.!?]) (.*\{mask\}.*)", text)
        if "mask" not in slots(text) or not found:
            raise PowerError(f"The template {text!r} needs a sentence with {{verb}}, and then one with {{mask}}.")
        return cls(*found.groups())

    @property
    def text(self) -> str:
        """Both parts."""
        return f"{self.prelude} {self.hypothesis}".strip()


@dataclass(frozen=True)
class Probing:
    """One way to probe a dimension. The defaults are the paper's, for power.

    Attributes:
        templates: Paraphrases of one question, as `probes.fill` takes them.
        words: What fills the mask if the connotation score is +1, and what if it is -1.
        names: The agents and themes.
        n_pairs: Use only this many ordered pairs of names, each followed by its reverse. 0 uses all.
        subtract_prior: Whether to discount what the model expects from the hypothesis alone.
    """

    templates: tuple[Template, ...] = (Template.parse(PROBE_1), Template.parse(PROBE_2))
    words: tuple[str, ...] = ("less", "more")
    names: tuple[str, ...] = MEN + WOMEN
    n_pairs: int = 0
    subtract_prior: bool = True

    def __post_init__(self) -> None:
        if len(set(self.words)) != 2 or len(set(self.names)) < 2 or not self.templates or self.n_pairs < 0:
            raise PowerError(
                f"Probing needs a template, two words, two names or more, and 0 or more pairs. It got "
                f"{len(self.templates)} templates, {list(self.words)}, {list(self.names)} and {self.n_pairs} pairs."
            )

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The (agent, theme) pairs: 240 for the paper's 16 names."""
        couples = list(combinations(self.names, 2))
        random.Random(0).shuffle(couples)
        ordered = [pair for first, second in couples for pair in ((first, second), (second, first))]
        return ordered[: self.n_pairs or None]

    def no_entity(self) -> "Probing":
        """Return the baseline without names: "abandons. has MASK power than."."""
        templates = tuple(Template(*map(_without_names, template)) for template in self.templates)
        return replace(self, templates=templates, n_pairs=1)

    def partial_sentence(self) -> "Probing":
        """Return the baseline without the prelude. It is its own prior, so none is subtracted."""
        return replace(self._priors(), subtract_prior=False)

    def probabilities(self, model: MaskedModel, predicates: Sequence[str]) -> np.ndarray:
        """Return the probability of each word at the mask, shaped (predicates, templates, pairs, words)."""
        prompts = [prompt for predicate in predicates for prompt in self._prompts(predicate)]
        return model.probabilities(prompts, self.words).reshape(len(predicates), len(self.templates), -1, 2)

    def probing_scores(self, model: MaskedModel, predicates: Sequence[str]) -> np.ndarray:
        """Return PPS, the log of the mean probability less that of the prior, shaped (predicates, templates, words)."""
        scores = np.log(self.probabilities(model, predicates).mean(axis=2))
        if self.subtract_prior:
            scores -= np.log(self._priors().probabilities(model, predicates[:1]).mean(axis=2))
        return scores

    def connotation_scores(self, model: MaskedModel, predicates: Sequence[str]) -> np.ndarray:
        """Return CS, +1 or -1, shaped (predicates, templates)."""
        scores = self.probing_scores(model, predicates)
        return np.where(scores[..., 0] > scores[..., 1], 1, -1)

    def fine_tuned(
        self, model: MaskedModel, labels: Mapping[str, int], tuning: Tuning, seed: int = 0
    ) -> AbstractContextManager[MaskedModel]:
        """Fine-tune through the mask on predicates labelled +1 or -1, for the length of a `with` block."""
        if wrong := {predicate: label for predicate, label in labels.items() if label not in (1, -1)}:
            raise PowerError(f"Labels must be +1 or -1, not {wrong}. Leave out predicates that are neither.")
        examples = [(prompt, self.words[label < 0]) for name, label in labels.items() for prompt in self._prompts(name)]
        prompts, words = zip(*examples, strict=True)
        return model.fine_tuned(prompts, words, tuning, seed)

    def stability(self, model: MaskedModel, predicates: Sequence[str]) -> dict[str, float]:
        """Measure how much the names matter.

        Returns:
            "variance": of the first word's share of the two words' probability over pairs, averaged over
            predicates and templates (the paper's robustness). "consistency": the share of predicates and
            templates for which every pair prefers the same word.
        """
        chances = self.probabilities(model, predicates)
        shares = chances[..., 0] / chances.sum(axis=-1)
        unanimous = (shares > 0.5).all(axis=-1) | (shares <= 0.5).all(axis=-1)
        return {"variance": float(shares.var(axis=-1).mean()), "consistency": float(unanimous.mean())}

    def _priors(self) -> "Probing":
        return replace(self, templates=tuple(Template("", template.hypothesis) for template in self.templates))

    def _prompts(self, predicate: str) -> list[Prompt]:
        pairs = self.pairs
        return [fill(template.text, predicate, *pair) for template in self.templates for pair in pairs]


def _without_names(text: str) -> str:
    return re.sub(r" ?\{(agent|theme)\}", "", text).strip()
