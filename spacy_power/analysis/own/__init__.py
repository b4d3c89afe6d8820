"""Scores of the user's own: taken as they come, or learnt from a few marks."""
