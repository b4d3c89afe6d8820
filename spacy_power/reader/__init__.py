"""The reader: one pass of a small encoder gives the triggers, roles, stances and mentions of a text."""
