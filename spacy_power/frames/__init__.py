"""Find the verbs of a parsed text, with their agents, themes and targets."""
