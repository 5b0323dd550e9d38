"""The half-written last row that a power cut can leave. Resuming and the analysis share this rule."""

import csv
import re
from contextlib import suppress

# The header as the session log writes it. A file that another program saved cannot have been torn.
_LOG_HEADER = re.compile(rb"participant,task,[a-z_0-9,]*,last,[a-z_,]*,format(?P<ending>\r?\n)")


def without_torn_row(data: bytes) -> bytes:
    """Cut a half-written last row off a session log; one that lacks only its line ending is given it.

    This is done on bytes, as the file may end within a letter. Other files come back unchanged.
    """
    header = _LOG_HEADER.match(data)
    if header is None:
        return data
    end = data.rfind(b"\n") + 1
    if data.count(b'"', 0, end) % 2:
        # That line break is inside a quoted cell.
        end = data.rfind(header["ending"]) + len(header["ending"])
    # A power cut may leave zeros.
    last_row = data[end:].rstrip(b"\0\r ")
    with suppress(csv.Error):
        cells = next(csv.reader([last_row.decode(errors="replace")]), [])
        if len(cells) > header[0].count(b",") and cells[-1]:
            return data[:end] + last_row + header["ending"]
    return data[:end]
