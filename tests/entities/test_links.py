import random

import pytest
import spacy

from tests.known_faults import misread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The officer] arrested [Maria]. [She] begged [him] for help.", "abba"),
        ("[Helen] met [Thomas]. [He] thanked [her].", "abba"),
        ("[Helen] blamed [herself] and lost [her] job.", "aaa"),
        ("[Helen] met [Laura]. [She] thanked [her].", "abab"),
        ("[The migrants] reached the border. [They] asked for water.", "aa"),
        ("[The agency] said that [it] had deported Thomas.", "aa"),
        ("[The company] fired Maria. [It] later apologised.", "aa"),
        ("[Helen] hired [Thomas]. [He] left.", "abb"),
        ("Helen dropped [the vase]. [It] broke.", "--"),
        ("They got [a pole], and tried to drive [him] out.", "-a"),
        ("[Alex Moreno] said that [they] had lost [their] job.", "aaa"),
        ("[Helen Varga] won the vote. [They] cheered. [She] thanked [her] staff.", "abaa"),
        ("[She] studied law. The job made [Varga] rich, and [she] hired a cook.", "aaa"),
        ("[She] met [Helen] at the station. [She] was late.", "aba"),
        misread("[She] thanked [Helen] and took [her] leave. [She] went home.", "abaa", why="the leave is Helen's"),
        ("[Helen] fired [her] driver. [She] hired [her] nephew.", "aaaa"),
        ("[Helen Varga] sits on the council. [She] is also a judge.", "aa"),
    ],
)
def test_pronouns(pattern, text, expected):
    assert pattern(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The law protects [tenants], not [landlords].",
        "[The tenants], not [the landlords], paid the lawyer.",
        "The city is a home for [workers] — not [bankers].",
        "We need [teachers], not just [soldiers].",
        "The law protects [tenants], rather than [landlords].",
    ],
)
def test_a_contrast_is_no_apposition(pattern, text):
    assert pattern(text) == "ab"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[I], [Helen Varga], accuse the mayor. [I] saw him.", "aaa"),
        ("[I] am [Helen Varga]. [I] saw the mayor.", "aaa"),
        ("They hired [a cook] called [Thomas].", "aa"),
        ("[I] hired the man I call [Thomas]. [I] trust him.", "aba"),
        ("[I] am a Democrat. [I] voted. [The Democrat] lost.", "aab"),
        ("[The senator], a Democrat, voted. [The mayor], a Democrat, objected.", "ab"),
        ("[We] are Canadians. [We] voted. [Canadians] pay taxes.", "aab"),
        ("[We] teachers struck. [We] won the war. [We] built the roads.", "abb"),
        ("[You] are Helen. [You] pay taxes. [Helen] left.", "aab"),
    ],
)
def test_only_a_restatement_gives_its_name(pattern, text, expected):
    assert pattern(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The abbess] scolded [the novice]. The [latter] wept.", "abb"),
        ("[Ida Holm] and [Vera Lunt] kept a school. The [former] taught, and the [latter] cooked.", "abab"),
        ('"[We] deny it," [the ministry] said.', "aa"),
        ('"[We] deny it," said [Dana Reyes], a spokeswoman for [the Farmers Union].', "aba"),
        ("In this job [you] never know what comes next.", "-"),
    ],
)
def test_whom_a_vague_word_means(pattern, text, expected):
    assert pattern(text) == expected


def test_a_we_is_named_after_whoever_says_it(read):
    assert read('"[We] won," said Dana Reyes.')[0].name == "we (Dana Reyes)"


def test_they_after_two_names_is_the_pair(read):
    (pair,) = read("Helen and Thomas entered the room. [They] thanked the nurse.")
    assert (pair.name, pair.kind, pair.members) == ("Helen and Thomas", "group", ("Helen", "Thomas"))


def test_pronouns_are_reported_only_as_the_text_uses_them(read):
    helen, thomas = read("[Helen] hired [Thomas]. He thanked the nurse.")
    assert (helen.pronouns, thomas.pronouns) == (None, "he")


