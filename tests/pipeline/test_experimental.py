"""spacy-experimental's own coref component, trained for a moment, as the source of clusters."""

import pytest
import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

pytest.importorskip("spacy_experimental")


def test_its_clusters_decide_who_is_credited(parser, run):
    text = "Helen met Laura at noon. She hired Thomas."
    assert run(text, entity_power={})._.entity_power["Thomas"].events[0].counterparts == ("Helen",)

    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("experimental_coref")
    gold = {"spans": {"coref_clusters_1": [(10, 15, "MENTION"), (25, 28, "MENTION")]}}
    examples = [Example.from_dict(nlp.make_doc(text), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    nlp.add_pipe("entity_power")

    assert nlp(parser(text))._.entity_power["Thomas"].events[0].counterparts == ("Laura",)
