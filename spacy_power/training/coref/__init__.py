"""Build the resolver's tables and corpus, train it and bundle it."""
