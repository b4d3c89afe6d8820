import errno
import multiprocessing
import os
import shutil
import signal
import socket

import pandas as pd
import pytest
import spacy

from scripts.benchmark.processes import dask_cluster, wait_until
from spacy_power import PowerError, analyze, load
from spacy_power.run import dask_pool as cluster
from spacy_power.run import worker
from spacy_power.run.parsing import PieceParser
from spacy_power.store.folder import claim


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def parts(folder):
    return {path.name: sorted(file.stem for file in path.iterdir()) for path in folder.glob("parts/*")}


def is_free(folder):
    try:
        with claim(folder):
            return True
    except PowerError:
        return False


def test_two_workers_write_the_same_files(articles, nlp, serial, tmp_path):
    analyze(articles, nlp=nlp, output=tmp_path, workers=2)
    assert len(parts(serial)) == 12
    assert contents(tmp_path) == contents(serial)


def test_two_workers_share_one_book(articles, nlp, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_power.run.parsing._BATCH_CHARS", 1_000)
    for module in ("worker", "job"):
        monkeypatch.setattr(f"spacy_power.run.{module}.LONG_CHARS", 2_000)
    book = ["\n\n".join(articles["text"])]
    analyze(book, nlp=nlp, output=tmp_path / "one")
    # Without this, the book's own worker would parse it all if the shares went astray.
    monkeypatch.delattr("spacy_power.run.parsing.PieceParser.parse")
    analyze(book, nlp=nlp, output=tmp_path / "two", workers=2)
    assert contents(tmp_path / "two") == contents(tmp_path / "one")


def test_short_texts_are_parsed_together_and_one_fails_alone(nlp, monkeypatch, before_each_document):
    texts = ["She thanked him.", "The guard fired.\n\nThey fled.", "Maria arrested Thomas.", "He obeyed her."]
    alone = analyze(texts, nlp=nlp).events
    monkeypatch.setattr("spacy_power.run.job._PART_CHARS", (1_000, 1_000))
    batches, parse_batch = [], PieceParser.parse_batch
    monkeypatch.setattr(PieceParser, "parse_batch", lambda own, batch: batches.append(batch) or parse_batch(own, batch))
    pd.testing.assert_frame_equal(analyze(texts, nlp=nlp).events, alone)
    assert list(map(len, batches)) == [5]

    before_each_document(lambda doc_id: 1 / (doc_id != "2"))
    stored = analyze(texts, nlp=nlp)._stored
    assert [failure["doc_id"] for failure in stored.manifest["failed"]] == ["2"]
    assert stored.table("documents")["doc_id"].tolist() == ["0", "1", "3"]


def test_results_depend_on_no_neighbour_and_no_output_folder(articles, nlp, serial, monkeypatch):
    monkeypatch.setattr("spacy_power.run.job._PART_CHARS", (1_000, 1_000))
    calls = []
    shuffled = analyze(articles[::-1], nlp=nlp, progress=lambda *call: calls.append(call))._stored
    for name in ("documents", "mentions", "events"):
        table = shuffled.table(name).sort_values("doc_id", kind="stable", ignore_index=True)
        pd.testing.assert_frame_equal(table, load(serial)._stored.table(name))
    total = articles["text"].str.len().sum()
    assert (calls[0], calls[-1]) == ((0, total), (total, total))


@pytest.mark.slow
def test_a_fresh_pipeline_takes_over_when_the_vocabulary_has_grown(articles, nlp, serial, tmp_path, monkeypatch):
    annotators = []
    annotator = worker.Annotator
    monkeypatch.setattr(worker, "Annotator", lambda nlp: annotators.append(annotator(nlp)) or annotators[-1])
    monkeypatch.setattr(worker, "_MAX_NEW_STRINGS", 100)
    texts = [" ".join(f"zq{number}" for number in range(150)), articles["text"][0]]
    events = analyze(texts, nlp=nlp).events.query("doc_id == '1'")
    assert len(annotators) == 2
    assert events["start_char"].tolist() == load(serial).events.query("doc_id == '001'")["start_char"].tolist()


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_killed_run_goes_on(articles, nlp, serial, tmp_path, start, before_each_document, workers):
    def die_after_three_parts(done, total):
        if len(parts(tmp_path)) == 3:
            os.kill(os.getpid(), signal.SIGKILL)

    process = start(
        lambda: analyze(articles, nlp=nlp, output=tmp_path, workers=workers, progress=die_after_three_parts)
    )
    process.join(120)
    assert process.exitcode == -signal.SIGKILL
    wait_until(lambda: is_free(tmp_path), "the workers to end with their parent")
    with pytest.raises(PowerError, match="unfinished"):
        load(tmp_path)
    for litter in (".pending/new/events.parquet", ".export1/events.csv"):
        (tmp_path / litter).parent.mkdir(parents=True)
        (tmp_path / litter).write_text("half")
    analysed = []
    before_each_document(analysed.append)
    analyze(articles, nlp=nlp, output=tmp_path)
    assert len(analysed) == 9
    assert contents(tmp_path) == contents(serial)


def test_a_full_disk_leaves_whole_parts(articles, nlp, serial, tmp_path, start):
    def fill_the_disk(done, total):
        import resource

        if len(parts(tmp_path)) == 2:
            # Room for a part's first table, and not for its last.
            room = (serial / "parts" / "000002" / "events.parquet").stat().st_size - 1
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    def run():
        try:
            analyze(articles, nlp=nlp, output=tmp_path, progress=fill_the_disk)
        except OSError as error:
            os._exit(error.errno)

    process = start(run)
    process.join(120)
    assert process.exitcode == errno.EFBIG
    assert parts(tmp_path) == dict.fromkeys(["000000", "000001"], ["documents", "events", "mentions"])  # noqa: RUF024
    assert not (tmp_path / ".pending").exists()
    analyze(articles, nlp=nlp, output=tmp_path)
    assert contents(tmp_path) == contents(serial)


def test_a_damaged_part_is_named_and_done_again(articles, nlp, serial, tmp_path):
    folder = shutil.copytree(serial, tmp_path / "copy")
    (folder / "parts" / "000004" / "events.parquet").write_text("PAR1")
    with pytest.raises(PowerError, match="000004 is damaged"):
        load(folder).scores()
    analyze(articles, nlp=nlp, output=folder)
    assert contents(folder) == contents(serial)


def test_a_second_run_on_one_folder_is_refused(articles, nlp, serial, tmp_path, start):
    began, refused = multiprocessing.Event(), multiprocessing.Event()
    first = start(
        lambda: analyze(articles, nlp=nlp, output=tmp_path, progress=lambda *_: (began.set(), refused.wait()))
    )
    assert began.wait(120)
    with pytest.raises(PowerError, match="Another run is writing"):
        analyze(articles, nlp=nlp, output=tmp_path, overwrite=True)
    refused.set()
    first.join(120)
    assert contents(tmp_path) == contents(serial)


def test_changed_input_or_settings_are_never_mixed_in(articles, nlp, serial, tmp_path):
    folder = shutil.copytree(serial, tmp_path / "copy")
    with pytest.raises(PowerError, match=r"the input is different.*--overwrite"):
        analyze(articles.replace("Voice", "Echo"), nlp=nlp, output=folder)
    other = spacy.load("en_core_web_sm")
    other.add_pipe("entity_power", config={"coref": "none"})
    with pytest.raises(PowerError, match="coref was 'fast' and is 'none'"):
        analyze(articles, nlp=other, output=folder)
    assert contents(folder) == contents(serial)

    (folder / "my notes.txt").write_text("mine")
    study = analyze(articles[5:7], nlp=nlp, output=folder, overwrite=True)
    assert study.documents["doc_id"].tolist() == ["006", "007"]
    assert len(parts(folder)) == 2
    assert [path.name for path in folder.glob("*.[ct]*")] == ["my notes.txt"]


@pytest.mark.parametrize(("name", "content"), [("thesis.tex", "mine"), ("manifest.json", "{}"), ("manifest.json", "<")])
def test_a_folder_of_other_files_is_never_written_to(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(PowerError, match=name):
        analyze(["She left."], output=tmp_path, overwrite=True)
    with pytest.raises(PowerError, match="is a file"):
        analyze(["She left."], output=tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_failing_document_is_listed_and_tried_again(articles, nlp, serial, tmp_path, before_each_document):
    before_each_document(lambda doc_id: 1 / (doc_id != "007"))
    with pytest.warns(UserWarning, match="Left out for failing: '007'"):
        study = analyze(articles, nlp=nlp, output=tmp_path)
    assert study.manifest["failed"] == [{"doc_id": "007", "reason": "ZeroDivisionError: division by zero"}]
    assert len(study.documents) == 11
    analysed = []
    before_each_document(analysed.append)
    analyze(articles, nlp=nlp, output=tmp_path)
    assert analysed == ["007"]
    assert contents(tmp_path) == contents(serial)


@pytest.mark.slow
@pytest.mark.usefixtures("start")
def test_a_worker_that_dies_ends_the_run_with_advice(articles, nlp, before_each_document):
    before_each_document(lambda doc_id: os._exit(1))
    with pytest.raises(PowerError, match="fewer workers"):
        analyze(articles, nlp=nlp, workers=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"workers": 0}, "from 1 up"), ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "either workers or scheduler")],
)
def test_options_that_cannot_work(options, message):
    with pytest.raises(PowerError, match=message):
        analyze(["She left."], **options)


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(PowerError, match="No Dask scheduler answers"), cluster.connect(None, address):
            pass


