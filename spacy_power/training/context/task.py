"""What the in-context network is shown of a sample."""

import random
from dataclasses import replace

from spacy_power.connotation.in_context.heads import HEADS
from spacy_power.connotation.in_context.wording import HYPOTHETICAL
from spacy_power.training.network.samples import Sample

__all__ = ["HEADS", "inputs", "vary"]


def inputs(sample: Sample) -> tuple[list[str], list[int]]:
    """Return the words and their flags."""
    return sample.words, sample.flags


def vary(sample: Sample) -> Sample:
    """Now and then hide that the reader took an event for hypothetical, since on new text it will miss some."""
    return replace(sample, flags=[each & ~HYPOTHETICAL for each in sample.flags]) if random.random() < 0.15 else sample
