"""Small sessions, written by the product's own loop and writer."""

import csv
from pathlib import Path
from random import Random

from cityw.experiment.settings import Settings
from cityw.experiment.storage.log import Answer, Log
from cityw.experiment.storage.sidecar import Sidecar, Sitting
from cityw.experiment.tasks import TASKS

SMALL = Settings().for_pilot()
_CONDITIONS = {"animals": "exp2-structured", "six-types": "type-2", "classify": "5-4"}


def write_session(
    folder,
    participant,
    task="city-w",
    *,
    seed=1,
    settings=SMALL,
    condition=None,
    stop=None,
    late=(),
    **details,
) -> Path:
    """Write a person's session, up to trial `stop`, with the trials in `late` shown 50 ms too long."""
    design = TASKS[task].design(settings, seed, condition or _CONDITIONS.get(task))
    screen = {"refresh_rate": 60.0, "size": [1920, 1080]}
    details = {"session": f"s{participant}{task}{seed}", "screen": screen, "sittings": [Sitting()]} | details
    log = Log(design, Sidecar.of(design, settings, participant=participant, **details))
    random = Random(f"{participant} {seed}")
    while not log.finished and len(log.rows) != stop:
        trial = log.next_trial
        response = random.choice(TASKS[task].possible_responses(trial, design))
        onset = round(2 * trial.trial + random.random(), 4)
        if response is None:
            shown = 0.3 + (0.05 if trial.trial in late else 0.001)
            log.add(Answer(None, None, onset, round(onset + shown, 4), 0.3))
        else:
            rt = round(0.5 + random.random(), 4)
            log.add(Answer(response, rt, onset, round(onset + rt, 4)))
    log.write(folder)
    return folder / f"{participant}_{task}.csv"


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_rows(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def edit(path, column, value, *lines):
    """Set a column in these rows of the file, counted as a spreadsheet does, or in all."""
    rows = read_rows(path)
    for line in lines or range(2, len(rows) + 1):
        rows[line - 1][rows[0].index(column)] = value
    return write_rows(path, rows)


def drop_columns(path, *names):
    rows = read_rows(path)
    return write_rows(
        path, [[c for c, name in zip(row, rows[0], strict=True) if name not in names] for row in rows]
    )
