"""The command `spacy-power`."""
