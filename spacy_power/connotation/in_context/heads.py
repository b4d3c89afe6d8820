"""What the in-context model says: for each score and role, a number from a trigger to a participant."""

from spacy_power.network.heads import Heads
from spacy_power.reader.heads import ROLES

SCORES = ("power", "agency")
HEADS = Heads(tags={}, pairs={f"{score} {role}": 12 for role in ROLES for score in SCORES}, regress=True)
