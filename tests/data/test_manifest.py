"""Folders that cityw 0.1 wrote are still known as ours."""

import hashlib
import json

import pytest
from sample_sessions import write_session

from cityw.analysis.sharing.export import export
from cityw.stimuli.errors import CitywError


def test_an_export_with_one_checksum_a_file_is_replaced_unless_edited(tmp_path):
    data, out = write_session(tmp_path / "data", "P1"), tmp_path / "out"
    out.mkdir()
    (out / ".cityw-export.json").write_text(
        json.dumps({"old.csv": hashlib.sha256(b"as written").hexdigest()})
    )
    (out / "mine.txt").write_text("added later")
    (out / "old.csv").write_text("edited")
    with pytest.raises(CitywError, match="was edited after it was exported"):
        export(data, out)

    (out / "old.csv").write_text("as written")
    export(data, out)
    assert not (out / "old.csv").exists()
    assert (out / "mine.txt").exists()
    assert (out / "codebook.csv").exists()
