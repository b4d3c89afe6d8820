"""Label the participants of QANom's nouns (Klein et al. 2020), which it gives as the answers to questions."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.training.coref.gold import detokenize
from spacy_power.training.reader.marked import Marked
from spacy_power.training.reader.mentions import last_word, words_in

_PLAIN = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
# A role of a noun, and the offsets of the noun and of the answer.
Answer = tuple[str, int, tuple[int, int]]


def read_qanom(folder: Path) -> Iterator[tuple[str, list[Answer]]]:
    """Yield each training sentence, with the answers that name an agent or a theme."""
    with zipfile.ZipFile(folder / "qanom_dataset.zip") as archive, archive.open("annot.train.csv") as file:
        table = pd.read_csv(file, keep_default_na=False)
    for sentence, rows in table.groupby("sentence", sort=False):
        text, places = detokenize([[_PLAIN.get(token, token) for token in str(sentence).split(" ")]])
        answers = []
        for row in rows.itertuples():
            if role := _role(row):
                first, end = map(int, str(row.answer_range).split("~!~")[0].split(":"))
                answers.append((role, places[0, row.target_idx][0], (places[0, first][0], places[0, end - 1][1])))
        yield text, answers


def mark_answers(text: str, answers: list[Answer], tree: Tree) -> Marked:
    """Keep the answers in the noun's own phrase, as PropBank does. The others are inferred, and may be far off."""
    marked = Marked("qanom", text)
    for role, noun, span in answers:
        if (words := words_in(tree, span)) and _is_below(word := last_word(words), noun):
            marked.tags["trigger"][noun] = ["noun"]
            marked.links[role][noun, word.start] = 1
    return marked


def _role(row: Any) -> str | None:
    if row.wh not in ("who", "what") or not row.answer_range:
        return None
    if str(row.is_passive) == "True":
        return "agent" if row.subj and row.prep == "by" else None if row.subj or row.obj else "theme"
    return "agent" if not row.subj else None if row.obj or row.prep else "theme"


def _is_below(word: Word, noun: int) -> bool:
    is_nominal = word.pos in ("NOUN", "PROPN", "PRON") and word.start != noun
    return is_nominal and (word.head.head if word.dep == "pobj" else word.head).start == noun
