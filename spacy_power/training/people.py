"""Fit the score of who is who in a book to PDNC's novels, and measure it by leaving out each in turn."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import logsumexp

from spacy_power.assets import fetch
from spacy_power.corpus.cleaning import clean
from spacy_power.entities.linking.linker import prepare
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.settling import chances, move
from spacy_power.entities.names.sightings import FEWEST_USES, Sightings, sight
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.network.weights import BUNDLED, Weights
from spacy_power.run.parsing import PieceParser
from spacy_power.run.pipeline import build_pipeline
from spacy_power.training.pdnc import Novel, parts_of, training_novels

_LONGEST = 400_000  # characters of a novel
_PENALTY = 1.0
# A description is one person's if this share of its labelled uses are.
_ONE_PERSON = 0.75


class Book(NamedTuple):
    """A novel as the score meets it, with the character whom each labelled mention means."""

    document: ParsedDocument
    found: Sightings
    gold: dict[Mention, str]


def read_book(parser: PieceParser, novel: Novel) -> Book:
    """A name is labelled by the characters' aliases, and a description by the quotations that it tags or stands in."""
    cleaned = clean(novel.text[:_LONGEST])
    tree = read_tree(parser.parse(cleaned.text))
    document, tags = prepare(tree, find_clauses(tree))
    said = {start: novel.bearer(row["speaker"]) for row in novel.quotations for start, _ in parts_of(row)}
    meant = {mark.end: mark.person for row in novel.quotations for mark in novel.mentioned(row)}
    gold = {
        m: novel.bearer(document.text_of(m)) if m.name else meant.get(cleaned.ends[m.last.end - 1])
        for m in document.mentions
    }
    for quote, tag in zip(tree.quotes, tags, strict=True):
        if tag.speaker and not tag.speaker.name:
            gold[tag.speaker] = said.get(cleaned.ends[tree.words[quote.first].start])
    return Book(document, sight(document, tags), {mention: person for mention, person in gold.items() if person})


def answers(book: Book) -> tuple[list[int], np.ndarray]:
    """Return the wordings that are labelled, and for each which people are right or, last, that none is."""
    people = [
        _commonest([book.gold.get(m) for m in book.gold if m.name and m.alias == alias]) for alias in book.found.people
    ]
    rows, right = [], []
    for row, own in enumerate(book.found.wordings):
        labels: list[str | None] = [book.gold[mention] for mention in own if mention in book.gold]
        if len(own) >= FEWEST_USES and len(labels) > 1:
            person = _commonest(labels) if labels.count(_commonest(labels)) >= _ONE_PERSON * len(labels) else ""
            fits = np.array([person == each for each in people]) & book.found.possible[row]
            rows.append(row)
            right.append([*fits, not fits.any()])
    return rows, np.array(right)


def fit(books: Sequence[Book]) -> Weights:
    """Fit a conditional logit."""
    names, cases = list(books[0].found.features), []
    for book in books:
        rows, right = answers(book)
        features = np.stack([book.found.features[name][rows] for name in names], axis=2).astype(float)
        possible = np.pad(book.found.possible[rows], ((0, 0), (0, 1)), constant_values=True)
        cases.append((np.pad(features, ((0, 0), (0, 1), (0, 0))), possible, right))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = _PENALTY * weights @ weights / 2, _PENALTY * weights
        for features, possible, right in cases:
            for sign, counted in ((1, possible), (-1, right)):
                scores = np.where(counted, features @ weights, -np.inf)
                sums = logsumexp(scores, axis=1, keepdims=True)
                total += sign * sums.sum()
                gradient = gradient + sign * np.tensordot(np.exp(scores - sums), features, 2)
        return total, gradient

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return Weights.build("people", {"weights": best.astype(np.float32)}, features=names)


def share_right(book: Book) -> float:
    """Return the percentage of the labelled names and descriptions that go to their character's main bearer."""
    worded = {m: book.gold[m] for own in book.found.wordings for m in own if m in book.gold}
    main: dict[str, int] = {}
    for (person, alias), _ in Counter((person, m.alias) for m, person in worded.items() if m.alias >= 0).most_common():
        if alias not in main.values():
            main.setdefault(person, alias)
    return 100 * float(np.mean([main.get(person) == mention.alias for mention, person in worded.items()]))


def _commonest(labels: Sequence[str | None]) -> str | None:
    return Counter(labels).most_common(1)[0][0] if labels else None


def main(output: Path = BUNDLED / "people.safetensors", data: str = "", model: str = "en_core_web_sm") -> None:
    """Write the model to OUTPUT, and print each novel's figure without it and with one that has not seen that novel."""
    parser, novels = PieceParser(build_pipeline(model)), training_novels(fetch("pdnc/train", data))
    books = [read_book(parser, novel) for novel in track(novels, "Reading")]
    output.write_bytes(fit(books).data)
    figures = []
    for book, weights in [(book, fit([other for other in books if other is not book])) for book in books]:
        before = share_right(book)
        move(book.document, book.found, chances(book.found, weights))
        figures.append((before, share_right(book)))
    for name, (before, after) in zip([*(n.name for n in novels), "Mean"], [*figures, np.mean(figures, 0)], strict=True):
        typer.echo(f"{name}: {before:.1f} by spelling, {after:.1f} with the score")


if __name__ == "__main__":
    typer.run(main)
