"""The events that nouns name: "the arrest of Maria", "attacks on women", "her refusal"."""
