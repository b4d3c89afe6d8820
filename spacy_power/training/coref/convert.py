"""Parse the training corpora, with their rewritten copies, into train.spacy and dev.spacy."""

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
from spacy_power.training.coref.gold import Gold, read_gap, read_gum, read_litbank
from spacy_power.training.coref.swapping import rewrite, swap_genders, use_they

GUM_DOCUMENTS = Path(__file__).with_name("gum_documents.txt")
# Of GUM's and GAP's training documents, one in this many is held out to choose the best checkpoint.
_HELD_OUT = 10
# One GAP text in this many is also copied with singular "they", which the corpora hardly have.
_THEY_COPIES = 8
_DRILLS = 1500


def annotate(doc: Doc, gold: Gold) -> Doc:
    """Put the gold clusters on a Doc of the same text."""
    for number, (kind, offsets) in enumerate(gold.clusters.values(), start=1):
        spans = (doc.char_span(start, end, kind, alignment_mode="expand") for start, end in offsets)
        doc.spans[f"coref_clusters_{number}"] = [span for span in spans if span]
    doc.user_data.update({PARTIAL: gold.partial, "name": gold.name})
    return doc


def with_copies(nlp: Language, golds: Iterable[Gold]) -> Iterator[Doc]:
    """Parse each text and its gender-swapped copy."""
    for number, gold in enumerate(golds):
        doc = nlp(gold.text)
        copies = [rewrite(gold, swap_genders(doc), "swapped")]
        if gold.partial and number % _THEY_COPIES == 0:
            start, end = gold.clusters["pronoun"][1][0]
            feminine = gold.text[start:end].lower() in ("she", "her", "hers")
            copies.append(
                rewrite(gold, use_they(doc, "she her hers herself" if feminine else "he him his himself"), "they")
            )
        yield annotate(doc, gold)
        yield from (annotate(nlp(copy.text), copy) for copy in copies)


def main(output: Path, data: str = "", model: str = "en_core_web_sm") -> None:
    """Write the two files into OUTPUT."""
    nlp = load_parser(model)
    litbank, gum = fetch("litbank", data), fetch("gum/train", data)
    splits = {split: list(read_litbank(litbank, split)) for split in ("train", "dev")}
    articles = [gold for name in GUM_DOCUMENTS.read_text().split() for gold in read_gum(gum / f"{name}.conllu")]
    for golds in (articles, read_gap(fetch("gap/gap-development.tsv", data))):
        for number, gold in enumerate(golds, start=1):
            splits["train" if number % _HELD_OUT else "dev"].append(gold)
    output.mkdir(parents=True, exist_ok=True)
    for split, golds in splits.items():
        extra = (annotate(nlp(gold.text), gold) for gold in drills(_DRILLS if split == "train" else 0))
        docs = chain(with_copies(nlp, track(golds, f"Parsing {split}")), extra)
        DocBin(docs=docs, store_user_data=True).to_disk(output / f"{split}.spacy")


if __name__ == "__main__":
    typer.run(main)
