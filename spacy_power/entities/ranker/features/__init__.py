"""What the ranker's network is told of mentions and of pairs of them, in versioned sets."""
