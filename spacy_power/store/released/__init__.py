"""Read the studies of formats 1 and 2 as their releases did.

They did not store who is who across documents, so the rules that decided it are kept here. None of this may change.
"""
