"""Timing and attention: when a scene appears, which events count, and Escape."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from math import dist, inf
from statistics import median
from typing import Generic, NamedTuple, Protocol, TypeVar

from ...stimuli.errors import CitywError
from .events import Event, Key, Notice, Pointer
from .shapes import BLANK, Scene

_POLL = 0.001
_IDLE_POLL = 0.02
# A sleep can overrun by about this much, so the last stretch before a flip is spent awake.
_AWAKE = 0.003
# Under this exposure, painting the next picture meanwhile could make this one late.
_TIME_TO_PRELOAD = 0.25
# The seconds, and the distance on the canvas, within which two clicks are one double click.
_DOUBLE_CLICK, _CLICK_SLIP = 0.5, 0.03

_Result = TypeVar("_Result")
_Result_co = TypeVar("_Result_co", covariant=True)


class StoppedError(CitywError):
    """Someone ended the sitting with Escape or the close button."""


class _EscapeError(Exception):
    """Escape was pressed."""


class Display(Protocol):
    """A window and its clock: see `window.Window`."""

    size: tuple[int, int]

    def now(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...
    def rehearse(self, scene: Scene) -> None: ...
    def preload(self, scene: Scene) -> None: ...
    def draw(self, scene: Scene) -> None: ...
    def flip(self) -> float: ...
    def events(self) -> Iterator[Event]: ...


class Widget(Protocol[_Result_co]):
    """A screen that waits for an answer."""

    def scene(self) -> Scene:
        """Return how it looks now."""

    def handle(self, event: Key | Pointer) -> _Result_co | None:
        """Take an event, and return the answer once it is confirmed."""


class Reply(NamedTuple, Generic[_Result]):
    """An answer, with the times of the onset and of the confirming event."""

    value: _Result
    onset: float
    time: float


class Stage:
    """Shows scenes on time. After Escape and a change of mind, a scene is shown again from its start."""

    def __init__(self, display: Display, stop_question: Callable[[], Widget[str]]) -> None:
        self.display = display
        self.pauses = 0
        self._stop_question = stop_question
        self._due: float | None = None
        self._answered_by: Event | None = None
        self.frame = median(self.frame_intervals(9))

    def frame_intervals(self, count: int) -> list[float]:
        """Flip a blank screen as fast as it goes, and return the seconds between flips."""
        times = []
        for _ in range(count + 1):
            self.display.draw(BLANK)
            times.append(self.display.flip())
        return [later - earlier for earlier, later in pairwise(times)]

    def describe(self) -> dict[str, object]:
        """Return the screen's size in pixels and its measured refresh rate."""
        return {"size": list(self.display.size), "refresh_rate": round(1 / self.frame, 1)}

    def ask(self, widget: Widget[_Result], rehearse: Iterable[Scene] = ()) -> Reply[_Result]:
        """Show a widget until it has its answer. Later scenes can be made quick to show meanwhile."""
        return self._despite_escape(lambda: self._interact(widget, rehearse))

    def watch(self, scene: Scene, seconds: float, gap: float, then: Scene = BLANK) -> tuple[float, float]:
        """Show a scene for a time, ready the next meanwhile, and return the onset and the offset."""

        def expose() -> tuple[float, float]:
            due = self._due
            onset = self._reveal(scene)
            if seconds >= _TIME_TO_PRELOAD:
                self.display.preload(then)
            offset = self._flip_at(BLANK, onset + seconds)
            # Counting from when the onset was due keeps small delays from adding up.
            # After a long one, catching up would swallow the gap.
            start = due if due is not None and abs(onset - due) <= max(self.frame, gap / 2) else onset
            self._due = start + seconds + gap
            return onset, offset

        return self._despite_escape(expose)

    def clear(self, gap: float, leaving: Scene = BLANK) -> float:
        """Clear the screen for at least `gap` seconds, and return when."""
        offset = self._flip_at(leaving, None)
        self._due = offset + gap
        return offset

    def awaits(self, widget: Widget[object], seconds: float) -> bool:
        """Say whether a widget gets an answer within a time."""
        try:
            self._despite_escape(lambda: self._interact(widget, patience=seconds))
        except TimeoutError:
            return False
        return True

    def _despite_escape(self, step: Callable[[], _Result]) -> _Result:
        while True:
            try:
                return step()
            except _EscapeError:
                self.pauses += 1
                self._due = None
            if self._interact(self._stop_question(), escapable=False).value == "stop":
                raise StoppedError("stopped with Escape")

    def _interact(
        self,
        widget: Widget[_Result],
        rehearse: Iterable[Scene] = (),
        escapable: bool = True,
        patience: float = inf,
    ) -> Reply[_Result]:
        shown = widget.scene()
        onset = self._reveal(shown, escapable)
        for scene in rehearse:
            self.display.rehearse(scene)
        while self.display.now() - onset < patience:
            touched = uncovered = False
            for event in self._events(escapable):
                if isinstance(event, Notice):
                    uncovered = True
                elif not self._is_second_click(event) and (value := widget.handle(event)) is not None:
                    self._answered_by = event
                    return Reply(value, onset, event.time)
                touched = True
            if touched and (uncovered or widget.scene() != shown):
                shown = widget.scene()
                self._flip_at(shown, None)
            else:
                self.display.sleep(_POLL)
        raise TimeoutError

    def _is_second_click(self, event: Event) -> bool:
        """A double click must not also answer the page or the trial after it."""
        first = self._answered_by
        if not (isinstance(first, Pointer) and isinstance(event, Pointer)):
            return False
        slip = dist((event.x, event.y), (first.x, first.y))
        return event.time - first.time < _DOUBLE_CLICK and slip < _CLICK_SLIP

    def _reveal(self, scene: Scene, escapable: bool = True) -> float:
        due, self._due = self._due, None
        onset = self._flip_at(scene, due)
        # Whatever was pressed before the onset answers nothing.
        self._events(escapable)
        return onset

    def _flip_at(self, scene: Scene, due: float | None) -> float:
        self.display.draw(scene)
        # A flip waits for the next refresh, so asking half a frame early lands on the nearest one.
        while due is not None and (left := due - self.frame / 2 - self.display.now()) > 0:
            self._events(escapable=True)
            self.display.sleep(min(_IDLE_POLL, max(left - _AWAKE, 0)))
        return self.display.flip()

    def _events(self, escapable: bool) -> list[Event]:
        events = list(self.display.events())
        for event in events:
            if isinstance(event, Notice) and event.kind == "close":
                raise StoppedError("the window was closed")
            if escapable and isinstance(event, Key) and event.name == "escape":
                raise _EscapeError
        return events
