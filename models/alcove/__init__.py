"""ALCOVE (Kruschke, 1992): the model, and `trace` for any sequences."""

from .model import Alcove, Trace, trace

__all__ = ["Alcove", "Trace", "trace"]
