"""Train the in-context models, and measure how well the scores agree with readers."""
