from pathlib import Path

import pytest
from spacy_power.entities.mentions.people import hidden_words
from spacy_power.training.context.adapt import adapt, sheet_examples
from spacy_power.training.context.distil import Corpus, Distiller
from spacy_power.training.context.records import items_of, write_examples
from thinc.api import Config

import spacy_power
from spacy_power import PowerError
from spacy_power.connotation.encoders import load_pretrained
from spacy_power.connotation.in_context.scorer import InContextScorer
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.training.context.phrases import Sentence, sentence_examples

CONFIG = Config().from_disk(Path(__file__).parents[3] / "configs" / "context.cfg")
HIGH, LOW = {"power": 0.8, "agency": 0.6}, {"power": -0.8, "agency": -0.6}
TEXT = "They arrested Maria. They obeyed Maria."


def power(model, doc, tmp_path):
    """The power of each participant, in order, from the model as a user loads it."""
    model.to_disk(tmp_path / "model")
    tree = read_tree(doc)
    scored = InContextScorer(tmp_path / "model").score(tree, find_clauses(tree), hidden_words(tree))
    return [pair[0] for pairs in scored for pair in pairs.values()]


@pytest.fixture(scope="module")
def distiller(parser, tiny_model, tmp_path_factory):
    labelled = [Sentence("They arrested Maria.", HIGH, LOW), Sentence("They obeyed Maria.", LOW, HIGH)]
    sentences = {"labelled": labelled * 20, "words": [], "held_out": labelled}
    folder = tmp_path_factory.mktemp("corpus")
    for name, listed in {**sentences, "unlabelled": [Sentence("They met Maria.", {}, {})]}.items():
        write_examples(folder / f"{name}.jsonl.xz", sentence_examples(parser, listed))
    small = {"encoder": tiny_model(), "epochs": 25, "batch_size": 32, "learn_rate": 0.005, "head_rate": 0.005}
    config = {part: {**CONFIG[part], **small} for part in ("fast_teacher", "fast", "transformer")}
    config["transformer"] |= {"rank": 4, "batch_pieces": 256}
    return Distiller(Corpus.from_disk(folder), config, load_pretrained)


@pytest.fixture(scope="module")
def transformer(distiller):
    return distiller.transformer()


@pytest.fixture(scope="module", params=["fast", "transformer"])
def trained(request, distiller, transformer):
    return distiller.fast(distiller.known) if request.param == "fast" else transformer


def test_the_teachers_label_the_rest(distiller, transformer):
    examples = distiller.pseudo_labelled(transformer)
    assert all(set(item.targets) == {"power", "agency"} for item in items_of(examples))
    assert len(examples) == len(distiller.known) + 1


def test_a_saved_model_gives_what_it_learnt(trained, parser, tmp_path):
    assert power(trained, parser(TEXT), tmp_path) == pytest.approx([0.8, -0.8, -0.8, 0.8], abs=0.3)


@pytest.fixture(scope="module")
def study(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    spacy_power.analyze(["  They arrested\r\nMaria."] * 8, nlp=nlp, output=folder)
    return folder


def marked_sheet(study, path, dimension):
    sheet = spacy_power.load(study).validation_sheet(path, 16, blind=True, dimension=dimension)
    sheet.assign(entity="none", rating=-1).to_csv(path, index=False)
    return path


def test_a_model_goes_on_learning_from_a_sheet(trained, study, parser, tmp_path):
    examples = sheet_examples(parser, study, [marked_sheet(study, tmp_path / "sheet.csv", "power_in_context")])
    assert [item.targets for item in items_of(examples)] == [{"power": -1}] * 16
    before, after = (
        power(model, parser(TEXT), tmp_path)
        for model in (trained, adapt(trained, examples, {**CONFIG["adapt"], "learn_rate": 0.002}))
    )
    assert after[0] < before[0] - 0.05
    unmoved = adapt(trained, examples, {**CONFIG["adapt"], "learn_rate": 0, "head_rate": 0})
    assert power(unmoved, parser(TEXT), tmp_path) == pytest.approx(before, abs=0.01)


def test_a_sheet_of_verb_labels_is_refused(study, parser, tmp_path):
    with pytest.raises(PowerError, match="does not rate a score in context"):
        sheet_examples(parser, study, [marked_sheet(study, tmp_path / "sheet.csv", "power")])
