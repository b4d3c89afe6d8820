"""Probing Power by Prompting (Khanehzar et al. 2023), for any masked language model and any two-way dimension."""

from spacy_power.training.probing.masked import MaskedModel, Tuning
from spacy_power.training.probing.method import Probing, Template

__all__ = ["MaskedModel", "Probing", "Template", "Tuning"]
