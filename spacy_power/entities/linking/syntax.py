"""Links that the grammar settles: appositions, "X is Y", reflexives and repeated names."""

from __future__ import annotations

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.ranker.features.table import MOSTLY
from spacy_power.entities.words import GIVEN_NAME_TITLES, STYLES
from spacy_power.frames.phrases import is_contrasted, is_listed
from spacy_power.frames.subjects import subject_of
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import REFLEXIVES

_NAMING_VERBS = ("name", "call", "elect", "appoint", "nickname", "dub", "christen")
_SUPPOSING = ("would", "could", "might", "should")
_TURNING_OUT = ("prove", "turn", "happen", "appear", "seem", "find", "believe", "confirm", "reveal", "know", "say")
_LONGEST_PLACE = 4  # words
_NAME_NOUNS = ("name", "nickname", "alias", "pseudonym")
_KNOWN_AS = {("know", "as"), ("know", "by"), ("identify", "as"), ("name", "as"), ("go", "by"), ("go", "under")}


def link_by_syntax(document: ParsedDocument, clusters: Clusters, *, pronouns: bool = True) -> set[Mention]:
    """Join what the grammar joins, and return the mentions that need no antecedent after that."""
    first_of: dict[int, Mention] = {}
    for mention in (mention for mention in document.mentions if mention.alias >= 0):
        first = first_of.setdefault(mention.alias, mention)
        # Whatever their titles suggest, a cast member's aliases are one, unless another component has placed them.
        is_member = mention.alias < len(document.cast) and not clusters[mention].fixed
        clusters.join(first, mention, force=is_member)
    settled = {mention for mention in document.mentions if mention.alias >= 0 and not mention.name}
    for mention in document.mentions:
        other = None if mention.members else _restated(document, mention)
        if other and not pronouns and (mention.family or other.family):
            continue
        if other and _is_passing(other) and mention.head.dep != "appos":
            continue
        if other and _agree(mention, other) and clusters.can_join(mention, other):
            clusters.join(mention, other)
            settled.add(mention)
    return settled


def is_predicate(mention: Mention) -> bool:
    """Whether a mention only says what something is: "a doctor" in "she is a doctor"."""
    head = mention.head
    return head.dep in ("attr", "oprd") or (head.dep == "conj" and head.head.dep == "attr")


def _is_passing(mention: Mention) -> bool:
    """Outside quotations "we" and "you" keep changing, so what is said of one holds for no other."""
    return mention.family in ("we", "you") and mention.head.quote < 0


def _restated(document: ParsedDocument, mention: Mention) -> Mention | None:
    head = mention.head
    parent = head.head
    if head.lower in REFLEXIVES:
        # The third person is left to the network, which copes better with a wrong parse.
        return document.at.get(parent) if head.dep == "appos" else None
    if mention.form == "PRONOUN" or (head.dep in ("appos", "conj") and is_contrasted(head)):
        return None
    if mention.name and head.has("det", ("a", "an")) and not mention.personal:
        return None  # "A Democrat" is one of many, and no name of hers.
    if mention.name and (bearer := _also_known(document.tree, head)):
        return document.at.get(bearer)
    if mention.personal and (office := _office_before(document, mention)):
        return office
    if head.dep == "appos" or (head.dep == "npadvmod" and parent.lower == "i" and mention.personal):
        # Parsers hang a name from anywhere in the sentence on its pronoun subject.
        stray = parent.pos == "PRON" and not _follows(document.tree, head, parent)
        return None if stray or is_listed(head) or parent.child("conj") else document.at.get(parent)
    if head.dep == "conj" and mention.personal and _ends_with_title(mention, document.at.get(parent)):
        return document.at.get(parent)
    if head.dep == "conj" and mention.form == "NOUN" and parent.dep in ("attr", "appos") and not mention.plural:
        # "Helen, a painter and poet" describes one person; "Helen, her son and a nurse" does not.
        return document.at.get(parent) if parent.dep == "attr" or not head.child("det", "poss") else None
    equates = head.dep == "attr" and parent.lemma in ("be", "become", "remain")
    if equates and mention.name and _is_supposed(parent):
        return None  # "I wish to be your Romeo" gives nobody that name.
    if (equates or (head.dep == "oprd" and parent.lemma in _NAMING_VERBS)) and not parent.child("neg", "expl"):
        subject = subject_of(document.tree, parent) if equates else _one_named(document.tree, parent)
        if subject and subject.lemma in _NAME_NOUNS and mention.name and (owner := subject.child("poss")):
            # "Her name was Helen" names her. Whether "my name" is the speaker's is for the dialogue to say.
            return None if owner.lower in ("my", "your") else document.at.get(owner)
        return document.at.get(subject) if subject and not subject.child("conj") else None
    return None


