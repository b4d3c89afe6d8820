"""Samples of events for people to check, and what their marks show."""
