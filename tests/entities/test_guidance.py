"""What the user says of the cast, and what a document's pronouns say together, guide the links."""

import numpy as np
import pytest

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.linking.genders import settle_genders
from spacy_power.entities.linking.linker import link
from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.ranker.resolver import Resolver


@pytest.fixture(scope="module")
def meant(prepared):
    """Returns for each third-person pronoun the first name of its cluster, or None."""
    resolver = Resolver.load("fast")

    def names(text, *cast):
        document, tags = prepared(text, *cast)
        clusters = link(document, tags, resolver.predict(document, tags), resolver.speakers.predict).clusters
        pronouns = [m for m in document.mentions if m.family in ("she", "he", "they")]
        return [next((document.text_of(m) for m in clusters[p].mentions if m.alias >= 0), None) for p in pronouns]

    return names


def test_stated_pronouns_decide_who_is_she(meant):
    text = "Okafor hired Lindqvist. She paid him."
    for she, he in (("Okafor", "Lindqvist"), ("Lindqvist", "Okafor")):
        assert meant(text, CastMember(she, pronouns="she"), CastMember(he, pronouns="he")) == [she, he]


def test_stated_pronouns_outweigh_a_given_name(meant):
    text = "Laura thanked Helen. He left."
    assert meant(text, CastMember("Laura", pronouns="he")) == ["Laura"]


def test_a_member_called_they_takes_they_and_not_she(meant):
    text = "Helen met Laura. They said that she was late."
    assert meant(text, CastMember("Helen", pronouns="they")) == ["Helen", "Laura"]


def test_the_subject_takes_a_pronoun_in_doubt(meant):
    text = "Helen Varga admired Laura Reed. Her paintings won prizes."
    for subject in ("Helen Varga", "Laura Reed"):
        assert meant(text, CastMember(subject, subject=True)) == [subject]


def test_the_subject_takes_pronouns_that_found_nobody_unless_they_cannot_be_theirs(meant):
    opening = "She was born in Ohio. He was a stranger. " + "It rained. " * 3
    assert meant(opening + "Helen Varga died.", CastMember("Helen Varga", subject=True)) == ["Helen Varga", None]
    assert meant("She met Helen Varga.", CastMember("Helen Varga", subject=True)) == [None]


def test_a_stray_pronoun_leaves_a_cluster_that_the_other_has_won(prepared):
    document, _ = prepared("Okafor sang. She left. She came. He ran. She slept.")
    clusters = Clusters(document.mentions)
    for mention in document.mentions:
        clusters.join(document.mentions[0], mention)
    assert [mention.head.text for mention in settle_genders(clusters)] == ["He"]
    assert [(cluster.she, cluster.he, cluster.gender) for cluster in clusters] == [(3, 0, "f"), (0, 1, "")]


def test_a_she_and_a_he_are_not_joined_by_their_noun(prepared):
    document, _ = prepared("The doctor left, and she ran. The doctor came, and he sat.")
    first, she, second, he = document.mentions
    clusters = Clusters(document.mentions)
    clusters.join(first, she)
    assert clusters.can_join(first, second)
    clusters.join(second, he)
    assert not clusters.can_join(first, second)


def test_documents_that_are_resolved_together_guide_each_other_in_nothing(prepared):
    resolver = Resolver.load("fast")
    texts = ("Helen met Laura. She thanked her.", "It rained.", "", "Thomas left.", "The guards saw him. They fired.")
    documents = [prepared(text) for text in texts]
    for together, document in zip(resolver.predict_together(documents), documents, strict=True):
        alone = resolver.predict(*document)
        np.testing.assert_allclose(together.links.ravel(), alone.links.ravel(), atol=1e-5)
