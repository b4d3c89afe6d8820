import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from thinc.api import Config

from spacy_power import PowerError
from spacy_power.connotation.encoders import Encoders, Reading
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.connotation.live import LiveHead
from spacy_power.connotation.probes import PROBE_1, fill
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import Use
from spacy_power.training.head import evaluate
from spacy_power.training.head.cache import CachedEncoders
from spacy_power.training.head.calibration import held_out_outputs
from spacy_power.training.head.compare import compare
from spacy_power.training.head.labels import Labels, base_verbs
from spacy_power.training.head.train import compile_head, model_settings, read_config, train

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def encoder(tiny_model):
    return tiny_model()


@pytest.fixture(scope="module")
def config(encoder):
    config = read_config(ROOT / "configs/head.cfg")
    view = {"encoder": encoder, "layer": 2, "template": PROBE_1, "positions": ["verb", "mask", "all"]}
    model_settings(config)["views"] = {"probe": {**view, "pairs": [["John", "Amy"], ["Amy", "John"]]}}
    return config


@pytest.fixture(scope="module")
def lexicon_path(tmp_path_factory, toy_gold):
    path = tmp_path_factory.mktemp("lexicon") / "my verbs.csv"
    rows = [f"{verb},{label},{-0.6 * label if i % 4 else ''}" for i, (verb, label) in enumerate(toy_gold.items())]
    path.write_text("\n".join(["verb,power,effect(t)", *rows]))
    return path


@pytest.fixture(scope="module")
def lexicon(lexicon_path):
    return load_lexicon(lexicon_path)


@pytest.fixture(scope="module")
def trained(config, lexicon):
    return train(config, Labels.from_lexicon(lexicon))


@pytest.fixture(scope="module")
def head(trained, lexicon):
    return compile_head(trained, lexicon, ["zuzrt", "qoqrt"])


@pytest.fixture(scope="module")
def folder(head, tmp_path_factory):
    folder = tmp_path_factory.mktemp("head")
    head.to_disk(folder)
    return folder


def test_a_head_fits_its_lexicon_and_predicts_other_verbs(head, lexicon, folder):
    assert evaluate.table_fit(head, lexicon) == {"power": 100, "effect(t)": 100}
    new, old = Scorer(head=folder).score_predicates(["zuzrt", "qoqbl"])
    assert (new.scores, new.source) == ({"power": (1, -1), "effect": (None, -1)}, "predicted")
    assert (old.power, old.source) == (-1, "trained")


def test_training_is_repeatable(config, lexicon, head):
    again = compile_head(train(config, Labels.from_lexicon(lexicon)), lexicon, ["zuzrt", "qoqrt"])
    assert again.files == head.files


def test_the_component_annotates_and_is_saved_like_any_other(trained, tmp_path):
    cats = trained.nlp("zuzrt").cats
    assert cats["power:+1"] > 0.5 > cats["power:-1"] > cats["power:+0"]
    trained.nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)("zuzrt").cats == pytest.approx(cats)


def test_live_agrees_with_the_table(head):
    table = [head.look_up(predicate) for predicate in head.rows]
    assert LiveHead(head, Encoders()).score_predicates(list(head.rows)) == table


def test_live_scores_what_the_table_lacks_from_a_local_encoder(folder, encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "tiny")
    assert Scorer(head=folder).score_predicates(["qoqst"])[0].source is None
    scorer = Scorer(head=folder, mode="live", encoder=tmp_path)
    [score] = scorer.score_predicates(["qoqst"])
    assert (score.power, score.source) == (-1, "predicted")
    assert b"transformers" not in pickle.dumps(scorer)


def test_another_encoder_is_refused(folder, tiny_model):
    with pytest.raises(PowerError, match="not those that the head was trained on"):
        Scorer(head=folder, mode="live", encoder=tiny_model("albert")).load()


def test_context_reads_the_sentence_whatever_else_is_in_the_batch(folder):
    uses = [
        Use("zuzrt", "the officer", "Maria", "The officer zuzrted Maria."),
        Use("zuzrt", None, None, "A [MASK] {verb} and " * 300),
        Use("qoqrt", "she", "word " * 300, ""),
    ]
    together = Scorer(head=folder, mode="context").score_uses(uses)
    assert together == [Scorer(head=folder, mode="context").score_uses([use])[0] for use in uses]
    assert together[0].confidence != together[1].confidence


