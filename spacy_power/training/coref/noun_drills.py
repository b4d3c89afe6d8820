"""Short texts from templates, in which the nouns say who is who (model-labelled).

In the corpora, two in five nouns like "the baker" that are new to the text restate someone, nearly always deep in a
story and by way of a vague word such as "man". They hardly show a text that opens with several people, a firm that
becomes "the company", or an animal that talks.
"""

import random
from collections.abc import Iterator
from string import Formatter

from spacy_power.training.coref.drills import BODIES, DEEDS, SURNAMES, VERBS, WHEN
from spacy_power.training.coref.gold import Gold
from spacy_power.training.coref.swapping import common_names

# None of these is among WinoBias's occupations.
_JOBS = (
    "inspector pilot landlord mayor captain coach soldier witness tenant student reporter grocer surgeon jeweller "
    "blacksmith weaver shepherd bishop colonel professor architect chemist pharmacist banker broker butler gardener "
    "fisherman hunter miner musician actor poet referee sergeant detective magistrate governor minister ambassador "
    "treasurer engineer electrician photographer publisher vicar innkeeper pedlar thief burglar patient customer "
    "passenger prisoner owner director president king duke servant midwife scientist singer goalkeeper winger"
).split()
_ANIMALS = "fox bear cat dog hare lion mouse frog raven donkey goat owl rabbit sparrow horse toad".split()
_TRADES = "Steel Motors Airways Foods Energy Logistics Media Systems Mining Bank Insurance Shipping Pharma".split()
_SUFFIXES = ["", "", "", " Inc.", " Ltd", " Group", " Corp."]
_COMPANY = ["company", "company", "company", "firm", "group", "business"]
_SORTS = "French Indian Russian Mexican German Kenyan Polish Texas city state county regional national local".split()
_CONTRASTS = [("old", "young"), ("first", "second"), ("tall", "short"), ("rich", "poor"), ("former", "new")]
_EPITHETS = "veteran young former retired Brazilian Scottish popular award-winning disgraced celebrated".split()
_THINGS = "ropes boats walls engines letters fences roads tools reports doors contracts lamps".split()
_HANDLING = "repair clean paint sell burn test replace move check strengthen print store".split()
_GOING = ["walked past", "ran to", "stood beside", "sat behind", "hid from", "went with", "looked at"]
_CROWDS = "workers villagers students soldiers residents sailors builders".split()
_PRONOUNS = {"f": ("she", "her", "her"), "m": ("he", "him", "his")}
_KINDS = {"organization": "firm company it body sorted unsorted", "thing": "things bare them beast beast_it"}

# A slot is a way to refer and the letter of whom it refers to.
_TEXTS = (
    "{job:a} {verb} {job:b}{when}. {job:c} {verb} {job:d}.",
    "{job:a} {verb} {job:b}. {job:c} {deed}{when}. {job:d} {verb} {job:b}.",
    "{job:a} {deed}{when}. {job:b} {verb} {job:c}, and {job:d} {deed}.",
    "{owned:a} {verb} {job:b}. Later {job:c} {verb} {owned:d}. {job:b} {deed}.",
    "{a_job:a} {verb} {a_job:b}{when}. {job:c} {deed}. {job:a} {verb} {job:d}.",
    "{job:a} {deed}. {job:b} {deed}. {job:c} was with {job:a}{when}.",
    "{job:a} {verb} {job:b}. {he:a} {deed}. {he:a} {verb} {crowd:e}. {job:c} {deed}. {he:c} {verb} {crowd:f}.",
    "{job:a} {deed}, and {he:a} {deed}. Then {a_job:b} {verb} {crowd:c}. {he:b} {deed}.",
    "{name:a}, {a_job:a}, {verb} {job:b}{when}. {job:c} {deed}. {job:a} {deed}.",
    "{name:a} is {a_job:a}. {name:b} {verb} {him:a}{when}. {job:a} {deed}.",
    "{name:a} {verb} {body:b}{when}. {anyone:a} {deed}.",
    "{a_job:a} {verb} {body:b}{when}. {anyone:a} {deed}, and {job:c} {deed}.",
    "{a_job:a} {deed}{when}. {anyone:a} {deed}.",
    "{a_job:a} stole {things:b}{when}. {anyone:a} {verb} {crowd:c}.",
    "{name:a} {went} {job:b}{when}.",
    "{epithet:a} {verb} {crowd:b}{when}. {name:a} {verb} {job:c}.",
    "{a_job:a} has {verb} {body:b}. {name:a}, 43, {deed}{when}.",
    "{job:a} {verb} {job:b}{when}. {name:c} {deed}.",
    "{job:a} {deed}. {name:b} {verb} {him:a}.",
    "{firm:a} {verb} {name:b}{when}. {company:a} {deed}.",
    "{firm:a}, a rival of {firm:b}, {verb} {job:c}. {company:a} later {verb} {name:d}.",
    "{name:b} {verb} {firm:a}{when}. {job:c} {deed}. {company:a} said that {it:a} {deed}.",
    "{firm:a} {deed}{when}. {body:b} {verb} {company:a}.",
    "{body:a} {verb} {body:b}{when}. {body:c} {verb} {body:d}. {body:a} {deed}.",
    "{sorted:a} {verb} {crowd:d}. {sorted:b} {deed}{when}. {sorted:c} {verb} {job:e}. {sorted:a} {deed}.",
    "{sorted:a} {deed}{when}. {unsorted:a} {deed}. {sorted:b} {verb} {job:c}.",
    "{contrasted:a} {verb} {job:c}{when}. {contrasted:b} {deed}. {contrasted:a} {deed}.",
    '{animal:a} said, "Let us go." {animal:a} {verb} {crowd:b}. Then {he:a} {deed}.',
    '"Good day," said {animal:a} to {animal:b}. {animal:b} {deed}, for {he:b} was afraid.',
    "{animal:a} ran into the wood, where {he:a} lost {his:a} way. {job:b} {verb} {him:a}.",
    "{job:a} fed {beast:b}{when}. {he:a} {deed}.",
    "{name:a} washed {beast:b}{when}. {beast_it:b} ran off.",
    "{crowd:a} took {things:b} and began to {handle} {them:b}.",
    "{crowd:a} bought {things:b}{when}. {they:a} had to {handle} {them:b}.",
    "{crowd:a} kept {their:a} {bare:b} and tried to {handle} {them:b}{when}.",
    "{crowd:a} covered {their:a} {bare:b}{when} to keep {them:b} dry.",
)


