"""From a predicate to its scores: lexica, probes, the transformer head and its compiled table."""
