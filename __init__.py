"""Run category-learning experiments in PsychoPy and fit models to them.

>>> import cityw
>>> trials = cityw.simulate("city-w", "integration", participants=3, seed=1)
>>> cityw.fit(trials, "integration", by="group")["cells"].item()
50
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cityw import models
    from cityw.analysis.data.export import export
    from cityw.analysis.data.load import load
    from cityw.analysis.data.status import status
    from cityw.analysis.inside_sustain import sustain_view
    from cityw.analysis.library import fit, predict, simulate
    from cityw.analysis.pipeline import analyze
    from cityw.analysis.result import Analysis
    from cityw.analysis.simulations.power import power
    from cityw.analysis.simulations.recovery import recover
    from cityw.analysis.simulations.reproduction import reproduce
    from cityw.experiment.settings import Settings
    from cityw.stimuli.errors import CitywError

# Each name is imported on first use, so that commands which need none of them start at once.
_HOMES = {
    "Analysis": "analysis.result",
    "CitywError": "stimuli.errors",
    "Settings": "experiment.settings",
    "analyze": "analysis.pipeline",
    "export": "analysis.data.export",
    "fit": "analysis.library",
    "load": "analysis.data.load",
    "power": "analysis.simulations.power",
    "predict": "analysis.library",
    "recover": "analysis.simulations.recovery",
    "reproduce": "analysis.simulations.reproduction",
    "simulate": "analysis.library",
    "status": "analysis.data.status",
    "sustain_view": "analysis.inside_sustain",
}
__all__ = [
    "Analysis", "CitywError", "Settings", "analyze", "export", "fit", "load", "models", "power", "predict",
    "recover", "reproduce", "simulate", "status", "sustain_view",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "models":
        return importlib.import_module("cityw.models")
    if name not in _HOMES:
        raise AttributeError(f"module 'cityw' has no attribute {name!r}")
    return getattr(importlib.import_module(f"cityw.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
