"""The tables of a study, each computed from a selection of its events."""
