"""Runs an in-context model of format 1, which a saved pipeline or a folder of the user's may hold."""
