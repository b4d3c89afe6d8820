"""Train an encoder and its heads with `spacy train`, label text with it, and store it for the package."""
