"""Train teachers on the labels, let them label much more text, and teach both shipped models from that."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from spacy_power.connotation.in_context.reader import Reader
from spacy_power.connotation.in_context.stored import StoredModel
from spacy_power.training.context.fast import FastNetwork, choose_words, embed_words, new_fast, train_fast
from spacy_power.training.context.fitting import report
from spacy_power.training.context.records import N_KEPT, TARGETS, Example, items_of, read_examples
from spacy_power.training.context.transformer import add_deltas, common_facts, deltas_of, read_all, train_reader


class Corpus(NamedTuple):
    """The files that `prepare` writes."""

    labelled: list[Example]
    words: list[Example]
    held_out: list[Example]
    unlabelled: list[Example]

    @classmethod
    def from_disk(cls, folder: Path) -> "Corpus":
        """Read the examples."""
        return cls(*(read_examples(folder / f"{name}.jsonl.xz") for name in cls._fields))


class School:
    """Trains the teachers and their two pupils.

    Args:
        corpus: The examples.
        config: As in configs/context.cfg.
        load_encoder: Gives a fresh tokenizer and encoder with so many layers, or all for None.
    """

    def __init__(
        self, corpus: Corpus, config: Mapping[str, Any], load_encoder: Callable[[int | None], tuple[Any, Any]]
    ) -> None:
        self.corpus, self.config, self.load_encoder = corpus, config, load_encoder
        self.known = corpus.labelled + corpus.words
        self.held_out = items_of(corpus.held_out)

    def teach(self, seed: int) -> np.ndarray:
        """Train one teacher, and return its scores for the held-out and then the unlabelled items."""
        torch.manual_seed(seed)
        asked = self.corpus.held_out + self.corpus.unlabelled
        reader = Reader(*self.load_encoder(None), common_facts(self.known), len(TARGETS))
        train_reader(reader, self.known, self.config["teacher"])
        settings = {**self.config["fast"], **self.config["fast_teacher"]}
        network = self._new_fast(self.known + self.corpus.unlabelled, settings)
        train_fast(network, items_of(self.known), settings)
        # The two err in different ways, so their mean is better than either.
        share = self.config["fast_teacher"]["share"]
        scores = (1 - share) * read_all(reader, asked) + share * network.predict(items_of(asked))
        report(f"teacher {seed}", scores[: len(self.held_out)], self.held_out)
        return scores

    def lessons(self, taught: Sequence[np.ndarray]) -> list[Example]:
        """Return the labelled examples, and the others with the mean of the teachers' scores as their labels."""
        mean = np.mean(taught, axis=0).clip(-1, 1)
        report("all teachers", mean[: len(self.held_out)], self.held_out)
        guesses = (dict(zip(TARGETS[:N_KEPT], row, strict=True)) for row in mean[len(self.held_out) :].tolist())
        weight = self.config["teacher"]["weight"]
        guessed = [
            Example(words, [item._replace(targets=next(guesses) | item.targets, weight=weight) for item in items])
            for words, items in self.corpus.unlabelled
        ]
        return self.known * self.config["teacher"]["repeats"] + guessed

    def fast(self, lessons: list[Example]) -> StoredModel:
        """Train the fast model."""
        torch.manual_seed(0)
        network = self._new_fast(lessons, self.config["fast"])
        train_fast(network, items_of(lessons), self.config["fast"])
        report("fast", network.predict(self.held_out), self.held_out)
        return StoredModel.build({"model": "fast", "encoder": self.config["encoder"]["name"]}, network.compile())

    def transformer(self, lessons: list[Example]) -> StoredModel:
        """Train the transformer model."""
        torch.manual_seed(0)
        settings = self.config["transformer"]
        reader = Reader(*self.load_encoder(settings["layers"]), common_facts(lessons), len(TARGETS))
        add_deltas(reader, settings["rank"])
        train_reader(reader, lessons, settings)
        report("transformer", read_all(reader, self.corpus.held_out), self.held_out)
        meta = {"model": "transformer", "encoder": self.config["encoder"]["name"], "layers": settings["layers"]}
        return StoredModel.build(meta, deltas_of(reader))

    def _new_fast(self, examples: list[Example], settings: Mapping[str, Any]) -> FastNetwork:
        tokenizer, encoder = self.load_encoder(None)
        words = choose_words(items_of(examples), settings["words"])
        return new_fast(words, embed_words(words, tokenizer, encoder), settings).to(encoder.device)
