import io
import sys

import pytest

from spacy_power.cli.app import main


def test_output_that_is_redirected_in_cp1252(make, tmp_path, monkeypatch):
    make({"d": [("Łukasz", "fear", "José")]}).save(tmp_path)
    output = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "argv", ["spacy-power", "report", str(tmp_path)])
    monkeypatch.setattr("warnings.showwarning", None)
    monkeypatch.setattr("gc.set_threshold", lambda n: None)
    with pytest.raises(SystemExit, match="0"):
        main()
    printed = output.buffer.getvalue().decode("cp1252")
    assert "José" in printed
    assert "\\u0141ukasz" in printed
