"""The papers' case studies, rerun by `spacy project run studies`."""
