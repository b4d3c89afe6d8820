"""Train the transformer model on the labels, let it label much more text, and train the fast model on that."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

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


class Distiller:
    """Trains both models.

    Args:
        corpus: The examples.
        config: As in configs/context.cfg.
        load_encoder: Gives a fresh tokenizer and encoder by name.
    """

    def __init__(
        self, corpus: Corpus, config: Mapping[str, Any], load_encoder: Callable[[str], tuple[Any, Any]]
    ) -> None:
        self.corpus, self.config, self.load_encoder = corpus, config, load_encoder
        self.known = corpus.labelled + corpus.words
        self.held_out = items_of(corpus.held_out)

    def transformer(self) -> StoredModel:
        """Train the transformer model on the labels."""
        torch.manual_seed(0)
        settings = self.config["transformer"]
        tokenizer, encoder = self.load_encoder(settings["encoder"])
        reader = Reader(tokenizer, encoder, common_facts(self.known), len(TARGETS))
        add_deltas(reader, settings["rank"])
        train_reader(reader, self.known, settings)
        report("transformer", read_all(reader, self.corpus.held_out), self.held_out)
        meta = {"model": "transformer", "encoder": settings["encoder"], "layers": encoder.config.num_hidden_layers}
        return StoredModel.build(meta, deltas_of(reader))

    def pseudo_labelled(self, transformer: StoredModel) -> list[Example]:
        """Return the labelled examples, and the others with the guesses of two teachers as their labels.

        The teachers are the transformer model and a fast network. They err in different ways, so their mean is better
        than either.
        """
        torch.manual_seed(0)
        asked = self.corpus.held_out + self.corpus.unlabelled
        settings = {**self.config["fast"], **self.config["fast_teacher"]}
        network = self._new_fast(self.known + self.corpus.unlabelled, settings)
        train_fast(network, items_of(self.known), settings)
        reader = Reader.from_weights(*self.load_encoder(transformer.meta["encoder"]), transformer.weights)
        share = settings["share"]
        mean = share * network.predict(items_of(asked)) + (1 - share) * read_all(reader, asked)
        report("teachers", mean[: len(self.held_out)], self.held_out)
        rows = mean[len(self.held_out) :].clip(-1, 1).tolist()
        guesses = (dict(zip(TARGETS[:N_KEPT], row, strict=True)) for row in rows)
        guessed = [
            Example(words, [item._replace(targets=next(guesses) | item.targets, weight=1.0) for item in items])
            for words, items in self.corpus.unlabelled
        ]
        return self.known + guessed

    def fast(self, examples: list[Example]) -> StoredModel:
        """Train the fast model."""
        torch.manual_seed(0)
        settings = self.config["fast"]
        network = self._new_fast(examples, settings)
        train_fast(network, items_of(examples), settings)
        report("fast", network.predict(self.held_out), self.held_out)
        return StoredModel.build({"model": "fast", "encoder": settings["encoder"]}, network.compile())

    def _new_fast(self, examples: list[Example], settings: Mapping[str, Any]) -> FastNetwork:
        tokenizer, encoder = self.load_encoder(settings["encoder"])
        words = choose_words(items_of(examples), settings["words"])
        return new_fast(words, embed_words(words, tokenizer, encoder), settings).to(encoder.device)
