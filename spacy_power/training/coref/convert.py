"""Parse the training corpora and the drills into train.spacy and dev.spacy."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import typer
from rich.progress import track
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_power.assets import fetch
from spacy_power.pipeline.coref import PARTIAL
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.coref.drills import drills
from spacy_power.training.coref.gold import GUM_DOCUMENTS, Gold, read_gap, read_gum, read_litbank
from spacy_power.training.coref.noun_drills import noun_drills
from spacy_power.training.coref.novels import passages_of
from spacy_power.training.coref.swapping import rewrite, swap_genders, use_they
from spacy_power.training.pdnc import KEPT_APART, training_novels

_PASSAGES_PER_NOVEL = 24
# Of GUM's, GAP's and PDNC's training texts, one in this many is held out to watch the training.
_HELD_OUT = 10
# One GAP text in this many is also copied with singular "they", which the corpora hardly have.
_THEY_COPIES = 8
_DRILLS = 3500
_NOUN_DRILLS = 1500


def annotate(doc: Doc, gold: Gold) -> Doc:
    """Put the gold clusters on a Doc of the same text."""
    for number, (kind, offsets) in enumerate(gold.clusters.values(), start=1):
        spans = (doc.char_span(start, end, kind, alignment_mode="expand") for start, end in offsets)
        doc.spans[f"coref_clusters_{number}"] = [span for span in spans if span]
    doc.user_data.update({PARTIAL: gold.partial, "name": gold.name})
    return doc


def read_splits(data: str) -> dict[str, list[Gold]]:
    """Return the texts of "train" and "dev"."""
    litbank, gum, pdnc = (fetch(name, data) for name in ("litbank", "gum/train", "pdnc/train"))
    splits = {
        split: [g for g in read_litbank(litbank, split) if not KEPT_APART.search(g.name)] for split in ("train", "dev")
    }
    articles = [gold for name in GUM_DOCUMENTS.read_text().split() for gold in read_gum(gum / f"{name}.conllu")]
    passages = [gold for novel in training_novels(pdnc) for gold in passages_of(novel, _PASSAGES_PER_NOVEL)]
    for golds in (articles, read_gap(fetch("gap/gap-development.tsv", data)), passages):
        for number, gold in enumerate(golds, start=1):
            splits["train" if number % _HELD_OUT else "dev"].append(gold)
    splits["train"] += [*drills(_DRILLS), *noun_drills(_NOUN_DRILLS)]
    return splits


def parse(nlp: Language, golds: Iterable[Gold]) -> Iterator[Doc]:
    """Parse each text, and some of GAP's again with singular "they"."""
    for number, gold in enumerate(golds):
        doc = nlp(gold.text)
        yield annotate(doc, gold)
        if gold.name.startswith("gap/") and number % _THEY_COPIES == 0:
            start, end = gold.clusters["pronoun"][1][0]
            feminine = gold.text[start:end].lower() in ("she", "her", "hers")
            copy = rewrite(gold, use_they(doc, "she her hers herself" if feminine else "he him his himself"), "they")
            yield annotate(nlp(copy.text), copy)


def swapped_copies(nlp: Language, golds: Iterable[Gold]) -> Iterator[Doc]:
    """Parse GAP's texts with women and men swapped, so that neither is taken to fit a role better."""
    for gold in golds:
        if gold.name.startswith("gap/"):
            copy = rewrite(gold, swap_genders(nlp(gold.text)), "swapped")
            yield annotate(nlp(copy.text), copy)


def main(output: Path, data: str = "", model: str = "en_core_web_sm") -> None:
    """Write the two files into OUTPUT."""
    nlp = load_parser(model, entities=False)
    output.mkdir(parents=True, exist_ok=True)
    for split, golds in read_splits(data).items():
        docs = chain(
            parse(nlp, track(golds, f"Parsing {split}")), swapped_copies(nlp, golds if split == "train" else [])
        )
        DocBin(docs=docs, store_user_data=True).to_disk(output / f"{split}.spacy")


if __name__ == "__main__":
    typer.run(main)
