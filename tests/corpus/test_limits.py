import gzip
import json
import tracemalloc
import zipfile

import pandas as pd
import pytest

from spacy_power import PowerError
from spacy_power.files import limits, text
from spacy_power.files.plain_data import read_data

ALIASES = "- &0 [x,x,x,x,x,x,x,x,x,x]\n" + "".join(f"- &{n + 1} [{f'*{n},' * 10}]\n" for n in range(9))
CHAINED = "- &0 [x]\n" + "".join(f"- &{n + 1} [*{n}]\n" for n in range(1500))
HUGE = 80_000_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yml", ALIASES, "2,000,000 characters, counting what its aliases"),
        ("a.yml", "x" * 2_000_001, "2,000,000 characters"),
        ("a.yml", CHAINED, "50 levels"),
        ("a.yml", "a: " + "[" * 1000 + "]" * 1000, "50 levels"),
        ("a.json", "[" * 5000 + "]" * 5000, "50 levels"),
        ("a.json", "[" * 51 + "]" * 51, "50 levels"),
        ("a.yml", "&a [*a]", "recursive"),
    ],
    ids=range(7),
)
def test_nesting_and_aliases(write, name, content, message):
    with pytest.raises(PowerError, match=message):
        read_data(write(name, content))


def test_nesting_up_to_the_limit_is_read(write):
    nested = "[" * 50 + "]" * 50
    assert read_data(write("a.yml", nested)) == read_data(write("a.json", nested)) == json.loads(nested)


def test_a_corpus_that_is_nested_too_deeply(read, write):
    with pytest.raises(PowerError, match="50 levels"):
        read(write("a.json", "[" * 5000 + "]" * 5000))


@pytest.mark.parametrize(
    ("name", "before", "line", "after"),
    [
        ("a.txt", "", "word ", ""),
        ("a.csv", "id,text\n1,", "word ", "\n"),
        ("a.csv", 'id,text\n1,"', "word " * 20 + "\n", '"\n'),
        ("a.jsonl", '{"text": "', '\\"so\\" ', '"}\n'),
        ("a.html", "<p>", "word ", ""),
    ],
    ids=["txt", "csv", "lines", "jsonl", "html"],
)
def test_a_huge_text_is_refused_without_being_loaded(read, write, name, before, line, after):
    path = write(name, before + line * (HUGE // len(line)) + after)
    tracemalloc.start()
    try:
        with pytest.raises(PowerError, match=r"more than [13]0,000,000 characters"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 1.5 * HUGE
    finally:
        tracemalloc.stop()
        path.unlink()


def test_a_huge_cell_in_parquet_or_in_metadata(read, tmp_path):
    pd.DataFrame({"text": ["x" * 31_000_000]}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(PowerError, match=r"a\.parquet has a text of more than 10,000,000"):
        read(tmp_path / "a.parquet")
    with pytest.raises(PowerError, match="Column 'remark' of document '0' has a text of more"):
        read([{"text": "She left.", "remark": "x" * 10_000_001}])


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx", "a.ods", "a.docx", "a.epub", "a.csv.gz"])
def test_a_file_that_unpacks_out_of_proportion(read, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "HARMLESS_LOADED_BYTES", 10**6)
    monkeypatch.setattr(limits, "HARMLESS_STREAMED_BYTES", 10**6)
    monkeypatch.setattr(text, "HARMLESS_STREAMED_BYTES", 10**6)
    content = b"text\n" * 10**6
    if name.endswith(".gz"):
        (tmp_path / name).write_bytes(gzip.compress(content))
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.xml", content)
    with pytest.raises(PowerError, match="unpacks to more than 1 MB and 100 times its own size"):
        read(tmp_path / name)
