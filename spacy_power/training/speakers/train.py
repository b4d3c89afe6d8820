"""Train the model of speakers and hearers on converted novels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from rich.progress import track
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_power.entities.dialogue.chain import MOVES
from spacy_power.entities.dialogue.features import FEATURE_SET
from spacy_power.entities.dialogue.model import Inputs, SpeakerModel, run_network
from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.network.weights import Weights
from spacy_power.training.speakers.examples import Example, make_examples

_NETWORKS = 3
_EPOCHS = 10
_WIDTH, _PAUSE_WIDTH = 40, 24
# Dialogues are cut into runs of this many turns, afresh in each epoch.
_RUN = 24
_BATCH = 16
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 6e-3, 0.1, 0.12
_HEARER_WEIGHT = 0.5
# The labels have mistakes, and this keeps each from costing without limit.
_LABEL_NOISE = 0.005


def train(examples: list[Example], n_networks: int = _NETWORKS, epochs: int = _EPOCHS) -> SpeakerModel:
    """Fit several networks, each from its own seed."""
    networks = [_fit(examples, epochs, seed) for seed in range(n_networks)]
    weights = {name: np.stack([n[name].detach().numpy() for n in networks], dtype=np.float16) for name in networks[0]}
    features = {"features": FEATURE_SET, "turn": examples[0].turn_features, "candidate": examples[0].candidate_features}
    return SpeakerModel(Weights.build("speakers", weights, **features))


def accuracy(model: SpeakerModel, examples: list[Example]) -> dict[str, float]:
    """Return the percentage of labelled turns whose likeliest speaker is right, and likewise for hearers."""
    right: dict[str, list[bool]] = {"speakers": [], "hearers": []}
    for example in examples:
        for role, chances in zip(right, model.run(example.inputs), strict=True):
            gold = getattr(example, role)
            right[role] += gold[np.arange(len(gold)), chances.argmax(axis=1)][gold.any(axis=1)].tolist()
    return {role: round(100 * float(np.mean(found)), 1) for role, found in right.items() if found}


def _fit(examples: list[Example], epochs: int, seed: int) -> dict[str, torch.Tensor]:
    generator, random = torch.Generator().manual_seed(seed), np.random.default_rng(seed)
    weights = _initial_weights(len(examples[0].turn_features), len(examples[0].candidate_features), generator)
    batches = [batch for _ in range(epochs) for batch in _batches(examples, random)]
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        of_turns, of_candidates, candidates, speakers, hearers = _tensors(batch)
        # A feature is dropped for all of a turn's candidates at once.
        kept = torch.rand(of_candidates[:, :, :1].shape, generator=generator) > _DROPOUT
        speaking, hearing = run_network(torch, weights, Inputs(of_turns, of_candidates * kept, candidates))
        optimizer.zero_grad()
        (_loss(speaking, speakers) + _HEARER_WEIGHT * _loss(hearing, hearers)).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        schedule.step()
    return weights


def _initial_weights(n_turn: int, n_candidate: int, generator: torch.Generator) -> dict[str, torch.Tensor]:
    shapes = {
        "candidate": (n_candidate, _WIDTH),
        "turn": (n_turn, _WIDTH),
        "hidden": (_WIDTH, _WIDTH),
        "rivals": (_WIDTH, _WIDTH),
        "roles": (_WIDTH, 2),
        "pause": (n_turn, _PAUSE_WIDTH),
        "moves": (_PAUSE_WIDTH, len(MOVES)),
    }
    weights = {}
    for layer, (n_in, n_out) in shapes.items():
        weights[f"{layer}.weight"] = torch.randn(n_in, n_out, generator=generator) / (2 * n_in) ** 0.5
        weights[f"{layer}.bias"] = torch.zeros(n_out)
    return {name: array.requires_grad_() for name, array in weights.items()}


def _batches(examples: list[Example], random: np.random.Generator) -> Iterator[list[tuple[Example, slice]]]:
    runs = []
    for example in examples:
        length = len(example.speakers)
        first = 0 if length <= _RUN else -int(random.integers(_RUN))
        runs += [(example, slice(max(start, 0), start + _RUN)) for start in range(first, length, _RUN)]
    order = random.permutation(len(runs))
    for start in range(0, len(runs), _BATCH):
        yield [runs[i] for i in order[start : start + _BATCH]]


def _tensors(batch: list[tuple[Example, slice]]) -> list[torch.Tensor]:
    """A short run is filled out with empty turns, which have the last turn's candidates and no labels."""
    rows = []
    for example, run in batch:
        arrays = [*(array[run, 0] for array in example.inputs), example.speakers[run], example.hearers[run]]
        filling = [array[-1:].repeat(_RUN - len(array), axis=0) * (array.dtype.kind == "i") for array in arrays]
        rows.append([np.concatenate(pair) for pair in zip(arrays, filling, strict=True)])
    return [torch.from_numpy(np.stack(column, axis=1)) for column in zip(*rows, strict=True)]


def _loss(chances: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    labelled = right.any(dim=-1)
    return -(torch.log((chances * right).sum(dim=-1) + _LABEL_NOISE) * labelled).mean()


def main(corpus: Path, output: Path, hold_out: Annotated[list[str] | None, typer.Option()] = None) -> None:
    """Train on the files in CORPUS, but for the novels that are held out and scored, and write the model to OUTPUT."""
    resolver = Resolver.load("fast")
    examples = {
        path.stem: [e for doc in DocBin().from_disk(path).get_docs(Vocab()) for e in make_examples(doc, resolver)]
        for path in track(sorted(corpus.glob("*.spacy")), "Linking")
    }
    held_out = {name: examples.pop(name)[:1] for name in hold_out or ()}  # The whole novel, without its excerpts.
    model = train([example for found in examples.values() for example in found])
    output.write_bytes(model.weights.data)
    for name, found in held_out.items():
        typer.echo(f"{name}: {accuracy(model, found)}")


if __name__ == "__main__":
    typer.run(main)
