"""Parse the public data into the four files of examples that training reads."""

import logging
import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from spacy.language import Language

from spacy_power.training.context.examples import examples_of, parse
from spacy_power.training.context.labels import OffsetLabels, read_labels, read_source
from spacy_power.training.context.phrases import Sentence, inflect, read_phrases, sentence_examples
from spacy_power.training.context.ratings import rating_examples
from spacy_power.training.context.records import Example, items_of, write_examples
from spacy_power.training.head.train import table_predicates

logger = logging.getLogger(__name__)

# So that no novel outweighs the rest of the unlabelled text.
_MOST_PASSAGES = 4000


def prepare(nlp: Language, assets: Path, output: Path, data: str | None) -> None:
    """Write the examples from text, from words, for testing, and for the teachers to label.

    Args:
        nlp: The parser.
        assets: The folder of labels.
        output: Where to write.
        data: A local copy of the public data.
    """
    train, dev = read_labels(assets / "train.tsv", assets / "more.tsv"), read_labels(assets / "dev.tsv")
    if shared := set(train["source"]) & set(dev["source"]):
        raise ValueError(f"{min(shared)} has labels both for training and for testing.")
    labelled, unlabelled = text_examples(nlp, train, data)
    words = [*sentence_examples(nlp, read_phrases(assets / "phrases.txt")), *rating_examples(nlp, data)]
    files = {
        "labelled": labelled,
        "words": words,
        "held_out": text_examples(nlp, dev, data)[0],
        "unlabelled": [*unlabelled, *sentence_examples(nlp, every_verb())],
    }
    for name, examples in files.items():
        write_examples(output / f"{name}.jsonl.xz", examples)
        logger.info("%s: %d participants in %d passages", name, len(items_of(examples)), len(examples))


def text_examples(nlp: Language, labels: pd.DataFrame, data: str | None) -> tuple[list[Example], list[Example]]:
    """Return the labelled participants of the labels' sources, and a sample of all their participants."""
    labelled: list[Example] = []
    unlabelled: list[Example] = []
    for source, rows in labels.groupby("source"):
        tree, cleaned = parse(nlp, read_source(source, data))
        labeller = OffsetLabels(rows, cleaned)
        examples = list(examples_of(tree, lambda *event, labeller=labeller: labeller(*event) or {}))
        for words, items in examples:
            if known := [item for item in items if item.targets]:
                labelled.append(Example(words, known))
        unlabelled += random.Random(0).sample(examples, min(len(examples), _MOST_PASSAGES))
    return labelled, unlabelled


def every_verb() -> Iterator[Sentence]:
    """Yield a sentence for each of the verb head's predicates, so that the fast model learns the rare ones too."""
    for predicate in table_predicates():
        yield Sentence(f"They had {inflect(predicate, 'VBN')} Maria.", {}, {})
