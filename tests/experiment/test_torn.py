"""The one rule for a last row that a power cut left half written."""

import pytest

from cityw.experiment.storage.torn import without_torn_row

HEADER = b"participant,task,feature_1,last,sitting,format\r\n"
ROW = 'P1,city-w,"naïve,\nshy",False,1,1\r\n'.encode()


@pytest.mark.parametrize("zeros", [b"", b"\0\0\0"])
def test_a_log_cut_at_any_byte_keeps_just_its_whole_rows(zeros):
    for length in range(len(ROW) + 1):
        whole_rows = 2 if length >= len(ROW.rstrip()) else 1
        assert without_torn_row(HEADER + ROW + ROW[:length] + zeros) == HEADER + ROW * whole_rows


def test_other_files_are_unchanged():
    assert without_torn_row(b"participant,age\r\nP1,2") == b"participant,age\r\nP1,2"
