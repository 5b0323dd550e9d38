"""The demo's simulated study."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ...experiment.simulation.participants import REALISTIC_SPREAD, simulate_rows
from ...stimuli.errors import CitywError
from ...stimuli.published import HEIT_OFFSET
from ...stimuli.trial import ANIMALS, CITY_W
from ..pipeline.loading import load

# Each paper's own model makes the data, with Heit's number of people and 24 in each animals condition.
_STUDY: tuple[tuple[str, str, int, dict[str, Any]], ...] = (
    (CITY_W, "integration", 42, {"offset": HEIT_OFFSET}),
    (ANIMALS, "sustain", 96, {}),
)


def demo_trials(out: Path) -> pd.DataFrame:
    """Write the study to `out/data` and load it. An earlier demo's files are replaced, and no others."""
    folder = out / "data"
    with TemporaryDirectory() as scratch:
        for task, model, people, values in _STUDY:
            list(
                simulate_rows(
                    task, model, people, values, seed=1, spread=REALISTIC_SPREAD, folder=Path(scratch)
                )
            )
        files = {folder / path.name: path.read_bytes() for path in sorted(Path(scratch).iterdir())}

    tables = [path for path in files if path.suffix == ".csv"]
    for path in folder.glob("*.csv"):
        if path not in files or _origin(files[path]) != _origin(path.read_bytes()):
            raise CitywError(f"{path} is not this demo's: give the demo a folder of its own with --out")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return load(tables)


def _origin(content: bytes) -> tuple[str | None, ...]:
    """Return what marks a file as the demo's, whichever version of it gave the responses."""
    first: dict[str, str] = next(csv.DictReader(content.decode("utf-8-sig", "replace").splitlines()[:2]), {})
    return first.get("simulated"), first.get("seed")
