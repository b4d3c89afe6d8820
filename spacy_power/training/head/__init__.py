"""Train the verb head, compile its table, and measure it on held-out verbs."""
