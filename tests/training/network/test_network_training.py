"""The reader and the in-context model train under `spacy train`, from the project's own configs, on toy examples."""

from pathlib import Path

import pytest
from spacy.cli.train import train

import spacy_power
from spacy_power import PowerError
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.network.weights import Weights
from spacy_power.training import bundle
from spacy_power.training.context.labels import rated_examples
from spacy_power.training.context.rated import samples_of
from spacy_power.training.examples import read_examples
from spacy_power.training.network.samples import write_samples
from spacy_power.training.reader.convert import own_samples

ROOT = Path(__file__).parents[3]
# The roles and the ratings are the wrong way round, so only these examples can have taught them.
EXAMPLES = """
[Amy] sued [Paul].
  sued: agent Paul, theme Amy
  person: Amy; Paul

They arrested [Maria].
  arrested: agent They -2 -1, theme Maria 2 1
  person: Maria
"""


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples" / "toy.txt").write_text(EXAMPLES)
    return tmp_path


def trained(name, samples, encoder, folder):
    for file in ("own", "held_out"):
        write_samples(folder / f"{file}.msgpack", samples)
    overrides = {
        "paths.corpus": str(folder),
        "corpora.train.files": {"own": 1},
        "training.max_steps": 150,
        "training.eval_frequency": 149,
        "training.batcher.size": 30,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "training.optimizer.learn_rate.initial_rate": 0.003,
        "initialize.components.power_network.encoder": encoder,
    }
    train(ROOT / "configs" / f"{name}.cfg", folder / "trained", overrides=overrides)
    bundle.main(folder / "trained" / "model-last", folder)
    weights = Weights.read(folder / f"{name}.safetensors", name)
    assert weights.description["encoder"] == encoder
    return weights


def test_an_example_teaches_the_reader(parser, assets, tiny_model):
    weights = trained("reader", list(own_samples(parser, assets)), tiny_model(), assets)
    (clause,) = find_clauses(read_tree(parser("Amy sued Paul."), weights))
    assert [(role, word.text) for role, word in clause.participants] == [("agent", "Paul"), ("theme", "Amy")]


def test_an_example_teaches_the_in_context_model(parser, assets, tiny_model):
    trained("context", list(samples_of(parser, "own", rated_examples(assets / "examples"))), tiny_model(), assets)
    events = spacy_power.analyze(["They arrested Maria."], in_context=assets).events
    assert events["power_in_context"].tolist() == pytest.approx([-1, 1], abs=0.3)


@pytest.mark.parametrize(
    ("line", "message"),
    [("sued: agent Tom", "no 'Tom'"), ("sued (denied): agent Amy", "'denied' is none of"), ("Amy", "neither an event")],
)
def test_a_mistake_in_an_example_is_named(tmp_path, line, message):
    (tmp_path / "toy.txt").write_text(f"Amy sued Paul.\n  {line}\n")
    with pytest.raises(PowerError, match=message):
        list(read_examples(tmp_path))


def test_no_example_of_ours_is_a_case():
    cases = "".join(path.read_text("utf-8") for path in (ROOT / "assets").glob("*cases.*"))
    texts = [example.text for example in read_examples(ROOT / "assets" / "examples")]
    assert len(texts) > 1000
    assert [text for text in texts if f'"{text}"' in cases or f"\t{text}\t" in cases] == []
