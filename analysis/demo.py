"""The demo's simulated study."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ..experiment.simulate import simulate_rows
from ..stimuli.errors import CitywError
from ..stimuli.published import HEIT_OFFSET
from ..stimuli.trial import ANIMALS, CITY_W
from .data.load import load

# Each paper's own model makes the data, with Heit's number of people and 24 in each animals condition.
_STUDY: tuple[tuple[str, str, int, dict[str, Any]], ...] = (
    (CITY_W, "integration", 42, {"offset": HEIT_OFFSET}),
    (ANIMALS, "sustain", 96, {}),
)


def demo_trials(out: Path) -> pd.DataFrame:
    """Write the study to `out/data` and load it. An earlier demo's files are kept, and no others are touched."""
    folder = out / "data"
    with TemporaryDirectory() as scratch:
        for task, model, people, values in _STUDY:
            list(simulate_rows(task, model, people, values, seed=1, spread=0.4, folder=Path(scratch)))
        files = {folder / path.name: path.read_bytes() for path in sorted(Path(scratch).iterdir())}

    tables = [path for path in files if path.suffix == ".csv"]
    for path in folder.glob("*.csv"):
        if files.get(path) != path.read_bytes():
            raise CitywError(f"{path} is not this demo's: give the demo a folder of its own with --out")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        if not path.exists():
            path.write_bytes(content)
    return load(tables)
