"""Write the samples that the reader learns from."""

from collections import defaultdict
from pathlib import Path

import typer

from spacy_power.pipeline.loading import load_parser
from spacy_power.training.network.samples import write_samples
from spacy_power.training.reader.convert import corpus_samples, own_samples

# One window of the public corpora in this many is held out, to watch the training.
_HELD_OUT = 25


def main(output: Path, assets: Path = Path("assets"), data: str = "", model: str = "en_core_web_sm") -> None:
    """Write a file for our examples into OUTPUT, and one for each public corpus unless they are there."""
    nlp = load_parser(model, entities=False)
    files = defaultdict(list, own=list(own_samples(nlp, assets)), mended=list(own_samples(nlp, assets, "mended.txt")))
    for number, sample in enumerate(() if (output / "held_out.msgpack").exists() else corpus_samples(nlp, data), 1):
        files[sample.source if number % _HELD_OUT else "held_out"].append(sample)
    for name in sorted(files, key="held_out".__eq__):
        write_samples(output / f"{name}.msgpack", files[name])


if __name__ == "__main__":
    typer.run(main)
