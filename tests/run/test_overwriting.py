import errno
import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from spacy_power import PowerError, analyze, load
from spacy_power.corpus.document import ReadOptions
from spacy_power.run.opening import open_job
from spacy_power.run.options import RunOptions
from spacy_power.run.study_options import StudyOptions
from spacy_power.store import exports
from spacy_power.store.stored import StoredStudy

OLD = {"a": "Ann arrested Bob.", "b": "Bob feared Ann.", "c": "Cy thanked Ann."}
NEW = {"x": "Dee praised Ed.", "y": "Ed obeyed Dee."}
MINE = ("notes.txt", "methods.md", "parts/notes.txt", "parts/000002/notes.txt")
STOPPED = 17


def export(stored, folder):
    with exports.drafting(folder, stored.manifest) as draft:
        for name in ("events.csv", "entities.csv"):
            (draft / name).write_text(" ".join(stored.table("documents")["doc_id"]))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file() and "/." not in str(path)}


@pytest.fixture(scope="module")
def original(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    export(analyze(OLD, nlp=nlp, output=folder)._stored, folder)
    for name in (*MINE, "parts/.DS_Store", "parts/000002/.DS_Store"):
        (folder / name).write_text("mine")
    return folder


@pytest.fixture
def old(original, tmp_path):
    return shutil.copytree(original, tmp_path / "study")


def stop_at(step, how, action):
    """Kill the process before its nth change to a file, or have that change fail."""
    steps = iter(range(10**6))

    def hook(event, arguments):
        is_change = event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir")
        if (is_change or (event == "open" and "w" in str(arguments[1]))) and next(steps) == step:
            if how == "kill":
                os._exit(STOPPED)
            raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(hook)
    try:
        action()
    except OSError:
        os._exit(STOPPED)
    os._exit(STOPPED if next(steps) > step else 0)


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_a_run_that_is_stopped_anywhere_leaves_the_old_study_or_the_new(nlp, original, old, start, stride):
    rng, outcomes = random.Random(0), set()
    with open_job(NEW, ReadOptions(), RunOptions(old, overwrite=True), nlp, StudyOptions()) as job:
        expected = {"abc": StoredStudy.open(old).table("events"), "xy": job.run().table("events")}

        def overwrite():
            stored = job.run()
            (old / "methods.md").rename(old / "my methods.md")
            export(stored, old)

        for first in range(0, 10**3, stride):
            step = first + rng.randrange(stride)
            for how in ("kill", "fail") if stride == 1 else [rng.choice(["kill", "fail"])]:
                shutil.rmtree(old)
                shutil.copytree(original, old)
                process = start(lambda: stop_at(step, how, overwrite))  # noqa: B023
                process.join(120)
                assert process.exitcode in (0, STOPPED)
                stored = StoredStudy.open(old)
                ids = list(stored.table("documents")["doc_id"])
                assert stored.table("events").equals(expected["".join(ids)]), (step, how)
                assert set(stored.table("mentions")["doc_id"]) == set(ids)
                tables = [path.read_text() for path in old.glob("*.csv")]
                assert set(tables) <= {" ".join(ids)}
                assert len(tables) == 2 or ids == list(NEW)
                assert list(contents(old).values()).count(b"mine") == len(MINE)
                outcomes.add("".join(ids))
            if process.exitcode == 0:
                break
    assert outcomes == {"abc", "xy"}


def test_an_overwrite_that_was_stopped_goes_on(nlp, old, before_each_document):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(NEW, nlp=nlp, output=old, overwrite=True, progress=stop)
    analysed = []
    before_each_document(analysed.append)
    assert analyze(NEW, nlp=nlp, output=old, overwrite=True).documents["doc_id"].tolist() == ["x", "y"]
    assert analysed == ["y"]
    assert not list(old.glob(".replacement*"))


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        ([], {}, "no text"),
        (["", " "], {}, "no text"),
        (NEW, {"groups": {"g": {"words": ["Dee"], "documents": ["a"]}}}, "no document 'a'"),
        (NEW, {}, "Every document failed"),
    ],
)
def test_a_run_that_comes_to_nothing_replaces_nothing(nlp, old, before_each_document, source, settings, message):
    before = contents(old)
    before_each_document(lambda doc_id: 1 / 0)
    with pytest.raises(PowerError, match=message):
        analyze(source, nlp=nlp, output=old, overwrite=True, **settings)
    assert contents(old) == before


def test_a_question_is_checked_against_the_real_ids_and_metadata(old, tmp_path, before_each_document):
    from typer.testing import CliRunner

    from spacy_power.cli.app import app

    (old / "methods.md").unlink()
    (tmp_path / "a.csv").write_text("id,outlet,text\n001,Voice,Police arrested Ann.\n002,Post,Ann fled.\n")
    (tmp_path / "g.yml").write_text("early police:\n  words: [police]\n  documents: ['001']\n")
    command = ["analyze", str(tmp_path / "a.csv"), "-o", str(old), "--overwrite", "--groups", str(tmp_path / "g.yml")]
    before, analysed = contents(old), []
    before_each_document(analysed.append)
    assert "Did you mean 'Voice'" in str(CliRunner().invoke(app, [*command, "--where", "outlet == 'voice'"]).exception)
    assert (contents(old), analysed) == (before, [])
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    assert load(old).scores(samples=0)["n_events"].tolist() == [1]


def test_a_study_of_format_1_is_not_resumed_and_its_tables_are_set_aside(nlp, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("fixtures") / "study_v1", tmp_path / "study")
    (folder / "report.html").write_text('<meta name="generator" content="spacy_power">')
    (folder / "events.csv").write_text("perhaps edited")
    with pytest.raises(PowerError, match="format_version was 1 and is 3"):
        analyze(NEW, nlp=nlp, output=folder)
    with pytest.warns(UserWarning, match="earlier_tables_1"):
        assert len(analyze(NEW, nlp=nlp, output=folder, overwrite=True).documents) == 2
    assert (folder / "earlier_tables_1" / "events.csv").read_text() == "perhaps edited"
    assert not (folder / "events.csv").exists()


def test_every_flipped_bit_of_a_part_is_noticed(old):
    stored, rng = StoredStudy.open(old), random.Random(0)
    for name in ("documents", "mentions", "events"):
        path = old / "parts" / "000001" / f"{name}.parquet"
        whole = path.read_bytes()
        for at in [*rng.sample(range(len(whole)), 100), *range(whole.rfind(b"checksum"), len(whole), 29)]:
            path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
            with pytest.raises(PowerError, match="000001 is damaged"):
                stored.table(name, ["doc_id"])
        shutil.copy(old / "parts" / "000000" / path.name, path)
        with pytest.raises(PowerError, match="000001 is damaged"):
            stored.table(name)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: text.replace('"input"', '"inpud"'),
        lambda text: text.replace("spacy_power.study", "spacy_power.studx"),
        lambda text: text.replace('"n_parts": 3', '"n_parts": 2'),
    ],
)
def test_a_damaged_manifest_gets_advice_that_works(nlp, old, damage):
    (old / "manifest.json").write_text(damage((old / "manifest.json").read_text()))
    with pytest.raises(PowerError, match=r"manifest\.json is damaged.*--overwrite"):
        load(old)
    assert len(analyze(NEW, nlp=nlp, output=old, overwrite=True).documents) == 2
