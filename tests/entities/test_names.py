import pytest

from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.frames.tree import read_tree
from spacy_power.reader.reader import Reading


@pytest.mark.parametrize(
    ("text", "titles", "words"),
    [
        ("Lady Catherine de Bourgh", ("lady",), ("catherine", "de", "bourgh")),
        ("Miss King", ("miss",), ("king",)),
        ("Doctor Erdoğan’s", ("dr",), ("erdogan",)),
        ("Helen Varga,--she", (), ("helen", "varga")),
        ("Hotel ___ Road", (), ("hotel", "road")),
        ("the U.S. Senate", (), ("us", "senate")),
    ],
)
def test_a_name_splits_into_titles_and_words(text, titles, words):
    assert parse_name(text) == Name(titles, words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Helen Varga] won the case. [Varga] thanked [Thomas Reed]. [Ms. Varga] left.", "aaba"),
        ("[Mr. Bennet] teased [Mrs. Bennet]. [Mrs. Bennet] scolded [Mr. Bennet].", "abba"),
        ("[Mr. Darcy] praised [Miss Darcy]. [Darcy] smiled.", "aba"),
        ("[R. Adler] wrote home. Anne missed her brother, [Robert Adler].", "aa"),
        (
            "[Paul Adler] boxed. " * 2 + "[Adler] left. [Paul] smiled. " * 5 + "A letter came for [Mr. Paul Adler].",
            "a" * 13,
        ),
        ("[Elizabeth] sang. [Lizzy] bowed. " * 5 + '"Come here, [Lizzy]." ' * 30, "a" * 40),
        ("[Colonel Forster] invited [Mrs. Forster].", "ab"),
        ("[Elizabeth Gray] sang. [Lizzy] bowed. Everyone praised [Eliza].", "aaa"),
        ("[Helen Varga] hired [Thomas Varga]. [Thomas] thanked [Helen].", "abba"),
        ("[John Reed] taught [John Reed Jr.] to ride.", "ab"),
        ("[Mary] and [Kitty] left. [Kitty] coughed. [Mary] played.", "abba"),
        ("The [World Health Organization] warned doctors. The [WHO] blamed ministers.", "aa"),
        ("The [United States] fined the bank. The [US] also banned its director.", "aa"),
        ("[Helen Varga], [the mayor], opened the school.", "aa"),
        ("[The Mayor] of New York [Helen Varga] spoke.", "aa"),
        ("The [Supreme Court] heard the case. [The appeals court] had dismissed it.", "ab"),
    ],
)
def test_names_join_only_where_they_have_one_bearer(pattern, text, expected):
    assert pattern(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[Varga] spoke. Senator Helen Varga then left. Varga returned.", "Helen Varga"),
        ("[Mrs. Bennet] scolded Mr. Bennet.", "Mrs. Bennet"),
        ("[The young officer] arrested Maria.", "young officer"),
        ("[She] arrested Thomas.", "she"),
        ("In April [Helen] left.", "Helen"),
        ("First Minister of Scotland Nicola [Sturgeon] said that she would resign.", "Nicola Sturgeon"),
        ('"Come in, my dear [Victor]," she said. Victor smiled.', "Victor"),
        ("They asked Chief Executive Helen [Varga] to resign.", "Helen Varga"),
        ("[Mr. Reed] wrote to Helen. The letter was signed by Mr. THOMAS REED.", "Thomas Reed"),
    ],
)
def test_an_entity_takes_its_fullest_name(read, text, name):
    assert read(text)[0].name == name


def test_a_clash_of_names_gets_a_suffix(nlp):
    assert {"officer", "officer (2)"} <= set(
        nlp("An officer arrested Maria. Another officer freed her.")._.entity_power
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[The officer] arrested Maria.", "person"),
        ("The storm hit [Helen].", "person"),
        ("[Migrants] crossed the river.", "group"),
        ("[The police] arrested Maria.", "group"),
        ("[The agency] deported Maria.", "organization"),
        ("[China] detained him.", "organization"),
        ("On Friday, [Turkey] attacked the rebels.", "organization"),
        ("Maria flew to [China].", None),
        ("[Hurricane Dorian] killed five people.", None),
        ("[Photographs], videos, and text messages from the night were deleted by the two officers.", None),
        ("[Monday] brought rain.", None),
        ("[The storm] destroyed the village.", None),
    ],
)
def test_kinds(read, text, kind):
    (entity,) = read(text)
    assert (entity and entity.kind) == kind


def test_whoever_says_i_is_a_person_whatever_is_joined_to_them(read):
    assert read("[I], Lisbon, the weary, thank you. I admire you.")[0].kind == "person"


@pytest.mark.parametrize(
    ("text", "form"),
    [("Helen and Thomas saw the warden in Leeds.", "NOUN"), ("helen and thomas saw the warden in leeds.", "NAME")],
)
def test_a_word_without_a_capital_is_a_name_only_where_names_have_none(parser, monkeypatch, text, form):
    tag = Reading.tag
    monkeypatch.setattr(
        Reading, "tag", lambda self, name, i: "NAME" if (name, i) == ("form", 5) else tag(self, name, i)
    )
    assert read_tree(parser(text)).words[5].phrase.form == form


def test_a_character_is_one_whether_the_reader_sees_a_name_or_a_noun(pattern, monkeypatch):
    tag, forms = Reading.tag, {1: "NAME", 5: "NOUN", 9: "NAME"}
    monkeypatch.setattr(
        Reading, "tag", lambda self, name, i: forms[i] if name == "form" and i in forms else tag(self, name, i)
    )
    assert pattern("The [Tinker] sang. The [Tinker] danced. The [Tinker] slept.") == "aaa"


@pytest.mark.parametrize(
    ("couple", "name"),
    [
        ("The King and Queen of Spain", "King of Spain"),
        ("Mr. and Mrs. John Quade", "Mr. John Quade"),
        ("Mr. and Mrs. de Vries", "Mr. de Vries"),
    ],
)
def test_a_name_that_two_titles_share_is_shown_whole(nlp, couple, name):
    assert next(iter(nlp(f"{couple} thanked the nurse.")._.entity_power)) == name
