import pytest

from spacy_power import analyze

WANDERING = "I walked through the wood and slept beside the river. " * 15
TALE = f"“{WANDERING}\n\n" * 4 + "“‘I forgive you,’ said Agatha.\n\n“I thanked her.”"


def agents(parser, text, **options):
    events = analyze([text], nlp=parser, in_context="none", **options).events.query("role == 'agent'")
    return dict(zip(events["predicate"], events["entity"], strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[I] opened the shop. "Good morning, [Walter]," the baker said to me.', "aa"),
        ("Call me [Walter]. [I] opened the shop.", "aa"),
        ("[I] opened the shop and [I] miss you.\n\nYour loving brother,\n\n[Walter Reed]", "aaa"),
        ('[I] met [Walter]. "Good morning, Walter," I said. Walter smiled.', "ab"),
        ('[Walter] paid Ana. Walter left. [I] stayed.\n\n"Goodbye, Walter," said Ana.\n\n"He is gone," I said.', "ab"),
        ("I am [Walter]'s sister. [I] opened the shop.", "ab"),
    ],
)
def test_a_narrator_takes_only_a_name_that_the_text_gives_them(pattern, text, expected):
    assert pattern(text) == expected


def test_a_named_narrator_is_still_the_narrator(read):
    [narrator] = read("My name is Walter Reed. [I] opened the shop.")
    assert (narrator.name, narrator.narrator) == ("Walter Reed", True)


def test_headers_say_whose_diary_or_letter_follows(pattern):
    text = (
        "Helen Marsh's Diary.\n\n[I] met [Thomas Reed].\n\nThomas Reed's Journal\n\n[I] met [Helen Marsh].\n\n"
        "Letter from Helen Marsh to Thomas Reed.\n\n[I] miss [you]."
    )
    assert pattern(text) == "abbaab"


def test_a_signed_preface_has_a_narrator_of_its_own(parser):
    text = (
        "PREFACE\n\nI admire this book. Walter Reed wrote it.\n\nYours truly,\n\nHelen Marsh\n\n"
        f"CHAPTER 1\n\nI opened the shop. {WANDERING}\n\nCHAPTER 2\n\nMy name is Walter Reed. {WANDERING}\n\n"
        "CHAPTER 3\n\nI sold it."
    )
    found = agents(parser, text)
    assert (found["admire"], found["open"], found["sell"]) == ("Helen Marsh", "Walter Reed", "Walter Reed")


def test_where_no_member_narrates_the_i_is_someone_else(parser):
    text = "CHAPTER 1\n\nI hired a ship.\n\nCHAPTER 2\n\nI built a machine.\n\nCHAPTER 3\n\nI feared it."
    found = agents(parser, text, cast={"Robert": {"narrates": "section == 1"}})
    assert found == {"hire": "Robert", "build": "I", "fear": "I"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ANA]: [I] hired [you].\n\n[BEN]: [I] obey [you].\n\nANA: [I] trust [you].", "aabbbaab"),
        ("ANA: [I] hired Eva.\n\nBEN: [I] object. Do [you] agree?\n\nEVA: [I] thank [you].\n\nANA: I see.", "abccb"),
        ("We met [Ana Roth].\n\n((Ben)) Did [you] go?\n\nAR: [I] went.\n\n((Ben)) Why?\n\nAR: [I] had to.", "aaaa"),
        ("ANA: [We] won. [We] left.\n\nBEN: [We] lost.", "aab"),
        ('[ANA]: "[I] quit," said [Eva].\n\nBEN: I know.\n\nANA: [I] cried.', "abba"),
    ],
)
def test_in_a_transcript_i_is_the_labelled_speaker_and_you_the_hearer(pattern, text, expected):
    assert pattern(text) == expected


def test_an_event_in_a_transcript_has_a_speaker_and_is_no_quotation(nlp):
    [event] = nlp("ANA: The police beat my son.\n\nBEN: I know.")._.entity_power["police"].events
    assert (event.speaker.lower(), event.frame.in_quote) == ("ana", False)


def test_a_tale_is_its_tellers_and_the_talk_in_it_is_not(parser):
    study = analyze([f"I greeted Felix. Felix said:\n\n{TALE}\n\nI pitied him."], nlp=parser, in_context="none")
    events = study.events.query("role == 'agent'").drop_duplicates("predicate").set_index("predicate")
    assert events.loc[["walk", "forgive", "thank", "pity"], "entity"].tolist() == ["Felix", "Agatha", "Felix", "I"]
    assert events.loc[["walk", "forgive"], "speaker"].tolist() == ["Felix", "Agatha"]
    assert events.loc[["walk", "pity"], "in_quote"].tolist() == [True, False]


def test_a_tale_that_fills_a_members_chapters_is_that_members(parser):
    text = f"CHAPTER 1\n\nI built a machine.\n\nCHAPTER 2\n\n{TALE}\n\nCHAPTER 3\n\nI feared it."
    cast = {"Victor": {"narrates": True}, "the creature": {"narrates": "section == 2"}}
    found = agents(parser, text, cast=cast)
    assert [found[verb] for verb in ("build", "walk", "forgive")] == ["Victor", "the creature", "Agatha"]


@pytest.mark.parametrize(
    "text",
    [
        "Helen found this letter from [Thomas]:\n\n“[I] have sold the house.”",
        "Helen opened it.\n\n“[I] have sold the house.\n\n“It pains me.\n\n“[Thomas Reed].”\n\nHelen wept.",
    ],
)
def test_a_quoted_letter_is_its_senders(pattern, text):
    assert pattern(text) == "aa"


def test_a_narrator_is_one_person_under_a_given_name_and_a_surname(read):
    calls = '"Come in, [Walter]," she said to me.\n\n' * 3 + '"Sit down, [Mr. Reed]," he said to me.\n\n' * 3
    text = f'[I] opened the shop.\n\n{calls}"Good day, M. Reed," he said to me.'
    assert {entity.name for entity in read(text)} in ({"Walter"}, {"Mr. Reed"})


@pytest.mark.parametrize(
    "labels",
    [("I", "R"), ("Interviewer 1", "Respondent 1"), ("spk_0", "spk_1"), ("Tom", "Thomas"), ("MAN", "OLD MAN")],
    ids="/".join,
)
def test_each_label_is_someone_else(pattern, labels):
    assert pattern("{}: [I] hired Eva.\n{}: [I] left.\n".format(*labels) * 2) == "abab"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("INT. HALL - DAY\n\n[ANA]\n[I] hired Eva.\n\n[We] see a door.\n\nBEN\n[I] left.", "aabc"),
        ("> [I] begged the boss.\n>\n> [I] left.\n\n[I] hired a lawyer.", "aab"),
        ("[Ana Roth] wrote:\n> [I] fired the cook.\n\n[I] hired a lawyer.", "aab"),
        ("“[I] closed the school.”\n— [Helen Marsh], governor", "aa"),
        ("A message from [Walter Reed], our chair.\n\n“[I] praise the staff.”", "aa"),
        ("“[I] fed him.”\n[Ana Roth], nurse\n\n“[I] drove him.”\n[Ben Okoro], driver", "aabb"),
        ("Hi Tom,\n[I] paid the porter for the parcel.\nMany thanks\n[Helen Marsh]\nDirector, Harbour Clinic", "aa"),
        ("Dear Ann,\n\n[I] paid the cook.\n\n[Cheers]\n[Walter]", "a-a"),
    ],
)
def test_the_lines_round_an_i_say_whose_it_is(pattern, text, expected):
    assert pattern(text) == expected