@pytest.mark.parametrize("job", ["nurse", "surgeon", "secretary", "mechanic"])
def test_a_job_draws_she_and_he_alike(pattern, job):
    text = "[The {}] called [the clerk] and told [{}] that {} was late."
    assert pattern(text.format(job, "her", "she")) == pattern(text.format(job, "him", "he"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"[I] forgive [you]," [Helen] told [Thomas].', "abab"),
        ('[I] met [Helen]. "[I] admire the nurse," [she] said.', "abbb"),
        ('"[I] hired the cook," said [Helen].\n\n"[I] fired the cook," said [Thomas].', "aabb"),
        ('[Helen] met [Laura]. "I admire Helen," [she] said.', "abb"),
        ('[The captain] met [Laura]. "I obeyed the captain," [she] said.', "abb"),
        ('"[We] won," said Helen.\n\n"[We] lost," said Thomas.', "ab"),
        ('"Come here, [Thomas]. I need [you]," said Helen.', "aa"),
        (
            '"Where were you?" asked [Helen].\n\n"At the mill," said [Thomas].\n\n'
            '"[I] missed [you]."\n\n"[I] warned [you]."\n\n"[I] forgot."',
            "ababbaa",
        ),
    ],
)
def test_speakers_and_hearers(pattern, text, expected):
    assert pattern(text) == expected


def test_an_event_in_a_quotation_knows_its_speaker(nlp):
    entities = nlp('"The police beat Thomas," said Helen. The police denied it.')._.entity_power
    assert [(e.frame.predicate, e.speaker) for e in entities["police"].events] == [("beat", "Helen"), ("deny", None)]


def test_the_narrator_is_the_i_outside_quotations(read):
    narrator, quoted = read('[I] met Helen. "[I] won," she said.')
    assert (narrator.name, narrator.narrator, quoted.narrator) == ("I", True, False)


def test_without_coreference_only_names_are_linked(pattern):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("entity_power", config={"coref": "none"})
    assert pattern("[Helen Varga] won. [Varga] smiled. [She] left.", pipeline=nlp) == "aab"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The butcher] paid [the porter]. [The judge] fined [the barber].", "abcd"),
        ("[Our dentist] called [the plumber]. [The waiter] blamed [the painter]. [The plumber] left.", "abcdb"),
        ("[The Dutch army] fled. [The army] rested. [The Spanish army] attacked.", "aab"),
        ("[Norvik Paper] hired [Helen Varga]. [The company] later dismissed [the porter].", "abac"),
        ("[Helen Varga], a dentist, sued [the porter]. [The dentist] won.", "aba"),
        ("[A sailor] broke the window. [The man] ran away.", "aa"),
        ("[The former champion] beat the Swedes on Monday. [Piet Varga] thanked [the umpire].", "aab"),
        ("They hunted [a thief] known as [Magpie]. [Magpie] escaped.", "aaa"),
        ("We met [a man] by the name of [Thomas Reed].", "aa"),
        ("Norvik Paper [owner] and Chairman [Thomas Reed] has fired the porter.", "aa"),
        ("[The owner] and [Mr. Reed] fired the porter.", "ab"),
    ],
)
def test_nouns_are_joined_only_on_evidence(pattern, text, expected):
    assert pattern(text) == expected


def test_different_trades_stay_apart(pattern):
    """None of these trades is in the training drills."""
    trades = "baker clerk sheriff tailor nurse driver cook butcher lawyer teacher farmer judge miller barber".split()
    verbs = "hired arrested helped thanked punished called dismissed blamed".split()
    rng = random.Random(0)
    text = "[The {}] {verb} [the {}]. [The {}] {other} [the {}]."
    texts = [text.format(*rng.sample(trades, 4), verb=rng.choice(verbs), other=rng.choice(verbs)) for _ in range(40)]
    assert [text for text in texts if pattern(text) != "abcd"] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The envoy criticised [Peru]. We shall defeat [Spain].", "ab"),
        ("The envoy visited [Peru] and then left [Spain].", "--"),
        ('"Come in," said [the badger]. [The badger] shut the door.', "aa"),
        ("[The badger] shut the door. Then [he] slept.", "aa"),
        ("Helen fed [the badger]. [It] slept.", "--"),
        ("The miners mended their ladders to make [them] stronger.", "-"),
    ],
)
def test_countries_and_animals_count_when_treated_as_people(pattern, text, expected):
    assert pattern(text) == expected


def test_a_narrator_is_not_she_in_her_own_narration(pattern):
    assert pattern("[I] am [Helen Varga]. [She] hired [me].") == "aaba"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The envoy condemned [Bahrain].", "a"),
        ("[The porter] met the twins. [They] both laughed.", "ab"),
        ("[Laura], will [you] sign it?", "aa"),
        ("[A singer], better known as [Dolly Reed], hired a cook.", "aa"),
    ],
)
def test_the_words_beside_a_mention_say_who_it_is(pattern, text, expected):
    assert pattern(text) == expected


def test_a_name_that_is_called_a_body_is_no_person(read):
    (firm,) = read("[Halden], a charity, dismissed its treasurer.")
    assert firm.kind == "organization"
