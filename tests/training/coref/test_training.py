"""The resolver trains under `spacy train`, from the project's own configs, on a toy corpus."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from thinc.api import Adam

from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.entities.ranker.supervision import loss_and_gradient
from spacy_power.pipeline.coref import PARTIAL
from spacy_power.pipeline.coref_corpus import CorefCorpus
from spacy_power.training.coref.convert import annotate
from spacy_power.training.coref.gold import Gold

CONFIGS = Path(__file__).parents[3] / "configs"


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    """Here "she" is always the object, which no real corpus would teach."""
    docs = []
    for first, second in permutations(["Helen", "Laura", "Maria", "Susan"], 2):
        text = f"{first} met {second}. She smiled."
        clusters = {"a": ("person", [(0, 5)]), "b": ("person", [(10, 15), (17, 20)])}
        docs.append(annotate(parser(text), Gold("toy", text, clusters)))
    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    DocBin(docs=docs, store_user_data=True).to_disk(path)
    return path


def test_a_trained_resolver_learns_its_corpus_and_loads_by_its_folder(corpus, parser, tmp_path):
    overrides = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "training.max_steps": 150,
        "training.eval_frequency": 75,
        "initialize.components.power_coref.min_documents": 1,
    }
    train(CONFIGS / "coref.cfg", tmp_path, overrides=overrides)

    coref = spacy.blank("en").add_pipe("power_coref", config={"weights": str(tmp_path / "model-last")})
    doc = coref(parser("Emma met Alice. She smiled."))
    assert [[span.text for span in group] for group in doc.spans.values()] == [["Emma"], ["Alice", "She"]]


def test_a_second_network_has_half_the_vote_until_the_network_is_trained(corpus):
    nlp = spacy.blank("en")
    examples = CorefCorpus(corpus, "en_core_web_sm")(nlp)
    model = {"@architectures": "spacy_power.Resolver.v1", "features": "spacy_power.CorefFeatures.v2"}
    coref = nlp.add_pipe("power_coref", config={"weights": None, "model": model})
    coref.initialize(lambda: examples)
    document, tags = coref._prepare(examples[0].predicted)
    untrained, fast = Resolver.from_bytes(coref.to_bytes()), Resolver.load("fast")
    coref.resolver.averaged_with = fast
    both = Resolver.from_bytes(coref.to_bytes()).predict(document, tags)
    assert both.links == pytest.approx(
        (untrained.predict(document, tags).links + fast.predict(document, tags).links) / 2
    )
    coref.update(examples, sgd=Adam())
    assert Resolver.from_bytes(coref.to_bytes()).averaged_with is None


def test_a_pronoun_in_a_partly_marked_text_counts_by_its_weight(corpus):
    nlp = spacy.blank("en")
    examples = CorefCorpus(corpus, "en_core_web_sm")(nlp)[:2]
    examples[0].reference.user_data[PARTIAL] = True
    coref = nlp.add_pipe("power_coref")
    coref.initialize(lambda: examples, partial_weight=4)
    assert [set(coref._sample(example).targets.weights) for example in examples] == [{4}, {1}]


def test_the_gradient_matches_finite_differences(corpus):
    nlp = spacy.blank("en")
    coref = nlp.add_pipe("power_coref")
    inputs, targets = coref._sample(CorefCorpus(corpus, "en_core_web_sm")(nlp)[0])
    targets = targets._replace(weights=3 * targets.weights)
    model = Resolver.load("fast").model
    scores, backprop = model.begin_update(inputs)
    backprop(loss_and_gradient(scores, targets)[1])
    for name in ("mentions", "pairs"):
        gradient, weights = model.get_grad(name), model.get_param(name)
        steepest = np.unravel_index(abs(gradient).argmax(), gradient.shape)
        losses = []
        for step in (1e-3, -2e-3):
            weights[steepest] += step
            losses.append(loss_and_gradient(model.predict(inputs), targets)[0])
        weights[steepest] += 1e-3
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(gradient[steepest], rel=0.05)
