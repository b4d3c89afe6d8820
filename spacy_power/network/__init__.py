"""The one kind of encoder that the reader and the scores in context are: its file, its heads, and how it runs."""
