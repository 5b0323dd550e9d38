"""The PsychoPy window: the only module that needs a display."""

import sys
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, Literal

import pyglet
from PIL import Image
from psychopy import visual
from pyglet.window import key, mouse

from ...stimuli.errors import CitywError
from .events import Event, EventQueue, Notice, Pointer
from .painter import Painter
from .shapes import CANVAS_WIDTH, PAPER, Box, Drawing, Photo, Scene, Shape

_X11 = sys.platform == "linux"
_WINDOWED_HEIGHT = 800
# Stimuli are made once and set again, as making them anew leaks memory. No scene needs more than this.
_POOL_SIZES = {"large": 2, "small": 22}
_LARGE_AREA = 0.1

_KEYPAD_WITHOUT_NUM_LOCK = "insert end down page_down left begin right home up page_up"
_NAMES = {key.RETURN: "enter", key.NUM_ENTER: "enter", key.DELETE: "backspace"} | {
    getattr(key, f"NUM_{name.upper()}"): str(digit)
    for digit, name in enumerate(_KEYPAD_WITHOUT_NUM_LOCK.split())
}
# X11 names a key by what it types. Where that is no Latin letter or digit, its place names it.
_X11_PLACES = {
    first + n: name
    for first, row in ((10, "1234567890"), (24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for n, name in enumerate(row)
}


class Window:
    """Draws scenes pixel for pixel, and takes input from the window's own handlers, which miss no tap."""

    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)

    def __init__(self, painter: Painter, number: int, full_screen: bool) -> None:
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
        if _X11:
            from pyglet.window.xlib import XkbSetDetectableAutoRepeat

            # Otherwise a held key arrives as many releases and presses. pyglet asks for this only on its
            # first connection to the display, and PsychoPy opens a second.
            XkbSetDetectableAutoRepeat(self._window.backend.xDisplay, 1, None)

        def pointer(action: Literal["down", "drag", "up"], x: int, y: int, buttons: int) -> None:
            width, height = self._handle.get_size()
            points = self.scale * height / self.size[1]
            if buttons & mouse.LEFT:
                queue.add(Pointer(now(), action, (x - width / 2) / points, (y - height / 2) / points))

        handlers = {
            "on_key_press": lambda symbol, held: queue.press(
                now(), self._code(symbol), self._key_name(symbol, held)
            ),
            "on_key_release": self._release,
            "on_text": lambda text: queue.text(now(), text),
            "on_mouse_press": lambda x, y, button, _: pointer("down", x, y, button),
            "on_mouse_drag": lambda x, y, _x, _y, buttons, _: pointer("drag", x, y, buttons),
            "on_mouse_release": lambda x, y, button, _: pointer("up", x, y, button),
            "on_deactivate": queue.forget_held_keys,
            "on_expose": lambda: queue.add(Notice(now(), "uncovered")),
            "on_close": lambda: queue.add(Notice(now(), "close")),
        }
        # These take the place of PsychoPy's handlers, whose buffers nothing here would empty.
        for name, handler in handlers.items():
            setattr(self._handle, name, handler)

    def _code(self, symbol: int) -> int:
        """Return a number for the physical key. On X11 its symbol changes with Shift and Num Lock."""
        if not _X11:
            return symbol
        from pyglet.libs.x11 import xlib

        return int(symbol >> 32 or xlib.XKeysymToKeycode(self._window.backend.xDisplay, symbol))

    def _release(self, symbol: int, _modifiers: int) -> None:
        self._queue.release(code := self._code(symbol))
        if _X11:
            # If Shift came up first, pyglet would think the key still down, and drop its next press.
            self._handle.pressed_keys -= {
                down for down in self._handle.pressed_keys if self._code(down) == code
            }

    def _key_name(self, symbol: int, modifiers: int) -> str:
        name: str = _NAMES.get(symbol) or key.symbol_string(symbol).lower().removeprefix("num_").lstrip("_")
        if _X11 and len(name) > 1:
            name = _X11_PLACES.get(self._code(symbol), name)
        shortcut = modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND)
        # Shift and 5 is a percent sign, unless its text says otherwise.
        return "" if shortcut or (name.isdecimal() and (len(name) > 1 or modifiers & key.MOD_SHIFT)) else name
