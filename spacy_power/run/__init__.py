"""From documents to a stored study: pieces, workers, Dask and resuming."""
