"""The options of `analyze` that say who is who, from the option to the rows."""

import pandas as pd
import pytest
import spacy

from spacy_power import PowerError, analyze
from spacy_power.entities.cast import read_cast
from spacy_power.output.cast_draft import draft_cast
from spacy_power.pipeline.casting import Chapter, DocumentDetails, cast_members

BOOK = """A preface. The printer thanked the author.

CHAPTER 1

Robert Meets Nobody

I hired a ship. I paid the crew.

CHAPTER 2

I built a machine. I feared it.

CHAPTER 3

I begged the farmer.

CHAPTER 4

I chased him."""
NARRATORS = {
    "Robert": {"narrates": "section == 1"},
    "Victor": {"narrates": "section > 1"},
    "the creature": {"narrates": "section == 3"},
}
TALES = "THE FOX\n\nThe king hired Hans. Hans obeyed the king.\n\nTHE HEN\n\nThe king banished Hans."


def acts(study):
    events = study.events.query("role == 'agent'")
    return events.groupby("entity")["predicate"].agg(list).to_dict()


@pytest.fixture(scope="module")
def book(parser):
    with pytest.warns(UserWarning, match="Never found, though in the cast: 'Ernest'"):
        return analyze([BOOK], nlp=parser, cast={**NARRATORS, "Ernest": None})


def test_events_know_their_section_and_a_heading_has_none(book):
    events = book.events.drop_duplicates("predicate").set_index("predicate")
    assert events["section"].to_dict() == {"thank": 0, "hire": 1, "pay": 1, "build": 2, "fear": 2, "beg": 3, "chase": 4}
    assert events.loc["hire", "section_title"] == "CHAPTER 1 Robert Meets Nobody"


def test_each_narrator_has_the_i_of_their_sections(book):
    assert {name: acts(book)[name] for name in NARRATORS} == {
        "Robert": ["hire", "pay"],
        "Victor": ["build", "fear", "chase"],
        "the creature": ["beg"],
    }


def test_split_sections_have_people_of_their_own(parser):
    study = analyze({"tales": TALES}, nlp=parser, split_sections=True)
    assert study.documents["doc_id"].tolist() == ["tales#1", "tales#2"]
    assert sorted(acts(study).values()) == [["banish"], ["hire"], ["obey"]]
    assert study.events.groupby("section_title")["section"].max().to_dict() == {"THE FOX": 1, "THE HEN": 2}
    texts = study.documents.set_index("doc_id")["text"]
    assert all(texts[e.doc_id][e.start_char : e.end_char] == e.mention for e in study.events.itertuples())


def test_columns_name_the_subject_and_the_speaker(parser):
    table = pd.DataFrame(
        {
            "text": ["Pierre Vidal hired a clerk. Vidal won a prize.", "I vetoed the bill.", "I signed the law."],
            "about": ["Marie Vidal", None, None],
            "who": [None, "Ada Roth", "Ada Roth"],
        }
    )
    found = acts(analyze(table, nlp=parser, text_column="text", subject_column="about", speaker_column="who"))
    assert found == {"Pierre Vidal": ["hire"], "Marie Vidal": ["win"], "Ada Roth": ["veto", "sign"]}


def test_options_reach_a_pipeline_that_has_the_components(nlp):
    study = analyze(["The teapot scolded Jo after her arrest."], nlp=nlp, people_words="teapot", triggers="all")
    assert acts(study)["teapot"] == ["scold"]
    assert set(study.events["trigger"]) == {"verb", "noun"}
    assert study.events["power_in_context"].notna().all()
    assert "power_in_context" not in analyze(["Jo left."], nlp=nlp, in_context="none").events
    assert not nlp.get_pipe("entity_power").people_words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subject_column": "abut"}, "no column 'abut'.*'about'"),
        ({"cast": {"Jo": {"documents": "book == 'a'"}}}, "no column 'book'.*cast's filter"),
        ({"sections": None, "split_sections": True}, "needs sections"),
        ({"triggers": "nouns"}, "triggers 'nouns'"),
    ],
)
def test_a_wrong_option_is_refused_before_any_parsing(options, message):
    with pytest.raises(PowerError, match=message):
        analyze(pd.DataFrame({"text": ["Jo left."], "about": ["Jo"]}), text_column="text", nlp="blank:en", **options)


def test_a_member_is_only_in_the_documents_that_its_filter_admits(parser):
    cast = read_cast({"Jo": {"documents": "book == 'a'"}, "Amy": None})
    for book, names in (("a", ["Jo", "Amy"]), ("b", ["Amy"]), (None, ["Amy"])):
        assert [m.name for m in cast_members(cast, parser("Hello."), [], DocumentDetails({"book": book}))] == names


def test_narrators_of_the_same_part_are_refused(parser):
    cast = read_cast({"Jo": {"narrates": "section == 1"}, "Amy": {"narrates": "section < 2"}})
    with pytest.raises(PowerError, match="'Jo' and 'Amy' narrate the same section"):
        cast_members(cast, parser("Hello."), [], DocumentDetails({}, [Chapter(1, "I", 0, 6)]))


def test_an_entity_rulers_id_makes_a_member():
    nlp = spacy.load("en_core_web_sm")
    patterns = [{"label": "PERSON", "pattern": name, "id": "Edward Hyde"} for name in ("Jekyll", "Hyde")]
    nlp.add_pipe("entity_ruler", before="ner").add_patterns(patterns)
    nlp.add_pipe("entity_power")
    entities = nlp("Jekyll hired a maid. Hyde dismissed her.")._.entity_power
    assert [mention.text for mention in entities["Edward Hyde"].mentions] == ["Jekyll", "Hyde"]


@pytest.mark.parametrize("way", ["folder", "bytes"])
def test_a_cast_in_a_config_is_saved_with_its_pipeline(parser, tmp_path, way):
    nlp = spacy.blank("en")
    cast = {"Mrs. March": {"aliases": ["Marmee"]}, "Aunt March": None, "Ke$ha": None}
    nlp.add_pipe("entity_power", config={"cast": cast})
    nlp.to_disk(tmp_path)
    copy = spacy.load(tmp_path) if way == "folder" else type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert set(copy(parser("Marmee hugged Aunt March."))._.entity_power) == {"Mrs. March", "Aunt March"}
    assert [entry.name for entry in copy.get_pipe("entity_power").cast] == list(cast)


def test_a_drafted_cast_gives_the_entities_that_it_came_from(parser):
    text = "Helen Marsh hired Thomas Reed. Helen paid Reed. She trusted him. Reed thanked Helen."
    first = analyze([text], nlp=parser)
    cast, evidence = draft_cast(first.mentions, first.events, 10)
    assert evidence["Thomas Reed"][1] == "Reed (2): Helen paid Reed."
    assert {(e.name, e.aliases, e.pronouns) for e in cast} == {
        ("Helen Marsh", ("Helen",), "she"),
        ("Thomas Reed", ("Reed",), "he"),
    }
    assert acts(analyze([text], nlp=parser, cast=[entry.to_dict() for entry in cast])) == acts(first)
