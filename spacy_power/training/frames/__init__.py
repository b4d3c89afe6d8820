"""Train the corrector of roles and the model of whether an event happened."""
