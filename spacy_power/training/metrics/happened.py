"""Is a verb's frame actual and not negated where people say that its event happened?

Judged are the verbs on which at least two raters all agree. A verb without a frame counts as not having happened.
"""

from pathlib import Path

from spacy.language import Language

from spacy_power.training.metrics.conllu import GoldWord
from spacy_power.training.metrics.counts import Counts
from spacy_power.training.metrics.ewt import GoldSentence, read_ewt


def happened_scores(nlp: Language, folder: Path) -> dict[str, float]:
    """Return the macro F1 on the treebank's development split, beside that of all but its bare infinitives."""
    rated = [(sentence.text, verbs) for sentence in read_ewt(folder, "dev") if (verbs := agreed_verbs(sentence))]
    gold, system, baseline = [], [], []
    for doc, verbs in nlp.pipe(rated, as_tuples=True, batch_size=32):
        actual = {frame.verb.idx for frame in doc._.power_frames if frame.modality == "actual" and not frame.negated}
        for verb, happened in verbs:
            gold.append(happened)
            system.append(verb.offset in actual)
            baseline.append(verb.columns[4] != "VB")
    return {"happened_f1": macro_f1(gold, system), "happened_baseline_f1": macro_f1(gold, baseline)}


def macro_f1(gold: list[bool], guesses: list[bool]) -> float:
    """Return the mean of the F1 of "it happened" and the F1 of "it did not"."""
    pairs = list(zip(gold, guesses, strict=True))
    both = [Counts(pairs.count((side, side)), guesses.count(side), gold.count(side)) for side in (True, False)]
    return sum(counts.f1 for counts in both) / 2


def agreed_verbs(sentence: GoldSentence) -> list[tuple[GoldWord, bool]]:
    """Return the verbs but "be" whose raters agree, each with whether its event happened."""
    agreed = [
        (sentence.words[position], votes[0])
        for position, votes in sentence.ratings.items()
        if len(votes) > 1 and len(set(votes)) == 1
    ]
    return [(word, happened) for word, happened in agreed if word.upos == "VERB" and word.columns[2] != "be"]
