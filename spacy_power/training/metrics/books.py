"""Who is who in whole novels, against the Project Dialogism Novel Corpus.

Entities are paired one to one with the gold characters, by the names that they share. Figures are means over novels.

    names     Of the proper names that are one character's alias, the share given to that character.
    speakers  Of "I", "me", "my" and "myself" in quotations, the share given to the speaker.
    others    Of the other pronouns in quotations that mean one character, the share given to that character.
    labels    Of the major and intermediate characters, the share whose entity's name has only words of their aliases.

The baseline takes each wording of a name for a person, and gives a quotation's pronouns to the nearest name outside
quotation marks.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.optimize import linear_sum_assignment
from spacy.language import Language

import spacy_power
from spacy_power.study import Study
from spacy_power.training.pdnc import Mark, Novel, parts_of, plain

# Gives the name of the entity that a mark's characters belong to.
Finder = Callable[[Mark], str | None]

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Mm]yself)\b")
_OTHER_PRONOUNS = ("you", "your", "yourself", "she", "her", "herself", "he", "him", "his", "himself")
_TITLES = {"mr.", "mrs.", "miss", "dr.", "sir", "lady", "lord", "madame", "mademoiselle", "count"}
_ANSWERED = 20
_PRONOUNS = {"F": "she", "M": "he"}


def book_scores(nlp: Language, folder: Path, *, with_cast: bool = False) -> dict[str, float]:
    """Score `analyze` on a folder of novels, with no cast or with the gold names, aliases and pronouns as one."""
    novels = map(Novel, sorted(folder.iterdir()))
    studies = ((n, spacy_power.analyze([n.text], nlp=nlp, cast=_gold_cast(n) if with_cast else None)) for n in novels)
    return _mean([score_novel(novel, _entity_finder(study)) for novel, study in studies])


def answered_scores(nlp: Language, folder: Path) -> dict[str, float]:
    """Score each novel after its first twenty doubts are answered from the gold."""
    figures = []
    for novel in map(Novel, sorted(folder.iterdir())):
        study = spacy_power.analyze([novel.text], nlp=nlp)
        rules = _answers(novel, study)
        figures.append(score_novel(novel, _entity_finder(study.reassign(rules))) | {"changed": len(rules)})
    return _mean(figures)


def book_baseline(folder: Path) -> dict[str, float]:
    """Score the baseline on a folder of novels."""
    return _mean([score_novel(novel, _nearest_name(novel)) for novel in map(Novel, sorted(folder.iterdir()))])


def score_novel(novel: Novel, entity_of: Finder) -> dict[str, float]:
    """Return the four figures for one novel."""
    names = _proper_names(novel)
    shared = pd.crosstab(pd.Series([mark.person for mark in names]), pd.Series(map(entity_of, names)))
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    paired = {shared.index[i]: shared.columns[j] for i, j in pairs if shared.to_numpy()[i, j]}
    mentioned = (mark for quotation in novel.quotations for mark in novel.mentioned(quotation))
    others = [mark for mark in mentioned if novel.text[mark.start : mark.end].lower() in _OTHER_PRONOUNS]
    main = [name for name in shared.index if novel.characters[name]["Category"] in ("major", "intermediate")]
    judged = {
        name: [mark.person in paired and entity_of(mark) == paired[mark.person] for mark in marks]
        for name, marks in (("names", names), ("speakers", _speakers(novel)), ("others", others))
    }
    judged["labels"] = [set() < _words(paired.get(n, "")) - _TITLES <= _words(*novel.aliases[n]) for n in main]
    return {name: 100 * sum(right) / len(right) for name, right in judged.items()}


def _proper_names(novel: Novel) -> list[Mark]:
    """Names are found in the text itself, so that nothing is gained by missing or trimming them."""
    proper = {alias for listed in novel.aliases.values() for alias in listed if alias[:1].isupper()}
    return list(novel.uses_of(filter(novel.bearer, proper)))


def _answers(novel: Novel, study: Study) -> list[dict[str, Any]]:
    """Give what is in doubt to the main entity of the character whom most of its labelled mentions mean."""
    marks = [*_proper_names(novel), *_speakers(novel), *(m for row in novel.quotations for m in novel.mentioned(row))]
    mentions = study.mentions
    mentions = mentions.assign(person=mentions["end_char"].map({mark.end: mark.person for mark in marks}))
    mentions = mentions.dropna(subset="person")
    main = mentions[mentions["form"] == "NAME"].groupby("person")["entity"].agg(lambda names: names.mode()[0])
    rules = []
    for doubt in study.doubts().head(_ANSWERED).itertuples():
        own = mentions[mentions["entity"] == doubt.entity]
        own = own[own["wording"] == doubt.wording] if doubt.wording else own
        if len(own) and (to := main.get(own["person"].mode()[0], doubt.entity)) != doubt.entity:
            rules.append({"entity": doubt.entity, "wording": doubt.wording, "to": to})
    return rules


def _speakers(novel: Novel) -> list[Mark]:
    return [
        Mark(*found.span(), speaker)
        for quotation in novel.quotations
        if (speaker := novel.bearer(quotation["speaker"]))
        for part in parts_of(quotation)
        for found in _FIRST_PERSON.finditer(novel.text, *part)
    ]


def _entity_finder(study: Study) -> Finder:
    mentions = study.mentions
    longest_first = mentions.sort_values("end_char", ascending=False)
    spans = zip(longest_first["start_char"], longest_first["end_char"], longest_first["entity"], strict=True)
    entity_at = {offset: entity for start, end, entity in spans for offset in range(start, end)}
    return lambda mark: entity_at.get(mark.end - 1)


def _gold_cast(novel: Novel) -> dict[str, Any]:
    return {
        name: {"aliases": sorted(filter(novel.bearer, novel.aliases[name])), "pronouns": _PRONOUNS.get(row["Gender"])}
        for name, row in novel.characters.items()
    }


def _nearest_name(novel: Novel) -> Finder:
    names = _proper_names(novel)
    wording_at = {mark.start: " ".join(novel.text[mark.start : mark.end].split()) for mark in names}
    quoted = {offset for quotation in novel.quotations for part in parts_of(quotation) for offset in range(*part)}
    starts = [start for start in wording_at if start not in quoted]

    def find(mark: Mark) -> str:
        after = bisect_left(starts, mark.start)
        nearest = min(starts[max(after - 1, 0) : after + 1], key=lambda start: abs(start - mark.start))
        return wording_at.get(mark.start, wording_at[nearest])

    return find


def _words(*names: str) -> set[str]:
    return {word for name in names for word in plain(name).split()}


def _mean(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: sum(each[name] for each in scores) / len(scores) for name in scores[0]}
