"""The consent form: pages that can be turned both ways, with the question on the last."""

from dataclasses import replace

from . import menus
from .script import Script
from .shapes import Scene, Text
from .stage import Stage


def consent_pages(script: Script) -> list[menus.Menu]:
    """Return the pages, which are answered `next`, `back`, `agree` or `decline`."""
    texts = script.pages("consent")
    if len(texts) < 2:
        return [menus.consent(script, said) for said in texts]
    pages = []
    for number, said in enumerate(texts, 1):
        plain = menus.consent(script, said) if number == len(texts) else menus.page(script, said)
        parts = [
            part._replace(shape=replace(part.shape, sized_with=tuple(texts)))
            if isinstance(part.shape, Text) and part.shape.page
            else part
            for part in plain.shown.parts
        ]
        parts.append(menus.note(script.say("page_count", page=number, pages=len(texts)), 0.465))
        keys = dict(plain.keys)
        if number > 1:
            # In the margin, so that a second click on it can neither agree nor decline.
            parts += menus.button(script.say("back"), -0.685, 0.04, "back", width=0.18)
            parts.append(menus.note(script.say("how_to_go_back"), -0.474))
            keys["backspace"] = "back"
        pages.append(menus.Menu(Scene(plain.shown.name, parts), keys))
    return pages


def consents(stage: Stage, script: Script) -> bool:
    """Show the form, if there is one, and say whether the session may go on."""
    pages = consent_pages(script)
    current = 0
    while current < len(pages):
        answer = stage.ask(pages[current]).value
        if answer == "decline":
            return False
        current += -1 if answer == "back" else 1
    return True
