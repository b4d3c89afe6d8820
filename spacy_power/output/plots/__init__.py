"""Figures fit for a paper."""
