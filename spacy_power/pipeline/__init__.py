"""The spaCy components, the extensions and their storage on the Doc."""
