"""Closed word classes (model-labelled). Verbs and nouns are lemmas."""


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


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
REFLEXIVES = words("myself yourself himself herself itself ourselves yourselves themselves themself oneself thyself")
SPEECH_VERBS = words(
    "acknowledge add admit agree announce answer argue ask assert beg begin bellow call caution claim comment "
    "complain conclude confess confirm continue cry declare demand echo ejaculate enquire exclaim explain falter "
    "gasp groan growl grumble inquire insist interject interpose interrupt laugh moan murmur muse mutter note "
    "observe order persist plead post promise protest pursue quote quoth recall reflect rejoin remark repeat reply "
    "report respond resume retort return roar say scream shout shriek sigh snap sob speak stammer state stress "
    "suggest tell testify think tweet urge vow warn whisper wonder write yell"
)
