"""Train the model of speakers and hearers."""
