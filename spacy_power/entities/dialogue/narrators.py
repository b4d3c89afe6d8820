"""Join each "I", "we" and "you" outside quotations to its voice, and each voice to its name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from spacy_power.entities.dialogue.address import find_vocatives
from spacy_power.entities.dialogue.bylines import Bylines
from spacy_power.entities.dialogue.naming import name_voices
from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.dialogue.turns import Turn, find_turns
from spacy_power.entities.dialogue.voices import SECTIONS, Voice, find_voices
from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.mentions.mention import Mention, ParsedDocument

# So many mentions before a "you" are searched for a form of address.
_ADDRESS_REACH = 2
# So many words of a quoted letter may follow its signature.
_POSTSCRIPT = 100


@dataclass(frozen=True)
class Narration:
    """Who is "I" outside quotations.

    Attributes:
        voices: The voice of each word.
        signers: Whoever signed, by the position of the signature's last word.
    """

    voices: list[Voice]
    signers: dict[int, Mention | None]

    def writer_of(self, turn: Turn) -> Mention | None:
        """Return who wrote a quoted letter or told a tale, if a header, a signature or the cast says so."""
        voice = self.voices[turn.first]
        closing = range(turn.last, max(turn.first, turn.last - _POSTSCRIPT), -1)
        is_long = len(turn.parts) > 1 or turn.tales
        signer = next((self.signers[i] for i in closing if i in self.signers), None) if is_long else None
        return (voice.speaker if voice.owns_quotations else None) or signer


def link_narrators(document: ParsedDocument, tags: list[Tag], clusters: Clusters, *, pronouns: bool) -> Narration:
    """Make one cluster of each voice's "I". With `pronouns`, it joins the name that the text or the cast gives."""
    bylines = Bylines(document)
    voices = find_voices(document, bylines)
    unquoted = [m for m in document.mentions if m.family in ("I", "we", "you") and m.head.quote < 0]
    own: dict[Voice, list[Mention]] = defaultdict(list)
    for mention in unquoted:
        if mention.family == "I":
            own[voices[mention.head.i]].append(mention)
    if own and pronouns:
        name_voices(document, find_turns(document, tags, clusters), bylines.signatures, voices, clusters)
    members = {mention.alias: mention for mention in document.mentions if 0 <= mention.alias < len(document.cast)}
    unnamed: dict[object, Mention] = {}
    for voice, mentions in own.items():
        if voice.member is not None:
            voice.speaker = members.setdefault(voice.member, mentions[0])
            for mention in mentions:
                mention.alias = voice.member
            clusters[voice.speaker].aliases |= {voice.member}
        elif not voice.speaker or not pronouns:
            voice.speaker = unnamed.setdefault(_key_without_a_name(voice), mentions[0])
        for mention in mentions:
            clusters.join(voice.speaker, mention)
    for mention in unquoted if pronouns else ():
        if mention.family == "you" and (called := _called_just_before(document, mention)):
            clusters.join(mention, called)
    clusters.join_all(_we_and_you(unquoted, voices, clusters, pronouns))
    return Narration(voices, {signature.last: signature.writer for signature in bylines.signatures})


def _called_just_before(document: ParsedDocument, you: Mention) -> Mention | None:
    """Return the name that opens the sentence of a "you", as in "Helen, will you stand?"."""
    before = [
        m for m in document.mentions[max(you.i - _ADDRESS_REACH, 0) : you.i] if m.head.sentence == you.head.sentence
    ]
    name = before[0] if before else None
    if name and name.personal and name.head.dep in ("npadvmod", "nsubj") and name.head.head is you.head.head:
        return name if name in find_vocatives(document, name.first.i, name.last.i) else None
    return None


def _key_without_a_name(voice: Voice) -> object:
    """Nothing says that an unsigned preface or letter is not by the narrator of the rest."""
    if voice.source in SECTIONS:
        return "narrator"
    return voice.speaker.alias if voice.speaker else voice


def _we_and_you(
    unquoted: list[Mention], voices: list[Voice], clusters: Clusters, pronouns: bool
) -> Iterator[tuple[object, Mention]]:
    """Key each by its voice, but for those that an apposition spells out and the "you" of a tale."""
    for mention in unquoted:
        voice, cluster = voices[mention.head.i], clusters[mention]
        if mention.family == "I" or voice.source == "tale":
            continue
        if len(cluster.mentions) > 1 and not cluster.fixed and any(m.form != "PRONOUN" for m in cluster.mentions):
            continue
        if mention.family == "you" and voice.hearer and pronouns:
            clusters.join(mention, voice.hearer)
        else:
            yield (mention.family, clusters[voice.speaker] if voice.speaker else None), mention
