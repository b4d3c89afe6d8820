"""Run the paper's experiments from a config. Each finished trial is kept, so an interrupted run resumes."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from spacy_power.errors import PowerError
from spacy_power.training.probing.masked import MaskedModel, Tuning
from spacy_power.training.probing.method import Probing, Template
from spacy_power.training.probing.protocol import Gold, f1_scores, majority_baseline, random_baseline, split

SETUPS = ("No-Entity", "Partial-Sentence", "Probe")


class Trial(NamedTuple):
    """One model, set up one way, on one split of the verbs."""

    stage: Literal["baseline", "zero-shot", "fine-tuned", "curve"]
    model: str
    setup: str
    n_train: int
    run: int


class Experiment:
    """Table 2, the learning curve, and robustness over names.

    Args:
        config: Laid out like configs/probe.cfg.
        gold: The label of each verb, +1 or -1.
        folder: Where finished trials are kept.
    """

    def __init__(self, config: Mapping[str, Any], gold: Gold, folder: Path) -> None:
        self.gold = gold
        self.folder = folder
        self.models = config["models"]
        self.protocol = config["protocol"]
        self.curve = config["curve"]
        if unknown := set(self.curve["models"]) - set(self.models):
            raise PowerError(f"[curve] names {sorted(unknown)}, which [models] lacks. Choose from {list(self.models)}.")
        self.stability = config["stability"]
        self.top_layers = config["tuning"]["top_layers"]
        self.tuning = Tuning(**{name: value for name, value in config["tuning"].items() if name != "top_layers"})
        method = config["probing"]
        templates = tuple(map(Template.parse, method["templates"]))
        probing = Probing(templates, tuple(method["words"]), tuple(method["names"]), method["pairs"])
        self.setups = dict(zip(SETUPS, (probing.no_entity(), probing.partial_sentence(), probing), strict=True))
        self._load = lru_cache(maxsize=1)(MaskedModel)

    def trials(self) -> Iterator[Trial]:
        """List the trials, each model's together so that it is loaded once."""
        n_train, runs = self.protocol["train_verbs"], range(self.protocol["runs"])
        yield from (Trial("baseline", "", setup, n_train, run) for setup in ("Random", "Majority") for run in runs)
        for model in self.models:
            yield from (Trial("zero-shot", model, setup, n_train, run) for setup in SETUPS for run in runs)
            yield from (Trial("fine-tuned", model, setup, n_train, run) for setup in SETUPS for run in runs)
            for run in range(self.curve["runs"] if model in self.curve["models"] else 0):
                yield from (Trial("curve", model, "Probe", size, run) for size in self.curve["train_verbs"])

    def result(self, trial: Trial) -> dict[str, Any]:
        """Return a trial's fields and figures, running it unless it has run with the same settings."""
        n_test = self.curve["test_verbs"] if trial.stage == "curve" else None
        train, test = split(self.gold, trial.n_train, trial.run, n_test)
        inputs = [trial, train, test, self.models.get(trial.model), asdict(self.setups["Probe"])]
        if trial.stage in ("fine-tuned", "curve"):
            inputs += [asdict(self.tuning), self.top_layers, self.stability]
        path = self.folder / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]}.json"
        if not path.exists():
            result = {**trial._asdict(), **self._run(trial, train, test)}
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(".part")
            unfinished.write_text(json.dumps(result), encoding="utf-8")
            unfinished.replace(path)
        return json.loads(path.read_text(encoding="utf-8"))

    def _run(self, trial: Trial, train: Gold, test: Gold) -> dict[str, float]:
        n_templates = len(self.setups["Probe"].templates)
        if trial.setup == "Random":
            return f1_scores(test, random_baseline(test, n_templates, trial.run))
        if trial.setup == "Majority":
            return f1_scores(test, majority_baseline(train, test, n_templates))
        probing, model = self.setups[trial.setup], self._load(self.models[trial.model], self.top_layers)
        if trial.stage == "zero-shot":
            return f1_scores(test, probing.connotation_scores(model, list(test)))
        with probing.fine_tuned(model, train, self.tuning, seed=trial.run):
            scores = f1_scores(test, probing.connotation_scores(model, list(test)))
            if (trial.stage, trial.setup, trial.run) == ("fine-tuned", "Probe", 0):
                more_names = replace(probing, n_pairs=self.stability["pairs"])
                scores |= more_names.stability(model, list(test)[: self.stability["verbs"]])
        return scores
