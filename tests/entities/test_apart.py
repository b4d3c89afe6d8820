"""What keeps two people apart, whatever a later link suggests."""

import pytest

from spacy_power.entities.linking.anaphors import Choice, resolve
from spacy_power.entities.linking.apart import pairs_apart
from spacy_power.entities.linking.clusters import Clusters


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The baker paid the clerk.", {("baker", "clerk")}),
        ("The baker's clerk left.", {("baker", "clerk")}),
        ("The baker and the clerk left.", {("baker", "clerk")}),
        ('"Good morning, Helen," said the clerk.', {("clerk", "helen")}),
        ("My mother sang. My sister danced.", {("I", "mother"), ("I", "sister"), ("sister", "mother")}),
        ("The baker became the mayor.", set()),
        ("The baker blamed himself.", set()),
    ],
)
def test_the_grammar_shows_who_are_two(prepared, text, expected):
    assert {(a.key, b.key) for a, b in pairs_apart(*prepared(text))} == expected


def test_two_who_act_on_each_other_cannot_be_joined_later(prepared):
    document, tags = prepared("The baker paid the clerk. The man left.")
    baker, clerk, man = document.mentions
    clusters = Clusters(document.mentions)
    clusters.keep_apart(pairs_apart(document, tags))
    clusters.join(man, baker)
    assert clusters[man] is clusters[baker]
    assert not clusters.can_join(man, clerk)


@pytest.mark.parametrize(("n_uses", "is_joined"), [(1, True), (3, False)])
def test_one_pronoun_does_not_fuse_two_established_people(prepared, n_uses, is_joined):
    document, _ = prepared("The baker left. " * n_uses + "The clerk stayed. " * n_uses + "He slept.")
    baker, *_, clerk, he = document.mentions
    clusters = Clusters(document.mentions)
    clusters.join_all((mention.key, mention) for mention in document.mentions)
    clusters.join(he, clerk)
    resolve(document, Choice(he, [(baker, 0.9)], 0.1), clusters)
    assert (clusters[baker] is clusters[clerk]) == is_joined


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The baker] wished to be [Napoleon Bonaparte].", "ab"),
        ("[The baker] proved to be [Thomas Reed].", "aa"),
        ("I had [a sister]. Her name was [Helen].", "aa"),
    ],
)
def test_a_name_after_be_is_theirs_only_if_it_is_a_fact(pattern, text, expected):
    assert pattern(text) == expected
