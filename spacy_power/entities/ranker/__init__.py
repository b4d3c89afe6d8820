"""The learned part of coreference: score each anaphor's candidate antecedents."""
