"""Rebuild the corrector of roles and the model of whether an event happened."""

from collections.abc import Sequence
from pathlib import Path

import srsly
import torch
import typer

from spacy_power.assets import fetch
from spacy_power.frames.corrector import network
from spacy_power.frames.factuality import model
from spacy_power.frames.tree import Tree, read_tree
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.frames.factuality import fit_weights, ratings_of
from spacy_power.training.frames.fitting import examples_of, fit
from spacy_power.training.frames.labels import from_gum, from_propbank
from spacy_power.training.metrics.ewt import read_ewt


def main(
    data: str = "", parser: str = "en_core_web_sm", corrector: Path = network.BUNDLED, factuality: Path = model.BUNDLED
) -> None:
    """Train both on the parser's own parses of the training splits, so that they learn its mistakes."""
    torch.set_num_threads(1)
    nlp = load_parser(parser)

    def parse(texts: Sequence[str], batch_size: int) -> list[Tree]:
        return [read_tree(doc) for doc in nlp.pipe(texts, batch_size=batch_size)]

    sentences = read_ewt(fetch("ewt", data), "train")
    articles = list(from_gum(fetch("gum/train", data)))
    web_trees = parse([sentence.text for sentence in sentences], batch_size=32)
    gum_trees = parse([article.text for article in articles], batch_size=2)

    ratings = [rating for pair in zip(web_trees, sentences, strict=True) for rating in ratings_of(*pair)]
    srsly.write_gzip_json(factuality, fit_weights(ratings))
    labels = [*map(from_propbank, sentences), *(article.labels for article in articles)]
    examples = [found for pair in zip(web_trees + gum_trees, labels, strict=True) for found in examples_of(*pair)]
    fit(examples).to_disk(corrector)
    typer.echo(f"Learned from {len(ratings):,} ratings and the roles of {len(examples):,} verbs.")


if __name__ == "__main__":
    typer.run(main)
