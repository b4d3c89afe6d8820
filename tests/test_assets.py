import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from spacy_power import PowerError, assets


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file of a data folder named "set", on a server of our own."""
    file = tmp_path / "a.txt"
    file.write_text("right")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.delenv(assets.DATA_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setattr(assets, "_HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(
        assets, "_assets", lambda: {"set/a.txt": assets._Asset(hashlib.md5(b"right").hexdigest(), "a.txt")}
    )
    yield file
    server.shutdown()
    server.server_close()


def test_a_folder_is_downloaded_once(served):
    assert (assets.fetch("set") / "a.txt").read_text() == "right"
    served.unlink()
    assert assets.fetch("set/a.txt").read_text() == "right"


def test_a_wrong_download_is_not_kept(served, tmp_path):
    served.write_text("wrong")
    with pytest.raises(PowerError, match="checksum"):
        assets.fetch("set/a.txt")
    assert not (tmp_path / "cache/set/a.txt").exists()


def test_a_failed_download_says_how_to_do_without(served):
    served.unlink()
    with pytest.raises(PowerError, match="SPACY_POWER_DATA"):
        assets.fetch("set/a.txt")


def test_a_local_folder_is_checked(tmp_path, monkeypatch):
    monkeypatch.setenv(assets.DATA_VARIABLE, str(tmp_path))
    with pytest.raises(PowerError, match="does not exist"):
        assets.fetch("sap/agency_power.csv")
    (tmp_path / "sap").mkdir()
    (tmp_path / "sap/agency_power.csv").write_text("verb,power\n")
    with pytest.raises(PowerError, match="checksum"):
        assets.fetch("sap/agency_power.csv")
