"""Decide which entities of different documents are the same."""

from spacy_power.analysis.identity.entities import identify

__all__ = ["identify"]
