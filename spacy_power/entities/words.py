"""Closed word classes that the entity rules consult (model-labelled)."""

from spacy_power.frames.words import words

INDEFINITES = words("someone somebody everyone everybody anyone anybody whoever")
PLURAL_STAND_INS = words("all both few many most others several some these those two three four five")
STAND_INS = INDEFINITES | PLURAL_STAND_INS | words("one another each other latter former")

PLURAL_NOUNS = words("people police folk clergy personnel cattle")
NAME_SUFFIXES = words("jr sr ii iii iv v vi vii viii")
LEGAL_SUFFIXES = words("inc ltd llc plc corp gmbh")
COMPANY_SUFFIXES = LEGAL_SUFFIXES | words("corporation co company limited ag fc f.c")
# Titles that a given name can follow alone: "Sir William", but "Mr. Collins".
GIVEN_NAME_TITLES = words(
    "sir dame lady lord miss master king queen prince princess emperor empress pope aunt uncle cousin father "
    "mother brother sister grandma grandpa"
)
KIN_NOUNS = words(
    "father mother parents son sons daughter daughters child children brother brothers sister sisters wife husband "
    "widow widower uncle aunt nephew niece cousin grandfather grandmother grandson granddaughter stepfather "
    "stepmother stepson stepdaughter descendant ancestor law"
)
# By these English tells apart the members of a family, so one person has only one of them.
STYLES = words("mr mrs miss sir lady lord")

# Of these a person has one, so "her mother" is the same woman throughout a book, unlike "her sister".
SOLE_RELATIONS = words("mother father wife husband mom dad mum mamma papa parent family")

PLACE_ALIASES = {
    ("us",): ("united", "states"),
    ("usa",): ("united", "states"),
    ("america",): ("united", "states"),
    ("united", "states", "america"): ("united", "states"),
    ("uk",): ("united", "kingdom"),
    ("britain",): ("united", "kingdom"),
    ("great", "britain"): ("united", "kingdom"),
}

_NICKNAMES = (
    "abigail abby|abraham abe|albert bert bertie|alexander alex|alfred alf alfie|andrew andy|anne annie ann|"
    "anthony tony|barbara babs|benjamin ben benny|bernard bernie|catherine katherine kathryn kate kitty cathy katie|"
    "charles charlie charley chuck|charlotte lottie|christopher chris|daniel dan danny|david dave davy|"
    "deborah debbie|donald don|dorothy dolly dot|douglas doug|edward ed eddie ned ted teddy|eleanor nell nellie|"
    "elizabeth eliza lizzy lizzie liz beth betty betsy bess bessie|frances fanny|frederick fred freddy freddie|"
    "geoffrey geoff|gerald gerry|gregory greg|henry harry hal hank|isabella bella|jacob jake|james jim jimmy jamie|"
    "jeffrey jeff|jennifer jenny jen|john jack johnny|jonathan jon|joseph joe joey|josephine jo josie|joshua josh|"
    "kenneth ken|lawrence laurence larry laurie|margaret meg maggie peggy madge|mary molly polly|matthew matt|"
    "michael mike mick mickey|nathaniel nat nate|nicholas nick|patricia patty trish|peter pete|philip phillip phil|"
    "rebecca becky|richard dick rick ricky|robert bob bobby rob robbie|ronald ron|samuel sam sammy|sarah sally|"
    "stephen steven steve|susan sue susie|thomas tom tommy|timothy tim|victoria vicky|walter walt|"
    "william will bill billy willie willy|amelia millie|augustus gus|cynthia cindy|"
    "eugene gene|francis frank|harriet hattie|judith judy|kimberly kim|leonard lenny|louis lou|martha mattie|"
    "pamela pam|raymond ray|theodore theo|vincent vince|virginia ginny|zachary zack|maximilian max"
)
# Each short form of a given name, with its full form.
NICKNAMES = {short: family.split()[0] for family in _NICKNAMES.split("|") for short in family.split()[1:]}
