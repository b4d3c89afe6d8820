"""Personas that the user defines by words, patterns or pronouns."""

from spacy_power.analysis.groups.definitions import Group, GroupSource, read_groups

__all__ = ["Group", "GroupSource", "read_groups"]
