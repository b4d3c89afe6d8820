"""A small network that overrules the rules where a faulty parse has misled them about a verb's agent or theme."""