@pytest.mark.slow
def test_dask_writes_the_same_files_though_a_worker_is_killed(articles, nlp, serial, tmp_path):
    from distributed import Client

    with dask_cluster(tmp_path, 2) as (address, workers), Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)

        def kill_a_busy_worker(done, total):
            if done and all(process.poll() is None for process in workers):
                pids = client.run(os.getpid)
                for name, tasks in client.processing().items():
                    if tasks:
                        return os.kill(pids[name], signal.SIGKILL) or wait_until(n_killed, "the worker to die")

        def n_killed():
            return sum(process.poll() is not None for process in workers)

        analyze(articles, nlp=nlp, output=tmp_path / "study", scheduler=address, progress=kill_a_busy_worker)
        assert n_killed() == 1
    assert contents(tmp_path / "study") == contents(serial)


@pytest.fixture
def own_component():
    """A pipeline with a component that needs an extension which only this process has set."""

    def mark(doc):
        doc._.outlet = "Voice"
        return doc

    spacy.tokens.Doc.set_extension("outlet", default=None)
    own = spacy.load("en_core_web_sm")
    spacy.Language.component("mark_outlet", func=mark)
    own.add_pipe("mark_outlet")
    yield own
    spacy.tokens.Doc.remove_extension("outlet")


@pytest.mark.slow
def test_spawned_workers_have_the_users_extensions(articles, own_component, monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: spawn)
    assert analyze(articles[:2], nlp=own_component, workers=2).manifest["failed"] == []


@pytest.mark.slow
def test_dask_has_the_users_extensions_and_a_lost_scheduler_is_named(articles, own_component, tmp_path, monkeypatch):
    from distributed import Client

    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 3)
    with dask_cluster(tmp_path, 1) as (address, _):
        with Client(address, set_as_default=False) as client:
            scheduler = client.run_on_scheduler(os.getpid)
        killed = []

        def kill_the_scheduler(done, total):
            if done and not killed:
                killed.append(os.kill(scheduler, signal.SIGKILL))

        with pytest.raises(PowerError, match=r"scheduler.* was lost.*again"):
            analyze(articles, nlp=own_component, output=tmp_path / "s", scheduler=address, progress=kill_the_scheduler)
    assert pd.concat(map(pd.read_parquet, (tmp_path / "s").glob("parts/*/documents.parquet")))["doc_id"].size
