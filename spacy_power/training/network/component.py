"""The trainable component `power_network`, and its corpus. `spacy train --code` registers them."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import ArgsKwargs, Model, Optimizer
from thinc.util import get_torch_default_device

from spacy_power.connotation.encoders import half_precision, load_pretrained
from spacy_power.network.heads import Heads
from spacy_power.network.pieces import Splitter
from spacy_power.training.network.model import WordNetwork, loss_of
from spacy_power.training.network.samples import Sample, read_samples
from spacy_power.training.network.storing import restore

_SAMPLE = "power_sample"
# Batches are made of samples of like length, from this many at a time.
_POOL = 2000


class PowerNetwork(TrainablePipe):
    """Trains an encoder and its heads.

    Args:
        task: "reader" or "context", which names a package of `training` with a module `task`.
    """

    def __init__(self, nlp: Language, name: str, task: str) -> None:
        self.vocab, self.name, self.scorer = nlp.vocab, name, None
        self.cfg: dict[str, Any] = {}
        self.task: Any = import_module(f"spacy_power.training.{task}.task")
        self.heads: Heads = self.task.HEADS
        self.model_name = task
        self.model = _wrap(None, None)

    @property
    def parts(self) -> HFObjects:
        """The tokenizer and the `WordNetwork`."""
        return self.model.shims[0]._hfmodel

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.parts.tokenizer.backend_tokenizer)

    def initialize(
        self, get_examples: Any, *, nlp: Any = None, encoder: str = "", layers: int | None = None, weights: str = ""
    ) -> None:
        """Start from a pretrained `encoder`, or its first `layers`, or go on from the `weights` of a stored network."""
        tokenizer, transformer = load_pretrained(encoder, layers=layers, attention=True)  # Quicker to train on a CPU.
        transformer.config.n_outputs = self.heads.size
        network = WordNetwork(transformer)
        if weights:
            restore(network, Path(weights), self.model_name)
        self.model = _wrap(tokenizer, network.to(get_torch_default_device()))

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Optimizer | None = None, losses: Any = None
    ) -> dict[str, float]:
        """Learn from a batch."""
        samples = [example.reference.user_data[_SAMPLE] for example in examples]
        for path, module in self.parts.transformer.named_modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0 if ".self." in path else drop  # In attention it would double the time.
        with half_precision():
            output, backprop = self.model.begin_update(self._pieces(samples))
        vectors = output.detach().cpu().requires_grad_()
        own = zip(vectors.split(list(map(len, samples))), samples, strict=True)
        loss = torch.stack([loss_of(self.heads, *each) for each in own]).sum() / 1000
        loss.backward()
        backprop(vectors.grad.to(output.device))
        if sgd:
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + loss.item()
        return losses

    def read(self, samples: Sequence[Sample]) -> Iterator[tuple[Sample, np.ndarray]]:
        """Yield each sample with its words' vectors, the shortest first."""
        for batch in _batches(samples, 2000):
            with half_precision():
                vectors = self.model.predict(self._pieces(batch)).cpu().numpy()
            yield from zip(batch, np.split(vectors, np.cumsum(list(map(len, batch)))), strict=False)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Leave Docs alone: the package runs the stored network, and not this."""
        return iter(stream)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Return each head's accuracy or F1, or for a regression the share of the variance that is explained."""
        right: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for sample, vectors in self.read([example.reference.user_data[_SAMPLE] for example in examples]):
            for name, rows in sample.tags.items():
                guesses = self.heads.tag(name, vectors).argmax(1)
                right[name] += (rows[range(len(rows)), guesses] >= rows.max(1))[rows.any(1)].sum()
                total[name] += rows.any(1).sum()
            for name in sample.links:
                known = ~np.isnan(table := sample.targets(name))
                truth, guess = table[known], self.heads.pair(name, vectors, np.arange(len(sample)))[known]
                if self.heads.regress:
                    right[name.split()[0]] += (truth**2 - (truth - guess) ** 2).sum()
                    total[name.split()[0]] += (truth**2).sum()
                else:
                    right[name] += 2 * ((truth > 0.5) & (guess > 0)).sum()
                    total[name] += (truth > 0.5).sum() + (guess > 0).sum()
        return {name: float(right[name] / count) for name, count in total.items() if count}

    def _pieces(self, samples: Iterable[Sample]) -> list[Any]:
        return [self._splitter(*self.task.inputs(sample)) for sample in samples]


def _wrap(tokenizer: Any, network: WordNetwork | None) -> Model:
    """Tensors pass in and out as they are, since the loss is computed in torch too."""
    return HFWrapper(
        HFObjects(tokenizer, network, b""),
        convert_inputs=lambda model, batch, is_train: (ArgsKwargs((batch,), {}), lambda gradient: None),
        convert_outputs=lambda model, both, is_train: (both[1], lambda d: ArgsKwargs((both[1],), {"grad_tensors": d})),
        model_cls=WordNetwork,
    )


def _batches(samples: Iterable[Sample], size: int) -> list[list[Sample]]:
    batches: list[list[Sample]] = []
    for sample in sorted(samples, key=len):
        if not batches or (len(batches[-1]) + 1) * len(sample) > size:
            batches.append([])
        batches[-1].append(sample)
    return batches


@Language.factory("power_network")
def make_network(nlp: Language, name: str, task: str) -> PowerNetwork:
    """Build the component."""
    return PowerNetwork(nlp, name, task)


@registry.readers("spacy_power.Samples.v1")
def make_corpus(folder: str, files: dict[str, float], vary: str = "") -> Callable[[Language], Iterator[Example]]:
    """Read files of samples, each as many times in an epoch as `files` says.

    With `vary`, the name of a task, they are shuffled and varied without end.
    """

    def read(nlp: Language) -> Iterator[Example]:
        held = {name: read_samples(Path(folder, f"{name}.msgpack")) for name in files}
        while True:
            epoch = [each for name, times in files.items() for each in held[name] for _ in range(_round(times))]
            if vary:
                random.shuffle(epoch)
            for sample in map(import_module(f"spacy_power.training.{vary}.task").vary, epoch) if vary else epoch:
                doc = Doc(nlp.vocab, ["_"], user_data={_SAMPLE: sample})
                yield Example(Doc(nlp.vocab, ["_"]), doc)
            if not vary:
                return

    return read


def _round(times: float) -> int:
    return int(times + random.random())


@registry.batchers("spacy_power.Batches.v1")
def make_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Group examples of like length into batches of at most `size` words."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        pool: dict[int, Example] = {}
        for example in examples:
            pool[len(pool)] = example
            if len(pool) == _POOL:
                owners = {id(each.reference.user_data[_SAMPLE]): each for each in pool.values()}
                batches = _batches((each.reference.user_data[_SAMPLE] for each in pool.values()), size)
                random.shuffle(batches)
                yield from ([owners[id(sample)] for sample in each] for each in batches)
                pool.clear()

    return batch
