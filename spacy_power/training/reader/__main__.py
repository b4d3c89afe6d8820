"""The steps of training the reader that come before, between and after the runs of `spacy train`."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import typer

from spacy_power.pipeline.loading import load_parser
from spacy_power.training.network.samples import Sample, write_samples
from spacy_power.training.reader.convert import corpus_samples, own_samples

app = typer.Typer(add_completion=False)
# One window in this many is held out, to watch the training.
_HELD_OUT = 25


@app.command()
def convert(output: Path, assets: Path = Path("assets"), data: str = "", model: str = "en_core_web_sm") -> None:
    """Write a file of windows for each corpus."""
    nlp = load_parser(model)
    write_corpora(output, [*corpus_samples(nlp, data), *own_samples(nlp, assets)])


def write_corpora(output: Path, samples: Iterable[Sample]) -> None:
    """Write the samples of each source, and those that are held out."""
    files = defaultdict(list)
    for number, sample in enumerate(samples):
        files[sample.source if number % _HELD_OUT else "held_out"].append(sample)
    for name, held in files.items():
        write_samples(output / f"{name}.msgpack", held)


if __name__ == "__main__":
    app()