def _is_supposed(verb: Word) -> bool:
    is_wished = verb.dep == "xcomp" and verb.head.lemma not in _TURNING_OUT
    return is_wished or verb.has("aux", _SUPPOSING)


def _also_known(tree: Tree, name: Word) -> Word | None:
    """Return who bears a name that a phrase gives: "a woman known as Sparrow", "who goes by the name of Sparrow"."""
    word = name.head.head if name.head.lower == "of" else name.head
    word = word if word.lemma in _NAME_NOUNS else name
    preposition, verb = word.head, word.head.head
    if word.dep != "pobj" or verb.child("neg"):
        return None
    before = tree.words[preposition.i - 1]
    if word is not name and preposition.lower == "by" and before.pos == "NOUN":
        return before  # "a man by the name of Smith"
    return subject_of(tree, verb) if (verb.lemma, preposition.lower) in _KNOWN_AS else None


def _office_before(document: ParsedDocument, name: Mention) -> Mention | None:
    """Return "Mayor" for the name in "Mayor of Oslo Helen Varga", wherever the parser has hung that."""
    tree, start = document.tree, name.first.i
    for i in range(start - 2, max(start - 2 - _LONGEST_PLACE, 0), -1):
        if not (tree.words[i + 1].text[0].isupper() or tree.lower_at(i + 1) == "the"):
            break
        if tree.lower_at(i) == "of" and tree.words[i - 1].text.istitle() and tree.words[start - 1].text.istitle():
            office = document.at.get(tree.words[i - 1])
            is_office = office and office.form == "NOUN" and office.noun.person >= MOSTLY
            return office if is_office and tree.words[i - 1].sentence == name.head.sentence else None
    return None


def _ends_with_title(name: Mention, first: Mention | None) -> bool:
    """Whether "founder and CEO Corwin Ashby" has been parsed as two people. "The founder and Corwin Ashby" is two."""
    if first is None or first.form != "NOUN" or first.plural or first.noun.person < MOSTLY:
        return False
    before = {word.lower for word in name.head.children if word.dep == "compound" and word.i < name.first.i}
    offices = {*before, *(name.name.titles if name.name else ())} - STYLES - GIVEN_NAME_TITLES
    return bool(offices) and not first.head.child("det", "poss")


def _follows(tree: Tree, head: Word, word: Word) -> bool:
    """Whether only punctuation parts a word from the phrase after it."""
    return word.i < head.left and all(between.pos == "PUNCT" for between in tree.words[word.i + 1 : head.left])


def _one_named(tree: Tree, verb: Word) -> Word | None:
    """Return who gets the name, which in the active voice is never the subject: "a plan that I call Renewal"."""
    passive = verb.child("auxpass", "nsubjpass") or verb.dep == "acl"
    return verb.child("dobj") or (subject_of(tree, verb) if passive else None)


def _agree(a: Mention, b: Mention) -> bool:
    if (
        a is b
        or a.plural != b.plural
        or "it" in (a.family, b.family)
        or (a.gender and b.gender and a.gender != b.gender)
    ):
        return False
    # "She is a marvel" makes no marvel of her, and "Paris, Texas" is no restatement.
    if any(m.personal or m.family for m in (a, b)):
        return all(_may_describe_someone(m, allow_group=not (a.family or b.family)) for m in (a, b))
    if any(name.no_one and noun.noun.person >= MOSTLY for name, noun in ((a, b), (b, a)) if noun.form == "NOUN"):
        return False  # "At Milan, my mother fell ill."
    return a.may_be_someone == b.may_be_someone or "NAME" in (a.form, b.form)


def _may_describe_someone(mention: Mention, *, allow_group: bool) -> bool:
    if mention.name:
        return mention.personal or not (mention.name.known_as or mention.no_one)
    noun = mention.noun
    return mention.form != "NOUN" or noun.person > 0 or noun.category == "unknown" or (noun.group > 0 and allow_group)
