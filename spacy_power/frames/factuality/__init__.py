"""Whether a text says that an event happened."""
