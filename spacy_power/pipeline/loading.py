"""Load a parser by name, with an error that says how to get it."""

from os import PathLike, fspath
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_power.errors import PowerError


def load_parser(name: str | PathLike[str], *, entities: bool = True) -> Language:
    """Load an English pipeline from an installed package or a folder, with or without its recogniser of `entities`."""
    name = fspath(name)
    package = name.replace("-", "_")  # pip lists en_core_web_sm as en-core-web-sm.
    is_installed = package in spacy.util.get_installed_models()
    if not (is_installed or name.startswith("blank:") or (Path(name) / "config.cfg").is_file()):
        raise PowerError(
            f"The spaCy pipeline {name!r} is not installed, and no folder of that name holds one. "
            f"Install it with: python -m spacy download {package if package.isidentifier() else 'en_core_web_sm'}"
        )
    nlp = spacy.load(
        package if is_installed else Path(name) if Path(name).is_dir() else name, exclude=[] if entities else ["ner"]
    )
    require_english(nlp)
    return nlp


def require_english(nlp: Language) -> None:
    """Refuse any other language, since the rules, the lexica and the weights are all for English."""
    if nlp.lang != "en":
        raise PowerError(
            f"spacy_power reads English alone, but this pipeline's language is {nlp.lang!r}. "
            "Use one such as en_core_web_sm."
        )
