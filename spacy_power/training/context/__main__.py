"""The in-context commands of project.yml."""

import logging
from functools import partial
from pathlib import Path

import spacy
import typer
from thinc.api import Config

from spacy_power.connotation.encoders import load_pretrained
from spacy_power.connotation.in_context.scorer import MODELS, read_model
from spacy_power.connotation.in_context.stored import BUNDLED, StoredModel
from spacy_power.errors import PowerError
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.context.adapt import adapt, sheet_examples
from spacy_power.training.context.distil import Corpus, Distiller
from spacy_power.training.context.prepare import prepare
from spacy_power.training.context.records import items_of

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
CONFIG = Path("configs/context.cfg")


@app.command("prepare")
def prepare_examples(
    output: Path, assets: Path = Path("assets/in_context"), data: str = "", parser: str = "en_core_web_sm"
) -> None:
    """Parse the labelled texts and the rated words into OUTPUT."""
    prepare(load_parser(parser), assets, output, data)


@app.command("transformer")
def train_transformer(corpus: Path, output: Path, config: Path = CONFIG, encoder: str = "", gpu: int = -1) -> None:
    """Train the transformer model on the examples in CORPUS, and write it into OUTPUT."""
    _distiller(corpus, config, encoder, gpu).transformer().to_disk(output)


@app.command("fast")
def train_fast(
    corpus: Path, teacher: Path, output: Path, config: Path = CONFIG, encoder: str = "", gpu: int = -1
) -> None:
    """Train the fast model on the examples in CORPUS and the guesses of the transformer model in TEACHER."""
    distiller = _distiller(corpus, config, encoder, gpu)
    distiller.fast(distiller.pseudo_labelled(StoredModel.from_disk(teacher))).to_disk(output)


def _distiller(corpus: Path, config: Path, encoder: str, gpu: int) -> Distiller:
    if gpu >= 0:
        spacy.require_gpu(gpu)
    return Distiller(Corpus.from_disk(corpus), Config().from_disk(config), partial(load_pretrained, folder=encoder))


@app.command("bundle")
def bundle(trained: Path) -> None:
    """Make the models in TRAINED the ones that the package ships."""
    for name in MODELS:
        StoredModel.from_disk(trained / name).to_disk(BUNDLED / name)


@app.command("adapt")
def adapt_model(
    study: Path,
    sheets: list[Path],
    output: Path = Path("training/context/adapted"),
    model: str = "fast",
    config: Path = CONFIG,
    encoder: str = "",
    parser: str = "en_core_web_sm",
) -> None:
    """Go on training a model from the marked SHEETS of a STUDY."""
    stored = read_model(model)
    examples = sheet_examples(load_parser(parser), study, sheets)
    adapt(stored, examples, Config().from_disk(config)["adapt"], encoder).to_disk(output)
    typer.echo(f"Learned from {len(items_of(examples)):,} rated events. Analyse with --in-context {output}.")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spacy_power").setLevel(logging.INFO)
    try:
        app()
    except PowerError as error:
        raise SystemExit(f"Error: {error}") from None
