"""Words that go before a personal name and are no part of it (model-labelled)."""

from spacy_power.frames.word import Word
from spacy_power.frames.words import words

# Forms of address in several languages, each under its English equivalent.
COURTESY_TITLES = {
    title: english
    for english, titles in {
        "mr": "mr mister monsieur signor signore herr señor senor senhor",
        "mrs": "mrs missis missus mistress madam madame mme mdme signora frau señora senora senhora doña",
        "miss": "miss mademoiselle mlle signorina fräulein fraulein señorita senorita",
        "ms": "ms",
        "mx": "mx",
    }.items()
    for title in titles.split()
}
KINSHIP_TITLES = words(
    "aunt auntie aunty uncle cousin grandma grandmother granny grandpa grandfather mamma mama papa mother father "
    "brother sister"
)
NOBLE_TITLES = words(
    "king queen prince princess emperor empress czar tsar kaiser sultan duke duchess archduke marquis marquess "
    "marchioness earl count countess viscount viscountess baron baroness"
)
MILITARY_TITLES = words(
    "admiral brig brigadier capt captain col colonel commander commodore corporal gen general lieut lieutenant lt "
    "maj major marshal sergeant sgt"
)
MASCULINE_TITLES = words(
    "sir lord master king prince duke archduke marquis marquess earl count viscount baron emperor czar tsar kaiser "
    "sultan sheikh father brother uncle grandpa grandfather papa pope"
) | {title for title, english in COURTESY_TITLES.items() if english == "mr"}
FEMININE_TITLES = words(
    "lady dame queen princess duchess marchioness countess viscountess baroness empress mother sister aunt auntie "
    "aunty grandma grandmother granny mamma mama widow"
) | {title for title, english in COURTESY_TITLES.items() if english in ("mrs", "miss", "ms")}
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | KINSHIP_TITLES
    | MILITARY_TITLES
    | words(
        "ambassador archbishop attorney ayatollah bishop cardinal ceo chair chairman chairwoman chancellor chief "
        "coach commissioner comrade congressman congresswoman constable councillor deputy detective director doctor dr "
        "executive gov governor hon imam inspector judge justice leader mayor minister mp mx nurse officer pastor "
        "premier president president-elect prime prof professor rabbi rep representative rev reverend secretary sen "
        "senator sheriff speaker spokesman spokesperson spokeswoman squire superintendent vice"
    )
)
# What follows one of these is a person's name. "General" and "King" also begin the names of firms and streets.
SURE_TITLES = words("sir lady dame dr doctor prof professor rev aunt auntie uncle cousin") | set(COURTESY_TITLES)
NAME_PARTICLES = words("de van von der den bin ibn al el da di du la le del della des dos")


def is_title(word: Word) -> bool:
    """Whether a word is a capitalised title such as "Mrs." or "Senator"."""
    return word.text[0].isupper() and word.lower.rstrip(".") in TITLES
