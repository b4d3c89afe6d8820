"""Rebuild the verbs' glosses from WordNet 3.0: python -m spacy_power.training.head.glosses WORDNET_FOLDER."""

import gzip
import json
from pathlib import Path

import typer

from spacy_power.connotation.probes import GLOSSES
from spacy_power.connotation.spelling import spelling_key

_WORDS = 10


def read_glosses(wordnet: Path) -> dict[str, str]:
    """Return the first words of the definition of each verb's commonest sense."""

    def records(name: str) -> list[str]:
        return [line for line in (wordnet / name).read_text(encoding="utf-8").splitlines() if not line.startswith(" ")]

    definitions = {line.split()[0]: line.partition("|")[2].partition(";")[0] for line in records("data.verb")}
    glosses = {}
    for fields in map(str.split, records("index.verb")):
        verb, n_senses = fields[0].replace("_", " "), int(fields[2])
        glosses[spelling_key(verb)] = " ".join(definitions[fields[-n_senses]].split()[:_WORDS])
    return glosses


def write_glosses(wordnet: Path) -> None:
    """Write the glosses into the package."""
    GLOSSES.write_bytes(gzip.compress(json.dumps(read_glosses(wordnet)).encode(), mtime=0))


if __name__ == "__main__":
    typer.run(write_glosses)
