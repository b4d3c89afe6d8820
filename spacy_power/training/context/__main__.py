"""Write the samples that the in-context model learns from."""

from pathlib import Path

import typer
from rich.progress import track

from spacy_power.pipeline.loading import load_parser
from spacy_power.training.context.labels import labelled_sentences, rated_examples, read_labels
from spacy_power.training.context.phrases import read_phrases
from spacy_power.training.context.rated import samples_of
from spacy_power.training.context.ratings import rated_senses
from spacy_power.training.network.samples import write_samples


def main(output: Path, assets: Path = Path("assets"), data: str = "", model: str = "en_core_web_sm") -> None:
    """Write a file for each source into OUTPUT."""
    nlp, labels = load_parser(model, entities=False), assets / "in_context"
    train, dev = read_labels(labels / "train.tsv"), read_labels(labels / "dev.tsv")
    if shared := set(train["source"]) & set(dev["source"]):
        raise ValueError(f"{min(shared)} has labels both for training and for testing.")
    sources = {
        "texts": labelled_sentences(train, data),
        "own": rated_examples(assets / "examples"),
        "phrases": read_phrases(labels / "phrases.txt"),
        "senses": rated_senses(data),
        "held_out": labelled_sentences(dev, data),
    }
    for name, texts in sources.items():
        write_samples(output / f"{name}.msgpack", samples_of(nlp, name, track(list(texts), name)))


if __name__ == "__main__":
    typer.run(main)
