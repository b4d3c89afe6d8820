"""Words in forms that do not tell one person from several, or a person from an organisation."""

from spacy_power.frames.word import Word

_SPELT_OUT = {
    **{"'s": "be", "'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would"},
    **{"n't": "not", "ca": "can", "wo": "will"},
}
RELATIVES = ("who", "whom", "which", "that")


def plain_lemma(word: Word) -> str:
    """Return a word's lemma, with contractions spelt out."""
    form = word.lower.replace("’", "'")
    if form == "'s":
        is_perfect = word.dep == "aux" and word.head.tag in ("VBN", "VBD")
        return form if word.tag == "POS" else "have" if is_perfect else "be"
    return "that" if form in RELATIVES else _SPELT_OUT.get(form, word.lemma)


def plural_form(word: Word) -> str:
    """Return a word in lower case, as it would stand after "they"."""
    if word.tag in ("VBZ", "VBP", "MD") or word.lower in RELATIVES or word.dep == "neg":
        lemma = plain_lemma(word)
        return "are" if lemma == "be" else lemma
    return "were" if word.lower == "was" else word.lower
