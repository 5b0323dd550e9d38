"""The PsychoPy window: the only module that needs a display."""

import sys
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, Literal

import pyglet
from PIL import Image
from psychopy import visual
from pyglet.window import mouse

from ...stimuli.errors import CitywError
from .events import Event, EventQueue, Notice, Pointer
from .painter import Painter
from .shapes import CANVAS_WIDTH, PAPER, Box, Drawing, Photo, Scene, Shape
from .systems import SYSTEMS

_WINDOWED_HEIGHT = 800
# Stimuli are made once and set again, as making them anew leaks memory. No scene needs more than this.
_POOL_SIZES = {"large": 2, "small": 22}
_LARGE_AREA = 0.1


class Window:
    """Draws scenes pixel for pixel, and takes input from the window's own handlers, which miss no tap."""

    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)

    def __init__(self, painter: Painter, number: int, full_screen: bool) -> None:
        system = SYSTEMS[sys.platform]
        system.use_real_pixels()
        screens = pyglet.canvas.get_display().get_screens()
        if number > len(screens):
            raise CitywError(f"screen.number is {number}, but this computer has {len(screens)}")
        screen = screens[number - 1]
        height = int(min(_WINDOWED_HEIGHT, 0.9 * screen.height, 0.95 * screen.width / CANVAS_WIDTH))
        self._window = visual.Window(
            size=(screen.width, screen.height) if full_screen else (round(height * CANVAS_WIDTH), height),
            fullscr=full_screen,
            screen=number - 1,
            color=PAPER,
            colorSpace="hex",
            units="height",
            allowGUI=not full_screen,
            checkTiming=False,
            autoLog=False,
            title="cityw",
        )
        # In physical pixels, also on Retina screens.
        self.size = (int(self._window.size[0]), int(self._window.size[1]))
        self.scale = int(min(self.size[1], self.size[0] / CANVAS_WIDTH))
        self._painter = painter
        self._pools: dict[str, OrderedDict[Shape, Any]] = {name: OrderedDict() for name in _POOL_SIZES}
        self._queue = EventQueue()
        self._handle = self._window.winHandle
        system(self._handle, self._queue, self.now)
        self._listen()
        self._handle.activate()

    def rehearse(self, scene: Scene) -> None:
        """Paint a scene's animals and pictures and throw them away: they are slow only the first time."""
        for part in scene.parts:
            if isinstance(part.shape, Drawing | Photo):
                self._painter.paint(part.shape, self.scale)

    def preload(self, scene: Scene) -> None:
        """Make a scene's pictures ready without drawing them."""
        for part in scene.parts:
            self._stimulus(part.shape)

    def draw(self, scene: Scene) -> None:
        """Draw a scene out of sight, for the next flip."""
        self._window.clearBuffer()
        for shape, x, y, _ in scene.parts:
            if stimulus := self._stimulus(shape):
                stimulus.pos = [
                    self._on_pixels(*axis) for axis in zip((x, y), stimulus.size, self.size, strict=True)
                ]
                stimulus.draw()
        if scene.parts:
            self._window.mouseVisible = any(part.target for part in scene.parts)
        pyglet.gl.glFinish()

    def flip(self) -> float:
        """Show what was drawn, and return when it appeared."""
        times: list[float] = []
        self._window.callOnFlip(lambda: times.append(self.now()))
        self._window.flip(clearBuffer=False)
        return times[0]

    def events(self) -> Iterator[Event]:
        """Return what happened since the last call."""
        self._handle.dispatch_events()
        return self._queue.take()

    def close(self) -> None:
        """Close the window."""
        self._window.close()

    def _stimulus(self, shape: Shape) -> Any:
        if isinstance(shape, Box) and not (shape.fill or shape.outline):
            return None
        large = shape.width * shape.height > _LARGE_AREA and (
            isinstance(shape, Drawing | Photo | Box) or shape.page
        )
        kind = "large" if large else "small"
        pool = self._pools[kind]
        if shape not in pool:
            picture: Image.Image = self._painter.paint(shape, self.scale)
            if len(pool) < _POOL_SIZES[kind]:
                pool[shape] = visual.ImageStim(self._window, picture, interpolate=False, autoLog=False)
            else:
                pool[shape] = pool.popitem(last=False)[1]
                pool[shape].image = picture
            pool[shape].size = [pixels / self.size[1] for pixels in picture.size]
        pool.move_to_end(shape)
        return pool[shape]

    def _on_pixels(self, centre: float, length: float, window_pixels: int) -> float:
        """Return the nearest position that puts a picture's edge on a pixel's edge, to keep it sharp."""
        inset = (window_pixels - round(length * self.size[1])) / 2
        return (round(centre * self.scale + inset) - inset) / self.size[1]

    def _listen(self) -> None:
        queue, now = self._queue, self.now

        def pointer(action: Literal["down", "drag", "up"], x: int, y: int, buttons: int) -> None:
            width, height = self._handle.get_size()
            points = self.scale * height / self.size[1]
            if buttons & mouse.LEFT:
                queue.add(Pointer(now(), action, (x - width / 2) / points, (y - height / 2) / points))

        handlers = {
            "on_mouse_press": lambda x, y, button, _: pointer("down", x, y, button),
            "on_mouse_drag": lambda x, y, _x, _y, buttons, _: pointer("drag", x, y, buttons),
            "on_mouse_release": lambda x, y, button, _: pointer("up", x, y, button),
            "on_expose": lambda: queue.add(Notice(now(), "uncovered")),
            "on_close": lambda: queue.add(Notice(now(), "close")),
        }
        # These take the place of PsychoPy's handlers, whose buffers nothing here would empty.
        for name, handler in handlers.items():
            setattr(self._handle, name, handler)
