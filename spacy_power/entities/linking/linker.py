"""Link a document's mentions into clusters, from the surest evidence to the least sure."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from spacy_power.entities.dialogue.narrators import Narration, link_narrators
from spacy_power.entities.dialogue.speakers import Judge, link_dialogue
from spacy_power.entities.dialogue.speech_tags import Tag, find_tags
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.linking.anaphors import Choice, give_to_subject, list_choices, name_chains, resolve
from spacy_power.entities.linking.apart import pairs_apart
from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.linking.descriptions import NEAR
from spacy_power.entities.linking.genders import settle_genders
from spacy_power.entities.linking.kinds import Kind, kind_of
from spacy_power.entities.linking.syntax import is_predicate, link_by_syntax
from spacy_power.entities.mentions.finding import find_mentions
from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.matching import assign_aliases
from spacy_power.entities.names.settling import settle_people
from spacy_power.entities.ranker.features.table import MOSTLY
from spacy_power.entities.ranker.resolver import Probabilities
from spacy_power.entities.words import SOLE_RELATIONS
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.network.weights import Weights


@dataclass(frozen=True)
class Links:
    """The outcome for one document.

    Attributes:
        clusters: Every mention's cluster.
        kinds: The kind of each cluster, in the order of their first mentions.
        turns: The quotations, with their speakers.
        narration: Who is "I" outside them.
    """

    clusters: Clusters
    kinds: dict[Cluster, Kind]
    turns: list[Turn]
    narration: Narration


def prepare(
    tree: Tree,
    clauses: list[Clause],
    people_words: Container[str] = frozenset(),
    cast: tuple[CastMember, ...] = (),
    people: Weights | None = None,
) -> tuple[ParsedDocument, list[Tag]]:
    """Find the mentions, the bearers of names and the speech tags. The model `people` revises the bearers."""
    document = find_mentions(tree, clauses, people_words, cast)
    assign_aliases(document)
    tags = find_tags(document)
    if people:
        settle_people(document, tags, people)
    return document, tags


def link(
    document: ParsedDocument,
    tags: list[Tag],
    probabilities: Probabilities,
    speakers: Judge,
    given: Iterable[list[Mention]] = (),
    *,
    pronouns: bool = True,
) -> Links:
    """Cluster the mentions.

    Args:
        document: The document.
        tags: Its speech tags.
        probabilities: The network's view of it.
        speakers: What judges who speaks and hears each turn.
        given: Clusters from another component. They stay whole and apart.
        pronouns: False links no pronoun to a name or noun, and nouns only by grammar and wording.
    """
    clusters = Clusters(document.mentions, document.cast)
    settled = _impose(given, clusters)
    settled |= link_by_syntax(document, clusters, pronouns=pronouns)
    clusters.keep_apart(pairs_apart(document, tags))
    narration = link_narrators(document, tags, clusters, pronouns=pronouns)
    choices = list_choices(probabilities, clusters, settled) if pronouns else []
    choices.sort(key=lambda choice: choice.anaphor.family == "they")  # It may depend on who is "she" or "he".
    # The narration comes first: its tags give the speakers, whom the pronouns that they utter cannot mean.
    spoken_of = _spoken_of(document, tags)
    narrated = [choice for choice in choices if choice.anaphor.head.quote < 0]
    _resolve_narration(document, narrated, clusters, spoken_of)
    strays = settle_genders(clusters)
    _resolve_narration(document, [choice for choice in narrated if choice.anaphor in strays], clusters, spoken_of)
    if not pronouns:
        clusters.join_all(_wordings(document, (m for m in document.mentions if m.family not in ("I", "we", "you"))))

    has_speech = tags or document.tree.tales
    people = {cluster for cluster in clusters if kind_of(document, cluster) == "person"} if has_speech else set()
    turns = link_dialogue(document, tags, narration, clusters, people, pronouns=pronouns, judge=speakers)
    present = {number: turn.present for turn in turns for number in turn.quotes}
    in_earshot = {m: present[m.head.quote] for m in document.mentions if m.head.quote >= 0}
    for choice in choices:
        if choice.anaphor in in_earshot:
            resolve(document, choice, clusters, in_earshot[choice.anaphor])
    name_chains(document, choices, clusters, {**spoken_of, **in_earshot})
    give_to_subject(document, clusters, {**spoken_of, **in_earshot})
    clusters.join_all(_belongings(document, clusters))
    clusters.join_all(_wordings(document, _generic_openers(clusters)))
    clusters.join_all((frozenset(clusters[member] for member in m.members), m) for m in document.mentions if m.members)
    return Links(clusters, {cluster: kind_of(document, cluster) for cluster in clusters}, turns, narration)


def _resolve_narration(
    document: ParsedDocument, choices: list[Choice], clusters: Clusters, spoken_of: dict[Mention, list[Mention]]
) -> None:
    for choice in choices:
        others = spoken_of.get(choice.anaphor, [])
        nouns = {m.key for m in others if m.form == "NOUN"}
        alike = [m for m, _ in choice.candidates if m.form == "NOUN" and m.key in nouns]
        resolve(document, choice, clusters, others + alike)


def _impose(given: Iterable[list[Mention]], clusters: Clusters) -> set[Mention]:
    placed: set[Mention] = set()
    for group in given:
        fresh = [mention for mention in group if mention not in placed]
        placed.update(fresh)
        for mention in fresh:
            clusters.join(fresh[0], mention, force=True)
            clusters[mention].fixed = True
    return placed


def _spoken_of(document: ParsedDocument, tags: list[Tag]) -> dict[Mention, list[Mention]]:
    """Return for each tag's speaker those whom the quotation names, as people seldom do themselves."""
    named = defaultdict(list)
    for mention in document.mentions:
        head = mention.head
        is_someone = mention.personal or (mention.noun.person >= MOSTLY and head.has("det", ("the",)))
        says_who = head.dep in ("attr", "oprd", "appos", "ROOT")  # "I am Helen"
        if head.quote >= 0 and is_someone and not says_who and (speaker := tags[head.quote].speaker):
            named[speaker].append(mention)
    return named


