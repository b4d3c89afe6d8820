import pytest

from spacy_power import PowerError
from spacy_power.entities.cast import CastEntry, read_cast
from spacy_power.output.cast_draft import write_cast

CAST = (
    CastEntry("Jo March", ("Jo", "Josephine"), "she"),
    CastEntry("Aunt March"),
    CastEntry("Nick", ("Carraway, Jr.",), narrates=True, documents="book == 'a'"),
    CastEntry("Walton", narrates="section <= 4"),
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "cast.yml",
            "Jo March: {aliases: [Jo, Josephine], pronouns: she}\nAunt March:\n"
            "Nick: {aliases: ['Carraway, Jr.'], narrates: true, documents: book == 'a'}\n"
            "Walton: {narrates: section <= 4}",
        ),
        (
            "cast.csv",
            'My cast\n\nName,Aliases,Pronouns,Narrates,Documents\nJo March,"Jo, Josephine",She/her,FALSE,\n'
            "Aunt March,,,,\n,,,,\nNick,\"Carraway, Jr.;\",,Yes,book == 'a'\nWalton,,,section <= 4,\n",
        ),
    ],
)
def test_a_cast_reads_alike_from_each_kind_of_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_cast(tmp_path / name) == CAST


@pytest.mark.parametrize("name", ["cast.yml", "cast.csv", "cast.xlsx"])
def test_a_written_cast_reads_back_and_is_never_replaced(tmp_path, name):
    write_cast(list(CAST), {}, tmp_path / name)
    assert read_cast(tmp_path / name) == CAST == read_cast([entry.to_dict() for entry in CAST])
    with pytest.raises(PowerError, match="may hold your corrections"):
        write_cast(list(CAST), {}, tmp_path / name)


@pytest.mark.parametrize(
    ("cast", "message"),
    [
        ({"Jo": {"aliases": ["March"]}, "Amy": {"aliases": ["march"]}}, "alias 'march' to both 'Jo' and 'Amy'"),
        ({"Jo": {"aliases": ["Amy"]}, "Amy": None}, "alias 'Amy' to both"),
        ({"Jo": {"alias": ["Josephine"]}}, r"cast field 'alias'.*'aliases'.*'Jo'"),
        ({"Jo": {"pronouns": "female"}}, "pronoun 'female'"),
        ({"Jo": ["Josephine"]}, "Name its field"),
        ({"Jo": {"aliases": [1]}}, "Give a list of names"),
        ({"Jo": {"narrates": True}, "Amy": {"narrates": "yes"}}, "'Jo' and 'Amy' both narrate"),
        ({"Jo": {"narrates": "section <="}}, "Cannot read the filter"),
        (["Jo", "Jo"], "twice"),
        ("nowhere.yml", "no cast file"),
    ],
)
def test_a_faulty_cast_is_named(cast, message):
    with pytest.raises(PowerError, match=message):
        read_cast(cast)


def test_members_of_different_books_may_share_an_alias():
    cast = {f"Jane {book}": {"aliases": ["Jane"], "documents": f"book == '{book}'"} for book in ("Eyre", "Bennet")}
    assert len(read_cast(cast)) == 2
