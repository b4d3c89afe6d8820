"""Closed word classes that the frame rules consult (model-labelled). Verbs and nouns are lemmas."""


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


RELATIVE_PRONOUNS = words("who whom which that")
REFLEXIVES = words("myself yourself himself herself itself ourselves yourselves themselves themself oneself thyself")
NEGATIVE_PRONOUNS = words("nobody none nothing neither noone no-one")
TARGET_PREPOSITIONS = words("against at on upon to")

SPEECH_VERBS = words(
    "acknowledge add admit agree announce answer argue ask assert beg begin bellow call caution claim comment "
    "complain conclude confess confirm continue cry declare demand echo ejaculate enquire exclaim explain falter "
    "gasp groan growl grumble inquire insist interject interpose interrupt laugh moan murmur muse mutter note "
    "observe order persist plead post promise protest pursue quote quoth recall reflect rejoin remark repeat reply "
    "report respond resume retort return roar say scream shout shriek sigh snap sob speak stammer state stress "
    "suggest tell testify think tweet urge vow warn whisper wonder write yell"
)

# "of" after one of these passes the role on to its object: "thousands of protesters".
QUANTIFIERS = words(
    "all any both bunch couple dozen dozens each either few group half handful hundred hundreds lot lots majority "
    "many million millions minority more most much neither none number one pair percent % plenty quarter rest "
    "score scores several some ten tens third thousand thousands total"
)

# The object is the subject of the infinitive that follows: "forced the servant to obey".
OBJECT_CONTROL = words(
    "advise allow appoint ask assign assist authorise authorize beg beseech bid bribe cause challenge coax coerce "
    "command commission compel convince dare direct empower enable encourage entice entreat exhort forbid force "
    "help hire implore incite induce inspire instruct invite lead let lobby make motivate oblige order permit "
    "persuade press pressure prompt push remind request require send sentence summon teach tell tempt train urge warn"
)
PERCEPTION = words("see hear watch notice observe find catch keep leave")
# The subject stays the subject of the infinitive although there is an object: "promised her to come".
SUBJECT_CONTROL = words("promise vow swear threaten offer use spend take waste")
# The object is the subject of the gerund after the preposition: "accused him of lying".
OBJECT_GERUND = words(
    "accuse acquit arrest ban bar blame charge coerce commend condemn convict criticise criticize deter discourage "
    "dissuade fine fire force forgive imprison indict jail keep praise prevent prohibit prosecute punish rebuke "
    "reproach reward scold sentence stop sue suspect suspend talk thank trick"
)

# The complement does not happen, unless the verb is itself negated: "failed to", "did not fail to".
DENIES_INFINITIVE = words("fail refuse decline neglect forget omit forbid unable unwilling")
DENIES_GERUND = words("avoid deny resist help escape")
DENIES_FROM = words("abstain ban bar block deter discourage dissuade keep prevent prohibit refrain stop")
# Negating one of these leaves its complement standing: "did not hesitate to".
NEGATION_STOPS = words("hesitate cease stop regret mind scruple")
# With "to" these are auxiliaries: "is going to", "used to".
SEMI_AUXILIARIES = words("going gon used got supposed ought")

# They take no object, so they share none and leave no gap for a relative clause's noun.
INTRANSITIVE = words(
    "agree appear arise arrive become belong come cry depart die disappear emerge exist fall flee go grow happen "
    "hesitate hurry kneel laugh lie listen live look nod occur pause proceed remain reply return rise run rush "
    "seem sigh sit sleep smile speak stand stay step stop talk think travel try turn wait wake walk weep work"
)
COPULAS = words("appear become feel get go grow look prove remain seem sound stay turn")
TIME_NOUNS = words(
    "afternoon dawn day dusk evening hour instant midnight minute moment month morning night noon occasion once "
    "period second season time today tomorrow week weekend while year yesterday monday tuesday wednesday thursday "
    "friday saturday sunday"
)
# A relative clause on one of these tells when, where or why: "the day she left".
ADVERBIAL_NOUNS = TIME_NOUNS | words("way reason place manner fact")
