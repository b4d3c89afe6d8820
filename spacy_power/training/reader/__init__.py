"""Train the reader: convert the corpora, teach a large encoder, and distil it into a small one."""