def _belongings(document: ParsedDocument, clusters: Clusters) -> Iterator[tuple[object, Mention]]:
    """Key nouns by their owner, so that "her doctor" and "Helen's doctor" are one while they stay close."""
    last_seen: dict[object, Mention] = {}
    runs: Counter[object] = Counter()
    for mention in document.mentions:
        if (owner := document.owner_of(mention)) and not is_predicate(mention):
            modifiers = tuple(
                c.lower
                for c in mention.head.children
                if c.dep in ("amod", "compound") and c.lower not in ("dear", "own", "poor")
            )
            key = clusters[owner], mention.key, mention.plural, modifiers
            previous = last_seen.get(key, mention)
            far = mention.head.sentence - previous.head.sentence > NEAR
            # One wrong link to a name must not spread through a book.
            if far and (
                clusters[mention].aliases
                or clusters[previous].aliases
                or not (mention.plural or mention.key in SOLE_RELATIONS)
            ):
                runs[key] += 1
            last_seen[key] = mention
            yield (key, runs[key]), mention


def _generic_openers(clusters: Clusters) -> list[Mention]:
    """Return the plurals and things that open a cluster. "The ladies" who are "his sisters" are not all ladies."""
    openers = (min(cluster.mentions, key=lambda mention: mention.i) for cluster in clusters)
    return [m for m in openers if m.form == "NOUN" and (m.plural or not m.may_be_someone)]


def _wordings(document: ParsedDocument, mentions: Iterable[Mention]) -> Iterator[tuple[object, Mention]]:
    """Key pronouns by family, and nouns without an owner, a count or a qualifying phrase by their words."""
    for mention in mentions:
        if mention.family:
            yield mention.family, mention
        elif mention.form == "NOUN" and not is_predicate(mention):
            head = mention.head
            if not head.child("poss", "nummod", "prep", "relcl", "acl", "appos") and head.dep != "appos":
                words = document.tree.words[mention.first.i : head.i + 1]
                yield tuple(word.lower for word in words if word.lower not in ("the", "a", "an")), mention
