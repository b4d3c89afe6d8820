"""Find who speaks each turn and to whom, and so resolve the "I", "we" and "you" in quotations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterator

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.candidates import N_STRANGERS
from spacy_power.entities.dialogue.credits import find_credited
from spacy_power.entities.dialogue.features import Dialogue, describe_dialogue
from spacy_power.entities.dialogue.narrators import Narration
from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.dialogue.turns import Turn, find_turns
from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.quotes import Quote
from spacy_power.frames.word import Word

# Gives each turn's candidates their probabilities of speaking and of hearing.
Judge = Callable[[Dialogue], tuple[NDArray, NDArray]]

# Below this probability a speaker or a hearer stays unknown.
_LIKELY = 0.25
# With these, the model overrules the resolver on who a tag's pronoun is, and says who a tag's noun is.
_SURE_OF_PRONOUN = 0.5
_SURE_OF_NOUN = 0.8
# Where fewer turns than this share ask, exclaim or address anyone, the text is a report, and its "you" is anyone.
_CONVERSING = 0.5
# So many of a speaker's mentions are searched for their office.
_INTRODUCTION = 12


def link_dialogue(
    document: ParsedDocument,
    tags: list[Tag],
    narration: Narration,
    clusters: Clusters,
    people: Container[Cluster],
    *,
    pronouns: bool,
    judge: Judge,
) -> list[Turn]:
    """Join each quoted "I" to its speaker and "you" to its hearer, and return the turns, the outer ones first.

    Args:
        document: The document.
        tags: What each quotation's surroundings say.
        narration: Who is "I" outside quotations.
        clusters: With the narration's pronouns and nouns already resolved.
        people: The clusters that are single persons.
        pronouns: False only keeps the voices apart.
        judge: What judges who speaks and hears each turn.
    """
    talkers = {clusters[tag.speaker] for tag in tags if tag.speaker and _is_one_being(tag.speaker)}
    persons = {m for m in document.mentions if clusters[m] in people or clusters[m] in talkers or m.family == "I"}
    turns = list(_labelled_turns(document, narration))
    narrated = defaultdict(list)
    for mention in (m for m in document.mentions if m.head.quote < 0 and not m.members):
        narrated[mention.head.tale].append(mention)
    for tale, level in find_turns(document, tags, clusters).items():
        if spoken := [turn for turn in level if turn.spoken]:
            dialogue = describe_dialogue(document, spoken, narrated[tale], clusters, persons)
            _assign(document, dialogue, judge(dialogue), narration, clusters, revise_tags=pronouns)
        for turn, speaker in find_credited(document, level).items():
            turn.speaker, turn.spoken = speaker, True
            persons |= set() if speaker.plural else {speaker}
        _link_participants(document, level, narration, clusters, persons if pronouns else None)
        turns += level
    return turns


def speakers_of(document: ParsedDocument, turns: list[Turn]) -> dict[Word, Mention]:
    """Return the speaker of each word in a quotation, a tale or a labelled turn, where it is known."""
    parts = ((part, turn.speaker) for turn in turns if turn.spoken for part in turn.parts)
    said = {word: speaker for part, speaker in parts for word in document.tree.words[part.first : part.last + 1]}
    return {word: speaker for word, speaker in said.items() if speaker}


def _is_one_being(speaker: Mention) -> bool:
    """An animal or "the Candle" that speaks is its own "I", as a firm that issues a statement is not."""
    is_character = speaker.form == "NOUN" and speaker.alias >= 0 and not speaker.noun.group
    return not speaker.plural and (speaker.personal or speaker.noun.category == "animal" or is_character)


def _labelled_turns(document: ParsedDocument, narration: Narration) -> Iterator[Turn]:
    for label in document.tree.labels:
        voice = narration.voices[label.first]
        yield Turn([Quote(label.first, label.last, closed=True)], speaker=voice.speaker, hearer=voice.hearer)


def _assign(
    document: ParsedDocument,
    dialogue: Dialogue,
    chances: tuple[NDArray, NDArray],
    narration: Narration,
    clusters: Clusters,
    *,
    revise_tags: bool,
) -> None:
    converses = len(dialogue.turns) > 1 and dialogue.of_turns["text_converses"][0] >= _CONVERSING
    resumed = {} if converses else _resumed(document, dialogue.turns)
    for turn, candidates, speaks, hears in zip(dialogue.turns, dialogue.candidates, *chances, strict=True):
        people = [dialogue.people[person] for person in candidates if person >= 0]
        guess, chance = _likeliest(people, speaks)
        if turn.tag.speaker and guess and revise_tags:
            _revise_tag(turn.tag.speaker, guess, chance, clusters)
        writer = narration.writer_of(turn) if turn.tales or document.tree.words[turn.first].tale < 0 else None
        turn.speaker = writer or turn.tag.speaker or resumed.get(turn) or guess
        for position, person in enumerate(people, start=N_STRANGERS):
            hears[position] *= not turn.speaker or clusters[person] is not clusters[turn.speaker]
        reader = narration.voices[turn.first].hearer if writer else None
        named = next((tag.hearer for tag in turn.tags if tag.hearer), None)
        turn.hearer = reader or (_likeliest(people, hears)[0] if converses or turn.tales else named)


def _resumed(document: ParsedDocument, turns: list[Turn]) -> dict[Turn, Mention | None]:
    """In a report, unlike the novels that the model learnt from, a second quotation is more of the same speaker."""
    words = document.tree.words
    runs: list[list[Turn]] = []
    for turn in turns:
        before = words[turn.first - 1].paragraph
        if not runs or not words[runs[-1][-1].last].paragraph == before < words[turn.first].paragraph:
            runs.append([])
        runs[-1].append(turn)
    return {run[1]: run[0].tag.speaker for run in runs if len(run) == 2}


def _likeliest(people: list[Mention], chances: NDArray) -> tuple[Mention | None, float]:
    best = int(np.argmax(chances))
    unknown = best < N_STRANGERS or chances[best] < max(_LIKELY * chances.sum(), chances[:N_STRANGERS].sum())
    return (None, 0.0) if unknown else (people[best - N_STRANGERS], float(chances[best]))


def _revise_tag(tagged: Mention, guess: Mention, chance: float, clusters: Clusters) -> None:
    """Let the order of the turns say who is meant by "said he" or "said the old man"."""
    cluster, other = clusters[tagged], clusters[guess]
    if cluster is other or cluster.fixed or tagged.plural or guess.family == "I":
        return
    if tagged.gender and (other.she < other.he if tagged.gender == "f" else other.he < other.she):
        return
    if tagged.family in ("she", "he") and chance > _SURE_OF_PRONOUN and other.gender in ("", tagged.gender):
        if any(not mention.family for mention in cluster.mentions):
            clusters.detach(tagged)
        clusters.join(tagged, guess)
    elif tagged.form == "NOUN" and chance > _SURE_OF_NOUN and other.aliases and not cluster.is_established:
        clusters.join(tagged, guess)


def _link_participants(
    document: ParsedDocument,
    turns: list[Turn],
    narration: Narration,
    clusters: Clusters,
    persons: Container[Mention] | None,
) -> None:
    # Read before any join, since joining replaces clusters.
    voices = {turn: clusters[turn.speaker] if turn.speaker else turn for turn in turns}
    apart: list[tuple[object, Mention]] = []
    for turn in turns:
        addressed = False
        body = _spoken_for(document, turn.speaker, clusters) if turn.speaker and persons is not None else None
        for mention, tag in _participants(document, turn, narration):
            addressed |= mention.family == "you"
            partner = {"I": turn.speaker, "you": _called(mention, tag) or turn.hearer}.get(mention.family)
            if partner and partner in (persons or ()) and not clusters.would_fuse(mention, partner):
                clusters.join(mention, partner)
            elif mention.family == "we" and body:
                clusters.join(mention, body)
            elif not (clusters[mention].fixed or clusters[mention].is_established):
                apart.append(((mention.family, voices[turn]), mention))
        # In a news report the last speaker may well be the next one's "he"; someone called "you" is not.
        turn.present = [mention for mention in (turn.speaker, turn.hearer if addressed else None) if mention]
    clusters.join_all(iter(apart))


def _spoken_for(document: ParsedDocument, speaker: Mention, clusters: Clusters) -> Mention | None:
    """Return whom a speaker's "we" plainly means: a body that speaks itself, or the one that they are a voice of."""
    if not speaker.family and speaker.kinds.likeliest in ("organization", "group") and not speaker.members:
        return speaker
    for mention in clusters[speaker].mentions[:_INTRODUCTION]:
        if mention.key.startswith("spokes"):
            near = document.mentions[max(mention.i - 1, 0) : mention.i + 2]
            theirs = (m for m in near if mention.head in (m.head.head, m.head.head.head))
            if body := next((m for m in theirs if m.kinds.likeliest == "organization"), None):
                return body
    return None


def _participants(document: ParsedDocument, turn: Turn, narration: Narration) -> Iterator[tuple[Mention, Tag]]:
    """Yield the turn's "I", "we" and "you", but not those of the quotations inside its tales."""
    words = document.tree.words
    for part, tag in zip(turn.parts, turn.tags, strict=True):
        is_tale = words[part.first].tale >= 0 and bool(turn.tales)
        if is_tale and narration.voices[part.first].source != "tale":
            continue  # It is its writer's narration.
        for word in words[part.first : part.last + 1]:
            mention = document.at.get(word)
            if mention and mention.family in ("I", "we", "you") and not (is_tale and word.quote >= 0):
                yield mention, tag


def _called(you: Mention, tag: Tag) -> Mention | None:
    """Return whoever is called by name in the very sentence, since one turn may address several people."""
    called = [m for m in tag.vocatives if m.personal]
    if len({mention.alias for mention in called}) < 2:
        return None
    return next((mention for mention in called if mention.head.sentence == you.head.sentence), None)
