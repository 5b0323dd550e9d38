"""A lab's own picture files."""

import warnings
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from ...stimuli.errors import CitywError

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
_LONGEST_SIDE = 5000


def open_picture(path: Path) -> Image.Image:
    """Return a whole picture the right way up, or say why it cannot be shown."""
    too_large = CitywError(f"{path} is over the limit of {_LONGEST_SIDE} pixels a side: make it smaller")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
            if max(stored.size) > _LONGEST_SIDE:
                raise too_large
            # Converting these would clip them to white.
            if stored.mode.startswith(("I", "F")):
                raise CitywError(f"{path} has more than 8 bits of grey: save it with 8")
            return ImageOps.exif_transpose(stored).convert("RGBA")
    except CitywError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except FileNotFoundError:
        raise CitywError(f"the picture {path} is missing") from None
    except (OSError, SyntaxError, ValueError):
        raise CitywError(f"{path} is damaged, or is not a picture in one of {', '.join(_FORMATS)}") from None


@lru_cache(maxsize=128)
def fitted(path: Path, width: int, height: int) -> Image.Image:
    """Return a picture as large as fits, in its own proportions."""
    picture = open_picture(path)
    scale = min(width / picture.width, height / picture.height)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    return picture.resize(size, Image.Resampling.LANCZOS)
