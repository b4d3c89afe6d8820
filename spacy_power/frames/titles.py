"""Words that go before a personal name and are no part of it (model-labelled)."""

from spacy_power.frames.words import words

MASCULINE_TITLES = words(
    "mr mister sir lord master monsieur signor herr señor king prince duke earl count baron emperor sultan sheikh "
    "father brother uncle grandpa papa pope"
)
FEMININE_TITLES = words(
    "mrs ms miss lady dame madam madame mme mlle mademoiselle mistress signora frau señora queen princess duchess "
    "countess baroness empress mother sister aunt grandma mamma"
)
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | words(
        "admiral ambassador archbishop attorney ayatollah bishop capt captain cardinal ceo chair chairman chairwoman "
        "chancellor chief coach col colonel commander commissioner congressman congresswoman constable corporal "
        "councillor cousin deputy detective director doctor dr executive gen general gov governor hon imam inspector "
        "judge justice leader lieutenant lt major marshal mayor minister mp mx nurse officer pastor premier president "
        "president-elect prime prof professor rabbi rep representative rev reverend secretary sen senator sergeant "
        "sgt sheriff speaker spokesman spokesperson spokeswoman squire superintendent vice"
    )
)
