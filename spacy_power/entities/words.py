"""Closed word classes that the entity rules consult (model-labelled)."""

from spacy_power.frames.words import words

_PRONOUN_FORMS = {
    "I": "i me my mine myself",
    "we": "we us our ours ourselves 's ’s",
    "you": "you your yours yourself yourselves thou thee thy thine thyself ye",
    "she": "she her hers herself",
    "he": "he him his himself",
    "they": "they them their theirs themselves themself 'em ’em",
    "it": "it its itself",
}
# Each form of a personal pronoun, with the family that it belongs to.
PRONOUNS = {form: family for family, forms in _PRONOUN_FORMS.items() for form in forms.split()}
INDEFINITES = words("someone somebody everyone everybody anyone anybody whoever")
PLURAL_STAND_INS = words("all both few many most others several some these those two three four five")
STAND_INS = INDEFINITES | PLURAL_STAND_INS | words("one another each other latter former")

# Masculine and feminine singulars. The resolver sees the first of a pair in place of either.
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

COUNTRY_NOUNS = words("country nation state")
PLURAL_NOUNS = words("people police folk clergy personnel cattle")
# Several people, but no institution.
COLLECTIVES = PLURAL_NOUNS | words(
    "audience class community couple crew crowd electorate family gang generation group household humanity jury "
    "majority mankind minority mob pair population public society staff tribe workforce"
)

# With an article and no noun, or in the plural, these mean people: "the poor", "a local".
PEOPLE_ADJECTIVES = words(
    "accused aged bereaved blind condemned dead deaf deceased destitute disabled displaced dying elderly enslaved "
    "faithful homeless hungry injured insured living local needy oppressed poor powerful rich sick unemployed "
    "uninsured wealthy wicked wounded"
)

NAME_SUFFIXES = words("jr sr ii iii iv v vi vii viii")
LEGAL_SUFFIXES = words("inc ltd llc plc corp gmbh")
COMPANY_SUFFIXES = LEGAL_SUFFIXES | words("corporation co company limited ag fc f.c")
# Titles that a given name can follow alone: "Sir William", but "Mr. Collins".
GIVEN_NAME_TITLES = words(
    "sir dame lady lord miss master king queen prince princess emperor empress pope aunt uncle cousin father "
    "mother brother sister grandma grandpa"
)
# "Old Celestine" is Celestine.
EPITHETS = words("old young little big good great fat baby late")
KIN_NOUNS = words(
    "father mother parents son sons daughter daughters child children brother brothers sister sisters wife husband "
    "widow widower uncle aunt nephew niece cousin grandfather grandmother grandson granddaughter stepfather "
    "stepmother stepson stepdaughter descendant ancestor law"
)
# By these English tells apart the members of a family, so one person has only one of them.
STYLES = words("mr mrs miss sir lady lord")

# A name with one of these at either end is no person's, whatever else it holds: "Hurricane Dorian", "Victoria Park".
THING_PREFIXES = words(
    "hurricane storm cyclone typhoon tropical mount mt lake fort cape port operation hms uss hotel castle chateau "
    "palazzo villa camp"
)
THING_SUFFIXES = words(
    "street road avenue square bridge island islands river valley airport station act prize award cup county city "
    "hotel abbey cottage cemetery boulevard mountains harbor harbour creek"
)
INSTITUTION_SUFFIXES = words(
    "university college school academy institute hospital museum foundation bank party club society association "
    "committee commission department council group times news airlines airways railway railroad theatre theater"
)
# Well-known firms that WordNet lacks, and that small parsers take for people.
FIRMS = words(
    "airbus alibaba amazon apple bloomberg boeing facebook google hamas hezbollah huawei instagram microsoft netflix "
    "nike nissan pfizer reddit reuters samsung sony spacex tesla tiktok toyota twitter uber volkswagen walmart "
    "whatsapp wikileaks wikipedia yahoo youtube"
)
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
