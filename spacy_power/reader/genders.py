"""The words that say whether someone is a woman or a man (model-labelled), and the names that suggest it."""

from functools import cache
from pathlib import Path

import srsly

NAMES_FILE = Path(__file__).with_name("given_names.json.gz")

# Masculine and feminine singulars.
GENDER_PAIRS = tuple(
    tuple(pair.split("/"))
    for pair in (
        "man/woman boy/girl gentleman/lady father/mother son/daughter brother/sister husband/wife uncle/aunt "
        "nephew/niece king/queen prince/princess duke/duchess emperor/empress baron/baroness dad/mom daddy/mommy "
        "papa/mamma grandfather/grandmother grandson/granddaughter grandpa/grandma stepfather/stepmother "
        "stepson/stepdaughter godfather/godmother boyfriend/girlfriend widower/widow bridegroom/bride lad/lass "
        "guy/gal monk/nun businessman/businesswoman policeman/policewoman spokesman/spokeswoman "
        "congressman/congresswoman nobleman/noblewoman englishman/englishwoman frenchman/frenchwoman "
        "schoolboy/schoolgirl lordship/ladyship sir/madam fiancé/fiancée manservant/maid earl/countess"
    ).split()
)
# Here only the second says anything of gender: an actor may be a woman.
MARKED_PAIRS = tuple(
    tuple(pair.split("/"))
    for pair in (
        "actor/actress waiter/waitress host/hostess hero/heroine heir/heiress chairman/chairwoman master/mistress "
        "landlord/landlady god/goddess tutor/governess headmaster/headmistress"
    ).split()
)
NOUN_GENDERS = {
    **{masculine: "m" for masculine, _ in GENDER_PAIRS},
    **{feminine: "f" for _, feminine in GENDER_PAIRS + MARKED_PAIRS},
}
NEUTRAL_NOUNS = {feminine: masculine for masculine, feminine in GENDER_PAIRS + MARKED_PAIRS}


@cache
def given_names() -> dict[str, str]:
    """Return lower-cased given names, each with "f" or "m" if nine bearers in ten had that sex, else "".

    It is only a hint for pronoun agreement, and is never reported as anyone's gender.
    """
    return {name: hint for hint, names in srsly.read_gzip_json(NAMES_FILE) for name in names.split()}
