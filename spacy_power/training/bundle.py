"""Make a model that `spacy train` wrote the one that the package ships."""

from pathlib import Path
from typing import Any

import spacy
import typer

import spacy_power.training.network.component  # noqa: F401
from spacy_power.network.weights import BUNDLED
from spacy_power.training.network.storing import store


def main(trained: Path, output: Path = BUNDLED) -> None:
    """Write the model of the pipeline in TRAINED into OUTPUT."""
    nlp = spacy.load(trained)
    pipe: Any = nlp.pipeline[-1][1]
    if hasattr(pipe, "resolver"):
        weights = pipe.resolver.to_weights()
    else:
        encoder = nlp.config["initialize"]["components"][pipe.name]["encoder"]
        weights = store(pipe.parts.transformer, pipe.parts.tokenizer, pipe.model_name, encoder)
    (output / f"{weights.description['model']}.safetensors").write_bytes(weights.data)


if __name__ == "__main__":
    typer.run(main)
