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
    from cityw.analysis.api import analyze, sustain_view
    from cityw.analysis.papers.reproduction import reproduce
    from cityw.analysis.pipeline.loading import load
    from cityw.analysis.pipeline.modelling import fit, predict
    from cityw.analysis.pipeline.simulating import simulate
    from cityw.analysis.planning.power import power
    from cityw.analysis.planning.recovery import recover
    from cityw.analysis.report.analysis import Analysis
    from cityw.analysis.sharing.export import export
    from cityw.analysis.sharing.status import status
    from cityw.experiment.settings import Settings
    from cityw.stimuli.errors import CitywError

# Each name is imported on first use, so that commands which need none of them start at once.
_HOMES = {
    "Analysis": "analysis.report.analysis",
    "CitywError": "stimuli.errors",
    "Settings": "experiment.settings",
    "analyze": "analysis.api",
    "export": "analysis.sharing.export",
    "fit": "analysis.pipeline.modelling",
    "load": "analysis.pipeline.loading",
    "power": "analysis.planning.power",
    "predict": "analysis.pipeline.modelling",
    "recover": "analysis.planning.recovery",
    "reproduce": "analysis.papers.reproduction",
    "simulate": "analysis.pipeline.simulating",
    "status": "analysis.sharing.status",
    "sustain_view": "analysis.api",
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
