"""Train the head from a config and a lexicon, and compile its table."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, registry
from thinc.api import Config

from spacy_power.connotation.head import Head, Prediction
from spacy_power.connotation.lexica import Lexicon
from spacy_power.connotation.network import LABELS, decide, save_weights
from spacy_power.connotation.scores import Source
from spacy_power.connotation.spelling import one_spelling_each, spelling_key
from spacy_power.errors import PowerError
from spacy_power.training.head.component import VerbHead, category
from spacy_power.training.head.labels import MISSING, Labels

PIPE = "verb_head"
PREDICATES = Path(__file__).with_name("predicates.txt")
_BATCH = 2048


@dataclass(frozen=True)
class Trained:
    """A pipeline that holds a trained head, and the labels that it was trained on."""

    nlp: Language
    labels: Labels

    @property
    def component(self) -> VerbHead:
        """The head."""
        return self.nlp.get_pipe(PIPE)  # type: ignore[return-value]

    def predict(self, predicates: Sequence[str]) -> list[list[Prediction]]:
        """Return the outcome of each task for each predicate."""
        states = self.component.states([_doc(self.nlp, predicate) for predicate in predicates])
        batches = (states[start : start + _BATCH] for start in range(0, len(states), _BATCH))
        return [row for batch in batches for row in decide(self.component.network, batch)]


def read_config(path: Path, *, encoder: str = "", cache: Path | None = None) -> Config:
    """Read a head's config, with a local folder of encoders and a file for their states."""
    if not path.is_file():
        raise PowerError(f"There is no config {str(path)!r}. Start from configs/head.cfg.")
    overrides = {"paths.encoder": encoder or None, "paths.cache": cache and str(cache)}
    return load_config(path, overrides, interpolate=True)


def model_settings(config: Config) -> dict[str, Any]:
    """Return the section of a config that describes the model."""
    return config["components"][PIPE]["model"]


def train(config: Config, labels: Labels) -> Trained:
    """Train a head with the config's model, optimizer, batches, epochs and seed."""
    nlp = load_model_from_config(config, auto_fill=True)
    trained = Trained(nlp, labels)
    examples = _examples(nlp, labels)
    trained.component.initialize(lambda: examples, nlp=nlp, tasks=[task.name for task in labels.tasks])
    settings = config["training"]
    tools = registry.resolve({name: settings[name] for name in ("optimizer", "batcher")})
    shuffler = random.Random(config["system"]["seed"])
    for _ in range(settings["max_epochs"]):
        shuffler.shuffle(examples)
        for batch in tools["batcher"](examples):
            nlp.update(batch, sgd=tools["optimizer"])
    return trained


def table_predicates(path: Path = PREDICATES) -> list[str]:
    """Return the predicates of a list, one a line."""
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    listed = {line for line in lines if line and not line.startswith("#")}
    return one_spelling_each(listed)


def compile_head(trained: Trained, lexicon: Lexicon, predicates: Sequence[str]) -> Head:
    """Predict the given predicates and the lexicon's own, and pack the table with the weights."""
    seen = set(trained.labels.predicates)
    # A second spelling of a training verb is left out, so that looking it up finds the verb.
    seen_keys = {spelling_key(predicate) for predicate in seen}
    names = sorted(seen | {predicate for predicate in predicates if spelling_key(predicate) not in seen_keys})
    sources: list[Source] = ["trained" if name in seen else "predicted" for name in names]
    settings = model_settings(trained.nlp.config)
    views = list(settings["views"].values())
    meta = {
        "tasks": trained.labels.tasks,
        "lexicon": {"name": lexicon.name, "checksum": lexicon.checksum},
        "encoders": list(dict.fromkeys(view["encoder"] for view in views)),
        "views": views,
        "network": settings["network"],
    }
    rows = zip(names, sources, trained.predict(names), strict=True)
    return Head.build(meta, save_weights(trained.component.network), rows)


def _doc(nlp: Language, predicate: str) -> Doc:
    return Doc(nlp.vocab, words=[predicate], spaces=[False])


def _examples(nlp: Language, labels: Labels) -> list[Example]:
    examples = []
    for predicate, classes in zip(labels.predicates, labels.classes, strict=True):
        reference = _doc(nlp, predicate)
        reference.cats = {
            category(task.name, label): float(label == LABELS[known])
            for task, known in zip(labels.tasks, classes, strict=True)
            if known != MISSING
            for label in LABELS
        }
        examples.append(Example(_doc(nlp, predicate), reference))
    return examples
