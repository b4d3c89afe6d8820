"""Whether an event happened, where grammar leaves it open: a logistic regression on people's ratings.

"Went to see her" and "would often walk there" happened, and "thinking of leaving" did not. The features tell nothing
of who takes part but whether it is the speaker, the hearer or another.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import srsly

from spacy_power.frames.factuality.modality import governor_of, is_hypothetical, tense_of, tensed_above
from spacy_power.frames.subjects import is_finite, own_subject
from spacy_power.frames.tree import Word

BUNDLED = Path(__file__).with_name("weights.json.gz")
# The log of the odds that it takes to overrule the rules: about two to one.
_SURE = 0.6
_PERSONS = {"i": "speaker", "we": "speaker", "you": "hearer", "u": "hearer"}


@cache
def read_weights() -> dict[str, float]:
    """Return the bundled weight of each feature."""
    return srsly.read_gzip_json(BUNDLED)


def happens(verb: Word, weights: Mapping[str, float]) -> bool:
    """Whether readers would say that the verb's event happens. Where they would be split, the rules decide."""
    log_odds = sum(weights.get(name, 0.0) for name in features_of(verb))
    return log_odds > (_SURE if is_hypothetical(verb) else -_SURE)


def features_of(verb: Word) -> list[str]:
    """Describe a verb's form, the words that govern it, and the tense and mood of the clause above it."""
    form = _form(verb)
    rules = f"rules={is_hypothetical(verb)}"
    place = f"{verb.dep} {'finite' if is_finite(verb) else tense_of(verb)}"
    subject = own_subject(verb)
    person = _PERSONS.get(subject.lower, "other") if subject else "none"
    features = [
        "bias",
        rules,
        f"{rules} {place}",
        f"form={form}",
        f"form={form} {verb.dep}",
        f"form={form} {person}",
        f"form={form} verb={verb.lemma}",
        f"verb={verb.lemma}",
    ]
    for child in verb.children:
        if child.dep in ("mark", "advmod", "intj") or (child.dep == "npadvmod" and child.ent in ("DATE", "TIME")):
            features += [f"with={child.lower}", f"with={child.lower} {tense_of(verb)}"]
    if verb.head is verb:
        return features
    head = governor_of(verb) or verb.head
    above = tensed_above(verb)
    mood = f"{tense_of(above)} {is_hypothetical(above)}"
    features += [f"above={mood}", f"above={mood} {place}", f"above={_form(above)} {rules}", f"{place} {head.pos}"]
    features.append(f"{place} {'after' if verb.i > head.i else 'before'} {is_hypothetical(head)}")
    if verb.dep == "pcomp":
        features += [f"preposition={verb.head.lower}", f"preposition={verb.head.lower} {mood}"]
    if verb.dep == "conj":
        features.append(f"joined to {head.dep} {tense_of(head)} {rules}")
    elif head.pos in ("VERB", "AUX", "ADJ") or governor_of(verb):
        features += [f"governor={head.lemma}", f"governor={head.lemma} {place}", f"governor={head.lemma} {mood}"]
    elif article := head.child("det"):
        features.append(f"{place} {article.lower}")
    return features


def _form(verb: Word) -> str:
    """Return the auxiliaries and the tag: "would have VBN"."""
    auxiliaries = (child for child in verb.children if child.dep in ("aux", "auxpass"))
    return " ".join([*(word.lemma if word.tag in ("MD", "TO") else word.tag for word in auxiliaries), verb.tag])
