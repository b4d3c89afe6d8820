"""What the reader says of words and of pairs of words. Each head is read at a trigger or at a mention's last word."""

from spacy_power.network.heads import Heads

ROLES = ("agent", "theme", "target", "owner")
MODALITIES = ("actual", "hypothetical", "question")
HEADS = Heads(
    tags={
        "trigger": ("", "verb", "noun", "state"),
        "stance": (*MODALITIES, *(f"negated {modality}" for modality in MODALITIES)),
        "voice": ("active", "passive"),
        "form": ("", "NAME", "NOUN", "PRONOUN"),
        # "Anyone" is a "you" that means nobody in particular.
        "kind": ("thing", "place", "person", "group", "organization", "anyone"),
        "case": ("object", "subject", "possessive"),
    },
    # From a trigger to its participants; from a phrase's last word to its first; between mentions of one entity.
    pairs={**dict.fromkeys(ROLES, 48), "first": 16, "same": 64},
)
