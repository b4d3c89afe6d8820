"""The options of a run."""

from collections.abc import Callable
from configparser import Error as ConfigParserError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.files.text import read_text

Progress = Callable[[int, int], None]
Advance = Callable[[int], None]  # Told of characters parsed within a part, so that one long book shows progress.


@dataclass(frozen=True)
class RunOptions:
    """Where the work is done and kept, which changes no result but by a GPU's rounding.

    `analyze` describes the settings.
    """

    output: Path | None = None
    workers: int = 1
    scheduler: str | None = None
    overwrite: bool = False
    gpu: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.workers, int) or self.workers < 1:
            raise PowerError(f"workers must be a whole number from 1 up, not {self.workers!r}.")
        if self.scheduler and self.workers > 1:
            raise PowerError("With a scheduler, its own workers do the work. Leave out either workers or scheduler.")
        if self.gpu and (self.scheduler or self.workers > 1):
            raise PowerError("--gpu runs in one process. Leave out --workers and --scheduler.")


def read_settings(config: Path | None, *, lexicon: list[str] | None, coref: str | None) -> dict[str, dict[str, Any]]:
    """Return each component's settings: those of a spaCy config file, and over them those of the command line."""
    settings = _read_config(config) if config else {}
    if lexicon:
        settings.setdefault("power_connotation", {})["lexicon"] = lexicon if len(lexicon) > 1 else lexicon[0]
    if coref:
        settings.setdefault("entity_power", {})["coref"] = coref
    return settings


def _read_config(path: Path) -> dict[str, dict[str, Any]]:
    from thinc.api import Config

    example = 'It must have sections such as [components.entity_power], with lines such as: coref = "none"'
    text = read_text(path).replace("\r\n", "\n")
    try:
        config = Config().from_str(text if "[components]" in text else f"[components]\n{text}")
    except (ValueError, ConfigParserError) as error:
        raise PowerError(f"Cannot read {path}. {example}\n{str(error).strip()}") from None
    sections = config["components"]
    if set(config) != {"components"} or not all(isinstance(section, dict) for section in sections.values()):
        raise PowerError(f"{path} has settings outside the components' sections. {example}")
    # A block pasted from a pipeline's config.cfg names its factory.
    return {name: {key: section[key] for key in section if key != "factory"} for name, section in sections.items()}
