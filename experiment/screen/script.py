"""The wording of a study, filled in and ready to place."""

import re
from operator import attrgetter

from ..reworded import corrected
from ..sections import KEY_PLACEHOLDERS, fill
from ..settings import Settings
from ..tasks.kinds import Said


class Script:
    """Looks texts up by their names in the wording, such as `consent`, or `<task>.instructions`."""

    def __init__(self, settings: Settings, pilot: bool = False) -> None:
        self.keys = settings.keys
        self.wording = settings.wording
        self.pilot = pilot
        names = {role: getattr(self.keys, role) for role in KEY_PLACEHOLDERS}
        self.key_labels = {
            role: self.wording.space if name == "space" else name.capitalize() for role, name in names.items()
        }

    def say(self, name: str, **values: object) -> Said:
        """Return a text with its placeholders filled."""
        # A resumed session brings the wording that it began with.
        text = corrected(attrgetter(name)(self.wording))
        return Said(fill(text, **self.key_labels, **values), f"wording.{name}")

    def options(self, name: str) -> list[Said]:
        """Return a list of texts."""
        return [
            Said(fill(text, **self.key_labels), f"wording.{name}") for text in attrgetter(name)(self.wording)
        ]

    def pages(self, name: str, **values: object) -> list[Said]:
        """Return a text split at its lines of `---`. An empty text has no pages."""
        text, source = self.say(name, **values)
        return [Said(page.strip(), source) for page in re.split(r"(?m)^ *-{3,} *$", text) if page.strip()]