def noun_drills(count: int, seed: int = 0) -> Iterator[Gold]:
    """Write this many texts."""
    rng = random.Random(seed)
    for number in range(count):
        yield _write(f"noun_drill/{number}", _TEXTS[number % len(_TEXTS)], rng)


def _write(name: str, template: str, rng: random.Random) -> Gold:
    phrases = dict(zip("abcdef", _phrases(rng, 6), strict=True))
    fillers = {"verb": VERBS, "deed": DEEDS, "when": WHEN, "handle": _HANDLING, "went": _GOING}
    gold = Gold(name, "", {})
    for literal, slot, who, _ in Formatter().parse(template):
        gold.text += literal
        if slot in fillers:
            gold.text += rng.choice(fillers[slot])
        elif slot and who:
            words, start = phrases[who][slot], len(gold.text)
            opens = not gold.text or gold.text.endswith((". ", '." '))
            gold.text += words[0].upper() + words[1:] if opens else words
            kind = next((kind for kind, slots in _KINDS.items() if slot in slots.split()), "person")
            gold.clusters.setdefault(who, (kind, []))[1].append((start, len(gold.text)))
    return gold


def _phrases(rng: random.Random, count: int) -> Iterator[dict[str, str]]:
    """Yield every way to refer to each of several parties, no two of which share a noun unless it is modified."""
    shared_body, shared_job = rng.choice(BODIES), rng.choice(["man", "woman", *rng.sample(_JOBS, 2)])
    contrast = rng.sample(rng.choice(_CONTRASTS), 2)
    lists = (_JOBS, _ANIMALS, SURNAMES, [body for body in BODIES if body not in _COMPANY], _SORTS, _CROWDS)
    drawn = zip(*(rng.sample(words, count) for words in lists), strict=True)
    for number, (job, animal, surname, body, sort, crowd) in enumerate(drawn):
        gender = "m" if job in ("king", "duke") else rng.choice("fm")
        yield dict(zip(("he", "him", "his"), _PRONOUNS[gender], strict=True)) | {
            "job": f"the {job}",
            "a_job": f"{'an' if job[0] in 'aeiou' else 'a'} {job}",
            "owned": f"{rng.choice(['my', 'our', 'your'])} {job}",
            "epithet": f"the {rng.choice(_EPITHETS)} {job}",
            "contrasted": f"the {contrast[number % 2]} {shared_job}",
            "anyone": f"the {rng.choice(['', 'young ', 'old ', 'poor '])}{'woman' if gender == 'f' else 'man'}",
            "name": f"{rng.choice(common_names(gender))} {surname}",
            "firm": f"{surname} {rng.choice(_TRADES)}{rng.choice(_SUFFIXES)}",
            "company": f"the {rng.choice(_COMPANY)}",
            "body": f"the {body}",
            "sorted": f"the {sort} {shared_body}",
            "unsorted": f"the {shared_body}",
            "animal": f"the {animal}",
            "beast": f"the {animal}",
            "crowd": f"the {crowd}",
            "things": f"{rng.choice(['the', 'some', 'the new', 'the broken'])} {rng.choice(_THINGS)}",
            "bare": rng.choice(_THINGS),
            "it": "it",
            "beast_it": "it",
            "they": "they",
            "their": "their",
            "them": "them",
        }
