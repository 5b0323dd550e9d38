"""Anderson's (1991) rational model: the model on this project's tasks, and `trace` for any others."""

from .model import Rational, Trace, trace

__all__ = ["Rational", "Trace", "trace"]
