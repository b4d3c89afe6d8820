"""Find the public data that the project reads, in a local folder or by a checked download."""

import csv
import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_power.errors import PowerError

DATA_VARIABLE = "SPACY_POWER_DATA"
_HOST = "https://raw.githubusercontent.com"


class _Asset(NamedTuple):
    md5: str
    source: str  # repository/commit/path


def fetch(name: str, folder: str | os.PathLike[str] | None = None) -> Path:
    """Return the path of a data file or folder, downloading it to the user's cache if need be.

    Args:
        name: A file or a folder of assets.tsv, such as "sap/agency_power.csv" or "gap".
        folder: A local copy of the data, laid out by those names. The default is the folder that
            SPACY_POWER_DATA names. With either, nothing is downloaded.

    Raises:
        PowerError: If the data is missing, cannot be downloaded or has the wrong checksum.
    """
    name = name.strip("/")
    assets = {file: asset for file, asset in _assets().items() if file == name or file.startswith(name + "/")}
    if local := folder or os.environ.get(DATA_VARIABLE):
        path = Path(local).expanduser() / name
        if not path.exists():
            raise PowerError(f"{path} does not exist. Put it there, or name no data folder so that it is downloaded.")
        # A folder may be the user's own selection, but a named file is that very file.
        if name in assets and (found := _md5(path)) != assets[name].md5:
            raise PowerError(
                f"{path} has the checksum {found}, not {assets[name].md5}. "
                f"Replace it with {_HOST}/{assets[name].source}, or give an edited lexicon by its path."
            )
        return path
    if not assets:
        raise PowerError(f"{name!r} has no download. Set {DATA_VARIABLE} to a folder that holds it.")
    return _download(assets) / name


def _download(assets: dict[str, _Asset]) -> Path:
    import pooch

    root = Path(pooch.os_cache("spacy_power"))
    for file, asset in assets.items():
        url, path = f"{_HOST}/{asset.source}", root / file
        try:
            with _quiet(pooch.get_logger()):
                pooch.retrieve(url, f"md5:{asset.md5}", fname=path.name, path=path.parent)
        except OSError as error:
            raise PowerError(
                f"Could not download {url} ({type(error).__name__}). "
                f"Save it as {file} in a folder, and set {DATA_VARIABLE} to that folder."
            ) from error
        except ValueError as error:
            raise PowerError(f"{url} does not have the checksum {asset.md5} and was discarded. Try again.") from error
    return root


@contextmanager
def _quiet(logger: logging.Logger) -> Iterator[None]:
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


@cache
def _assets() -> dict[str, _Asset]:
    lines = Path(__file__).with_name("assets.tsv").read_text(encoding="utf-8").splitlines()
    return {row["name"]: _Asset(row["md5"], row["source"]) for row in csv.DictReader(lines, delimiter="\t")}


def _md5(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
