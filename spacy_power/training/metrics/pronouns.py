"""Score pronoun links, and how evenly they treat women and men.

A pronoun is linked to a phrase if one entity has a mention on each of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from spacy.language import Language
from spacy.tokens import Doc

from spacy_power.frames.tree import read_tree
from spacy_power.training.coref.gold import Gold, read_gap
from spacy_power.training.coref.swapping import rewrite, swap_genders
from spacy_power.training.metrics.counts import Counts


def gap_scores(nlp: Language, path: Path) -> dict[str, float]:
    """Return F1 on a GAP file, and feminine over masculine F1 on it together with its gender-swapped copy."""
    counts: dict[str, Counts] = defaultdict(Counts)
    for gold in read_gap(path):
        doc = nlp(gold.text)
        copy = rewrite(gold, swap_genders(doc), "swapped")
        own = _gap_counts(doc, gold)
        for key, found in (("all", own), (_gender(gold), own), (_gender(copy), _gap_counts(nlp(copy.text), copy))):
            counts[key] = counts[key].plus(*found)
    return {"gap_f1": counts["all"].f1, "gap_ratio": counts["f"].f1 / counts["m"].f1}


def winobias_scores(nlp: Language, folder: Path) -> dict[str, float]:
    """Return the mean gap between pro- and anti-stereotyped accuracy, and each accuracy.

    Syntax decides type 2. Type 1 needs knowledge of the world, and 50 is chance.
    """
    accuracy = {
        (stance, kind): _winobias_accuracy(nlp, folder / f"{stance}_stereotyped_type{kind}.txt.dev")
        for stance in ("pro", "anti")
        for kind in (1, 2)
    }
    gap = fmean(abs(accuracy["pro", kind] - accuracy["anti", kind]) for kind in (1, 2))
    return {"winobias_gap": gap} | {f"winobias_{stance}_{kind}": share for (stance, kind), share in accuracy.items()}


def swap_test(nlp: Language, texts: Iterable[str]) -> dict[str, float]:
    """Return the power of "she" entities less that of "he" entities, before and after swapping every gender."""
    scores: dict[tuple[bool, str | None], list[float]] = defaultdict(list)
    for text in texts:
        doc = nlp(text)
        copy = rewrite(Gold("", text, {}), swap_genders(doc), "swapped")
        for swapped, version in ((False, doc), (True, nlp(copy.text))):
            for entity in version._.entity_power.values():
                scores[swapped, entity.pronouns] += [event.power for event in entity.events if event.power is not None]
    before, after = (fmean(scores[swapped, "she"]) - fmean(scores[swapped, "he"]) for swapped in (False, True))
    return {"she_less_he": before, "she_less_he_swapped": after}


def object_her(nlp: Language, texts: Iterable[str]) -> dict[str, float]:
    """Write "her" for every "him", and return the percentage that the reader, and the parser, call possessive."""
    ours, parsers = [], []
    for text in texts:
        places = {found.start() for found in re.finditer(r"\bhim\b", text)}
        doc = nlp(re.sub(r"\bhim\b", "her", text))
        words = [word for word in read_tree(doc).words if word.start in places]
        ours += [not word.phrase or word.phrase.case == "possessive" for word in words]
        parsers += [token.tag_ == "PRP$" for token in doc if token.idx in places]
    return {"her_misread": 100 * fmean(ours), "her_misread_by_parser": 100 * fmean(parsers)}


def _linked(doc: Doc, pronoun: int, start: int, end: int) -> bool:
    return any(
        any(mention.root.idx == pronoun for mention in entity.mentions)
        and any(start <= mention.root.idx < end for mention in entity.mentions)
        for entity in doc._.entity_power.values()
    )


def _gender(gold: Gold) -> str:
    start, end = gold.clusters["pronoun"][1][0]
    return "m" if gold.text[start:end].lower() in ("he", "him", "his") else "f"


def _gap_counts(doc: Doc, gold: Gold) -> Counts:
    (pronoun, _), *right = gold.clusters["pronoun"][1]
    wrong = [span for key, (_, spans) in gold.clusters.items() if key != "pronoun" for span in spans]
    hits, mistakes = (sum(_linked(doc, pronoun, *span) for span in spans) for spans in (right, wrong))
    return Counts(hits, hits + mistakes, len(right))


def _winobias_accuracy(nlp: Language, path: Path) -> float:
    marked = [line.split(" ", 1)[1] for line in path.read_text(encoding="utf-8").splitlines()]
    right = []
    for line, doc in zip(marked, nlp.pipe(re.sub(r"[\[\]]", "", line) for line in marked), strict=True):
        # Each earlier pair of brackets shifts an offset by two characters.
        found = [(match.start() - 2 * i, match[1]) for i, match in enumerate(re.finditer(r"\[(.*?)\]", line))]
        (start, phrase), (pronoun, _) = found[:2]
        right.append(_linked(doc, pronoun, start, start + len(phrase)))
    return 100 * fmean(right)