def test_live_in_forked_workers_after_torch_has_used_threads(folder):
    code = f"""
import multiprocessing, torch
from spacy_power.connotation.scorer import Scorer
torch.set_num_threads(4)
torch.ones(500, 500).exp() @ torch.ones(500, 500)
scorer = Scorer(head={str(folder)!r}, mode="live")
scorer.score_predicates(["zuzst"])
def power(verb):
    return scorer.score_predicates([verb + "s" * n for n in range(40)])[0].power
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(power, ["qoqst"]))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=180).strip() == "[-1.0]"


def test_the_closed_form_equals_leaving_each_group_out():
    random = np.random.default_rng(0)
    features, targets = random.normal(size=(12, 30)), random.normal(size=(12, 1, 3))
    targets[[1, 4, 5]] = np.nan
    groups = np.arange(12) // 2
    outputs = held_out_outputs(features, targets, groups)
    for group in set(groups):
        rest = (groups != group) & ~np.isnan(targets[:, 0, 0])
        centred = features - features[rest].mean(axis=0)
        weights = np.linalg.pinv(centred[rest], rcond=1e-8) @ (targets[rest, 0] - targets[rest, 0].mean(axis=0))
        assert outputs[groups == group] == pytest.approx(centred[groups == group] @ weights, abs=0.01)


def test_gradient_descent_reaches_the_weights_that_calibration_assumes(trained):
    component = trained.component
    states = component.states([trained.nlp.make_doc(verb) for verb in trained.labels.predicates])
    targets = np.eye(3)[trained.labels.classes[:, 0]]
    smallest = np.linalg.pinv(component.network.get_ref("basis").predict(states)) @ (targets - targets.mean(axis=0))
    learnt = component.network.get_ref("readout").get_param("W")[:, :3]
    assert np.linalg.norm(learnt - smallest) < 0.05 * np.linalg.norm(smallest)


def test_folds_keep_a_base_verb_together(lexicon):
    labels = Labels.from_lexicon(lexicon)
    names = (*labels.predicates[:-4], "appeal", "appeal to", "apologise to", "apologize")
    folds = list(Labels(labels.tasks, names, labels.classes).folds(5))
    assert sorted(name for _, test in folds for name in test.predicates) == sorted(names)
    assert len(set(base_verbs(names[-4:]))) == 2
    for seen, unseen in folds:
        assert not set(base_verbs(seen.predicates)) & set(base_verbs(unseen.predicates))


def test_cross_validation_finds_signal_and_no_signal_in_noise(config, lexicon):
    labels = Labels.from_lexicon(lexicon)
    shuffled = Labels(labels.tasks, labels.predicates, np.random.default_rng(0).permutation(labels.classes))
    assert evaluate.cross_validate(config, labels, 2)["power"]["macro_f1"] > 90
    assert evaluate.cross_validate(config, shuffled, 2)["power"]["macro_f1"] < 70


def test_choosing_among_variants_finds_signal_and_no_signal_in_noise(config, lexicon):
    both = Labels.from_lexicon(lexicon)
    tasks = {task.name: Labels((task,), both.predicates, both.classes[:, [i]]) for i, task in enumerate(both.tasks)}
    power = tasks.pop("power")
    figures = compare(config, power, Encoders(), *tasks.values(), n_folds=2)
    assert figures["inner_macro_f1"]["as configured"]["power"] > 90
    assert min(figures["outer"]["power"]["macro_f1"], figures["outer_macro_f1_with_other_tasks"]["power"]) > 90
    shuffled = Labels(power.tasks, power.predicates, np.random.default_rng(0).permutation(power.classes))
    assert compare(config, shuffled, Encoders(), n_folds=2)["outer"]["power"]["macro_f1"] < 70


def test_calibration_error():
    confidence = np.array([0.75] * 4 + [0.95] * 4)
    assert evaluate.calibration_error(confidence, np.array([1, 1, 1, 0, 1, 1, 0, 0])) == pytest.approx(0.45 / 2)


def test_the_cache_returns_what_the_encoder_did_without_it(encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "tiny")
    reading = Reading(str(copy), 1, ("verb", "mask"))
    prompts = [fill(PROBE_1, verb, "John", "Amy") for verb in ("beg", "bow to")]
    first = CachedEncoders(tmp_path / "states").read(reading, prompts)
    assert np.array_equal(first, Encoders().read(reading, prompts))
    (copy / "model.safetensors").unlink()
    assert np.array_equal(first[::-1], CachedEncoders(tmp_path / "states").read(reading, prompts[::-1]))
    with pytest.raises(PowerError, match="Could not load the encoder"):
        Encoders().read(reading, prompts)


def test_a_lexicon_too_small_to_learn_from(tmp_path):
    (tmp_path / "few.csv").write_text("verb,power\narrest,agent\nbeg,theme\n")
    with pytest.raises(PowerError, match="labels 2 verbs for 'power'"):
        Labels.from_lexicon(load_lexicon(tmp_path / "few.csv"))


@pytest.mark.slow
def test_the_project_trains_on_a_users_lexicon(config, lexicon_path, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    Config(config).to_disk(tmp_path / "tiny.cfg")
    (tmp_path / "verbs.txt").write_text("qoqrt\n")
    variables = ["--vars.lexicon", lexicon_path, "--vars.config", "tiny.cfg", "--vars.predicates", "verbs.txt"]
    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "train", tmp_path, *variables], check=True)
    assert Scorer(head=tmp_path / "training/power").score_predicates(["qoqrt"])[0].power == -1
