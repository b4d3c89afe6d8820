"""Measure how much power and agency a text gives its people.

spaCy imports this module whenever any pipeline starts, so its functions are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_power.errors import PowerError

if TYPE_CHECKING:
    from spacy_power.api import analyze
    from spacy_power.pipeline.doc.display import render
    from spacy_power.study import load

__version__ = "0.2.0"
__all__ = ["PowerError", "analyze", "load", "render"]

_LAZY = {"analyze": "spacy_power.api", "load": "spacy_power.study", "render": "spacy_power.pipeline.doc.display"}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
