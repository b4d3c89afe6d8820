"""Do the scores agree with readers? Rebuilds the table of docs/validity.md."""
