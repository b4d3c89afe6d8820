"""From a user's files to checked documents with typed metadata. Nothing here needs a pipeline."""
