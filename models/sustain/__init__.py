"""SUSTAIN: the model on this project's tasks, and `trace` for any others."""

from .model import Sustain, ThresholdSustain
from .tracing import Trace, trace

__all__ = ["Sustain", "ThresholdSustain", "Trace", "trace"]
