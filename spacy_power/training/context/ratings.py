"""People's ratings of the agency of words' senses (Nikadon et al. 2023), as sentences to learn from."""

import random
import re
from ast import literal_eval
from collections.abc import Iterator

import pandas as pd

from spacy_power.assets import fetch
from spacy_power.entities.tables import UNKNOWN_NOUN, nouns
from spacy_power.training.context.phrases import inflect, sentence
from spacy_power.training.context.rated import Rated, Rating

# The rating that becomes a score of 1. Means seldom reach the end of the scale, which is 3.
_FULL_AGENCY = 2.0
# A denial shows this much of the opposite. Only a word that is rated this clearly is denied.
_DENIED, _CLEAR = -0.7, 0.3
# The ways to say and to deny a word of each sort.
_FORMS = {
    "adjective": (
        ("They are {}.", "They feel {}.", "They have always been very {}.", "They are {} people."),
        ("They are not {}.", "They never feel {}."),
    ),
    "verb": (
        ("They {}.", "They usually {}.", "They can {}."),
        ("They do not {}.", "They never {}.", "They cannot {}."),
    ),
    "noun": (("They have {}.", "They show {}.", "They are full of {}."), ("They lack {}.", "They have no {}.")),
}
_OF_PEOPLE = ("attribute", "feeling", "state", "cognition", "motive", "act")


def rated_senses(data: str | None) -> Iterator[Rated]:
    """Yield each sense's own examples, and sentences for each word, whose rating is the mean of its senses'."""
    senses = pd.read_csv(fetch("bertagent/synsets-merged.csv", data)).query("TYPE == 'src0'")
    senses = senses.assign(
        sort=senses["id0"].str[-1].map({"a": "adjective", "s": "adjective", "v": "verb", "n": "noun"}),
        agency=(senses["MEAN"] / _FULL_AGENCY).clip(-1, 1),
        lemmas=senses["lemmas"].map(literal_eval),
    )
    for sense in senses.query("sort in ('adjective', 'verb')").itertuples():
        forms = {inflect(word, tag).split()[0] for word in sense.lemmas for tag in ("VB", "VBD", "VBZ", "VBG")}
        for text in literal_eval(sense.examples):
            if found := next((word for word in re.finditer(r"\w+", text) if word[0] in forms), None):
                # Its subject comes before it.
                yield text, [Rating(found.start(), 0, found.start(), None, sense.agency)]
    for (word, sort), agency in senses.explode("lemmas").groupby(["lemmas", "sort"])["agency"].mean().items():
        if sort != "noun" or nouns().get(word, UNKNOWN_NOUN).category in _OF_PEOPLE:
            said, denied = (random.Random(word).choice(forms).format(word) for forms in _FORMS[sort])
            yield sentence(said, (None, agency))
            if abs(agency) > _CLEAR:
                yield sentence(denied, (None, _DENIED * agency if agency > 0 else -agency / 2))
