"""Riveter's interface on top of spacy_power."""

from spacy_power.riveter.riveter import Riveter

__all__ = ["Riveter"]
