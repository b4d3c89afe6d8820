"""Turn the corpora and the project's examples into windows to learn from."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from rich.progress import track
from spacy.language import Language

from spacy_power.assets import fetch
from spacy_power.frames.tree import Tree, copy_parse
from spacy_power.network.heads import MOST_WORDS
from spacy_power.reader.windows import windows
from spacy_power.training.coref.gold import GUM_DOCUMENTS, read_gap, read_litbank
from spacy_power.training.examples import read_examples
from spacy_power.training.network.samples import Sample
from spacy_power.training.pdnc import KEPT_APART
from spacy_power.training.reader.marked import Marked
from spacy_power.training.reader.mentions import mark_entities
from spacy_power.training.reader.own import mark_example
from spacy_power.training.reader.qanom import mark_answers, read_qanom
from spacy_power.training.reader.treebanks import read_gum, read_web_treebank

# Users have short texts too, so this share of the texts is cut into single sentences.
_IN_SENTENCES = 0.25


def corpus_samples(nlp: Language, data: str | None) -> Iterator[Sample]:
    """Yield the windows of the public corpora's training parts."""
    for marked, tree in _parsed(nlp, read_web_treebank(fetch("ewt", data), "train"), "EWT"):
        yield from _cut(marked, tree, _IN_SENTENCES)
    gum = fetch("gum/train", data)
    documents = (each for name in GUM_DOCUMENTS.read_text().split() for each in read_gum(gum / f"{name}.conllu"))
    for marked, tree in _parsed(nlp, documents, "GUM"):
        yield from _cut(marked, tree)
    excerpts = read_litbank(fetch("litbank", data), "train", restated=True)
    novels = [gold for gold in excerpts if not KEPT_APART.search(gold.name)]
    for gold in track([*novels, *read_gap(fetch("gap/gap-development.tsv", data))], "LitBank and GAP"):
        yield from _cut(mark_entities(gold, tree := copy_parse(nlp(gold.text))), tree)
    for doc, answers in track(list(nlp.pipe(read_qanom(fetch("qanom", data)), as_tuples=True)), "QANom"):
        yield from _cut(mark_answers(doc.text, answers, tree := copy_parse(doc)), tree)


def own_samples(nlp: Language, assets: Path, files: str = "*.txt") -> Iterator[Sample]:
    """Yield the project's examples."""
    examples = list(read_examples(assets / "examples", files))
    for example, doc in zip(examples, nlp.pipe(example.text for example in examples), strict=True):
        yield from _cut(mark_example(example, tree := copy_parse(doc)), tree)


def _parsed(nlp: Language, texts: Iterable[Marked], name: str) -> Iterator[tuple[Marked, Tree]]:
    return ((marked, copy_parse(nlp(marked.text))) for marked in track(list(texts), name))


def _cut(marked: Marked, tree: Tree, in_sentences: float = 0.0) -> Iterator[Sample]:
    whole = marked.sample(tree)
    if random.Random(marked.text).random() < in_sentences:
        for _, words in groupby(tree.words, lambda word: word.sentence):
            yield whole.take([word.i for word in words][:MOST_WORDS])
    else:
        yield from (whole.take(range(start, end), fresh - start) for start, fresh, end in windows(tree.words))
