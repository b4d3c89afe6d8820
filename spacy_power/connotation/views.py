"""What the head sees of a predicate: the states of frozen encoders that read it in probes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_power.connotation.encoders import Encoders, Reading
from spacy_power.connotation.probes import Prompt, fill, slots
from spacy_power.connotation.scores import Use
from spacy_power.errors import PowerError

# It favours neither side, so it shows what a sentence and its arguments imply without the predicate.
_NEUTRAL = "meet"
_ARGUMENT_WORDS = 12


@dataclass(frozen=True)
class View:
    """One encoder reading one template.

    Attributes:
        encoder: A model's name on the hub, optionally with "@revision", or its folder.
        layer: The layer to read.
        template: As `probes.fill` takes it.
        positions: Any of "verb", "mask", "all" and words of the template.
        pairs: Names for the agent and the theme. The states are averaged over them.
    """

    encoder: str
    layer: int
    template: str
    positions: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> "View":
        """Build a view from a section of a config, and check it."""
        pairs = tuple(map(tuple, settings.get("pairs") or [("", "")]))
        view = cls(**{**settings, "positions": tuple(settings["positions"]), "pairs": pairs})
        filled = slots(view.template)
        readable = {"verb", "all"} | (filled & {"mask"}) | (set(view.template.split()) - {"mask"})
        if not filled & {"verb", "lemma"} or set(view.positions) - readable:
            raise PowerError(
                f"Cannot read {list(view.positions)} in {view.template!r}. A template needs {{verb}} or {{lemma}}, "
                "and the positions are 'verb', 'all', any of its words and, if it has a {mask}, 'mask'."
            )
        return view

    def of_predicates(self, encoders: Encoders, predicates: Sequence[str]) -> np.ndarray:
        """Return states shaped (predicates, positions, width), with names as the arguments."""
        by_pair = ([fill(self.template, predicate, *pair) for predicate in predicates] for pair in self.pairs)
        return np.mean([self._read(encoders, prompts) for prompts in by_pair], axis=0)

    def of_uses(self, encoders: Encoders, uses: Sequence[Use]) -> np.ndarray:
        """Return states shaped (uses, positions, width), with each use's own arguments.

        As the paper subtracts its prior, this subtracts the state that a neutral verb has in the same place,
        so that "the president" does not lend power to every verb. A template with a mask follows the sentence.
        """
        filled = slots(self.template)
        if "agent" not in filled:
            return self.of_predicates(encoders, [use.predicate for use in uses])

        def prompt(use: Use, predicate: str) -> Prompt:
            agent, theme = _argument(use.agent), _argument(use.theme)
            sentence = " ".join(use.sentence.split()) + " " if "mask" in filled else ""
            return fill(self.template, predicate, agent, theme, before=sentence)

        real = self._read(encoders, [prompt(use, use.predicate) for use in uses])
        prior = self._read(encoders, [prompt(use, _NEUTRAL) for use in uses])
        return real - prior + self.of_predicates(encoders, [_NEUTRAL])

    def _read(self, encoders: Encoders, prompts: list[Prompt]) -> np.ndarray:
        rows = {prompt: i for i, prompt in enumerate(dict.fromkeys(prompts))}
        states = encoders.read(Reading(self.encoder, self.layer, self.positions), list(rows))
        return states[[rows[prompt] for prompt in prompts]].astype(np.float32)


def side_by_side(states: Sequence[np.ndarray]) -> np.ndarray:
    """Join the states of several views into one row for each predicate."""
    return np.hstack([view.reshape(len(view), -1) for view in states])


def _argument(words: str | None) -> str:
    return " ".join((words or "someone").split()[:_ARGUMENT_WORDS])
