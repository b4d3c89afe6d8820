from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from spacy.util import load_config
from transformers import AutoModelForMaskedLM

from spacy_power import PowerError
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.probes import PROBE_1, PROBE_2, fill
from spacy_power.training.probing import MaskedModel, Probing, Template, Tuning
from spacy_power.training.probing.experiment import Experiment
from spacy_power.training.probing.protocol import f1_scores, majority_baseline, read_gold, split
from spacy_power.training.probing.report import write_report

ROOT = Path(__file__).parents[3]
SMALL = Probing(names=("John", "Amy"))


class Scripted:
    """Leans to "more" by 3 to 1 with no verb, by less after "arrests", and after "thanks" only if John does it."""

    def probabilities(self, prompts, words):
        less = {"John arrests": 0.4, "Amy arrests": 0.3, "John thanks": 0.02, "Amy thanks": 0.6, "John begs": 0.1}
        shares = [less.get(" ".join(prompt.text.split()[:2]), 0.25) for prompt in prompts]
        return np.array([[share / 2, (1 - share) / 2] for share in shares])


def test_the_papers_probes_and_baselines():
    def text(template):
        return fill(template, "bow to", "John", "Amy").masked("MASK")[0]

    paper = Probing()
    assert len(set(paper.pairs)) == 240
    assert text(PROBE_1) == "John bows to Amy. Amy has MASK power than John."
    assert text(PROBE_2) == "John bows to Amy. Amy is MASK powerful than John."
    assert text(paper.no_entity().templates[0].text) == "bows to. has MASK power than."
    assert text(paper.partial_sentence().templates[0].text) == "Amy has MASK power than John."


def test_a_gloss_falls_back_on_the_base_verb():
    def text(predicate):
        return fill("{lemma}: {gloss}", predicate, "", "").text

    assert text("idolise") == "idolise: love unquestioningly and uncritically or to excess"
    assert text("evict from").partition(":")[2] == text("evict").partition(":")[2] != " "
    assert text("zorble") == "zorble: "


def test_the_prior_is_subtracted_from_the_mean_over_names():
    assert SMALL.probing_scores(Scripted(), ["arrest"])[0, 0] == pytest.approx(np.log([0.35 / 0.25, 0.65 / 0.75]))
    assert SMALL.connotation_scores(Scripted(), ["arrest", "beg"]).tolist() == [[1, 1], [-1, -1]]
    assert replace(SMALL, subtract_prior=False).connotation_scores(Scripted(), ["arrest"]).tolist() == [[-1, -1]]


def test_stability_over_names():
    expected = {"variance": (0.05**2 + 0.29**2) / 2, "consistency": 0.5}
    assert SMALL.stability(Scripted(), ["arrest", "thank"]) == pytest.approx(expected)


def test_the_majority_baseline_is_the_papers():
    gold = {str(i): 1 if i < 200 else -1 for i in range(300)}
    train, test = split(gold, 100, run=0)
    scores = f1_scores(test, majority_baseline(train, test, 2))
    assert (len(train), len(test), set(train) & set(test)) == (100, 200, set())
    assert scores["macro_f1"] == scores["group_macro_f1"] == pytest.approx(40, abs=0.2)
    assert split(gold, 60, 0, n_test=60)[1] == split(gold, 240, 0, n_test=60)[1]


def test_group_evaluation_takes_the_worse_probe():
    scores = f1_scores({"a": 1, "b": 1, "c": -1}, np.array([[1, 1], [1, -1], [-1, -1]]))
    assert (scores["f1+"], scores["f1-"]) == pytest.approx((600 / 7, 80))
    assert scores["group_macro_f1"] == pytest.approx(200 / 3)


@pytest.mark.parametrize("kind", ["bert", "albert", "distilbert"])
@pytest.mark.parametrize("top_layers", [0, 1])
def test_shortcuts_give_the_plain_models_probabilities(tiny_model, kind, top_layers):
    folder = tiny_model(kind)
    model, prompt = MaskedModel(folder, top_layers), fill(PROBE_1, "beg", "John", "Amy")
    ids = model.tokenizer(prompt.masked("[MASK]")[0], return_tensors="pt").input_ids
    with torch.no_grad():
        plain = AutoModelForMaskedLM.from_pretrained(folder)(ids).logits[ids == model.tokenizer.mask_token_id]
    expected = plain.softmax(-1)[:, model.tokenizer.convert_tokens_to_ids(["less", "more"])]
    assert model.probabilities([prompt], ["less", "more"]) == pytest.approx(expected.numpy(), rel=1e-3)


@pytest.mark.parametrize("top_layers", [0, 2])
def test_fine_tuning_learns_another_dimension_and_is_undone(tiny_model, toy_gold, top_layers):
    template = Template.parse("{agent} {verb} {theme}. {theme} is {mask}.")
    probing = Probing((template,), ("worse", "better"), ("Paul", "Lisa"))
    model = MaskedModel(tiny_model(), top_layers)
    train, test = split(toy_gold, 24, run=0)
    before = probing.probabilities(model, list(test))
    with probing.fine_tuned(model, train, Tuning(epochs=15, batch_size=16, learn_rate=0.005)):
        assert f1_scores(test, probing.connotation_scores(model, list(test)))["macro_f1"] > 90
    assert np.array_equal(before, probing.probabilities(model, list(test)))


def test_bad_templates_and_words(tiny_model):
    with pytest.raises(PowerError, match="needs a sentence with"):
        Template.parse("{agent} {verb} {theme}.")
    with pytest.raises(PowerError, match="may only use"):
        Template.parse("{subject} {verb}. {mask}.")
    with pytest.raises(PowerError, match="'mightier' is not a single token"):
        replace(SMALL, words=("mightier", "less")).connotation_scores(MaskedModel(tiny_model()), ["beg"])


@pytest.mark.parametrize("name", ["probe.cfg", "probe_paper.cfg"])
def test_an_experiment_reports_and_resumes(tiny_model, toy_gold, tmp_path, name):
    config = load_config(ROOT / "configs" / name)
    config["models"] = {"Tiny": tiny_model()}
    config["probing"]["pairs"] = config["stability"]["pairs"] = config["tuning"]["max_steps"] = 2
    config["protocol"].update(train_verbs=20, runs=1)
    config["curve"].update(models=["Tiny"], train_verbs=[10, 20], test_verbs=10, runs=1)

    def run():
        experiment = Experiment(config, toy_gold, tmp_path)
        return [experiment.result(trial) for trial in experiment.trials()]

    results = run()
    assert "| baseline |  | Majority | 66.7 ± 0.0 | 0.0 ± 0.0 | 33.3 ± 0.0 |" in write_report(results, tmp_path)
    assert (tmp_path / "learning_curve.png").exists()
    (Path(config["models"]["Tiny"]) / "model.safetensors").unlink()
    assert run() == results
    config["tuning"]["max_steps"] = 3
    with pytest.raises(PowerError, match="Could not load"):
        run()


def test_the_probe_verbs(data):
    labels = list(read_gold(ROOT / "assets/probe_verbs.txt", load_lexicon("sap", data)).values())
    assert (labels.count(1), labels.count(-1)) == (200, 100)
