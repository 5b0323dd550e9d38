"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

from ..designs.settings import SixTypesSettings

__all__ = ["SixTypesSettings"]
