"""Intervals and tests that respect how events cluster in documents."""
