"""Find the phrases that could refer to someone."""
