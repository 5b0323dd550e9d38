"""What differs between Linux, macOS and Windows: how keys are reported, and how pixels are counted."""

import ctypes
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import Any

from pyglet.window import key

from .events import EventQueue, Notice

_KEYPAD_WITHOUT_NUM_LOCK = "insert end down page_down left begin right home up page_up"
_NAMES = {key.RETURN: "enter", key.NUM_ENTER: "enter", key.DELETE: "backspace"} | {
    getattr(key, f"NUM_{name.upper()}"): str(digit)
    for digit, name in enumerate(_KEYPAD_WITHOUT_NUM_LOCK.split())
}


def _places(*rows: Iterable[int]) -> dict[int, str]:
    """Name the codes of four rows of keys as an American keyboard does."""
    names = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
    return {code: name for row in zip(rows, names, strict=True) for code, name in zip(*row, strict=True)}


_X11_PLACES = _places(range(10, 20), range(24, 34), range(38, 47), range(52, 59))
_COCOA_PLACES = _places(
    (18, 19, 20, 21, 23, 22, 26, 28, 25, 29),
    (12, 13, 14, 15, 17, 16, 32, 34, 31, 35),
    (0, 1, 2, 3, 5, 4, 38, 40, 37),
    (6, 7, 8, 9, 11, 45, 46),
)
_COCOA_MODIFIERS = {
    key.LSHIFT, key.RSHIFT, key.LCTRL, key.RCTRL, key.LOPTION, key.ROPTION,
    key.LCOMMAND, key.RCOMMAND, key.CAPSLOCK, key.FUNCTION,
}  # fmt: skip
# pyglet's symbols have this many bits, and it keeps the code of an unknown key above them.
_SYMBOL_BITS = 32

_WM_KEYDOWN, _WM_KEYUP = 0x100, 0x101
_NOT_ON_KEYPAD = 1 << 24
_VK_NUMPAD0 = 0x60
_VK_KEYPAD_WITHOUT_NUM_LOCK = (0x2D, 0x23, 0x28, 0x22, 0x25, 0x0C, 0x27, 0x24, 0x26, 0x21)
_PER_MONITOR_DPI_AWARE = 2


class System:
    """Takes the key events of a pyglet window, and puts them in a queue under one set of names."""

    def __init__(self, handle: Any, queue: EventQueue, now: Callable[[], float]) -> None:
        self._handle, self._queue, self._now = handle, queue, now
        handle.on_key_press = self._press
        handle.on_key_release = self._release
        handle.on_text = lambda text: queue.text(now(), text)
        handle.on_deactivate = queue.forget_held_keys
        self._set_up()

    @staticmethod
    def use_real_pixels() -> None:
        """Ask for the screen's own pixels. This must come before the screen is measured."""

    def _set_up(self) -> None:
        """Make the system report keys as the handlers need them."""

    def _code(self, symbol: int) -> int:
        """Return a number for the physical key, which neither Shift nor Num Lock changes."""
        return symbol

    def _name(self, symbol: int) -> str:
        return _NAMES.get(symbol) or str(key.symbol_string(symbol)).lower().removeprefix("num_").lstrip("_")

    def _press(self, symbol: int, modifiers: int) -> None:
        name = self._name(symbol)
        if name == "q" and modifiers & key.MOD_COMMAND:
            self._queue.add(Notice(self._now(), "close"))
            return
        shortcut = modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND)
        # Shift and 5 is a percent sign, unless its text says otherwise.
        if shortcut or (name.isdecimal() and (len(name) > 1 or modifiers & key.MOD_SHIFT)):
            name = ""
        self._queue.press(self._now(), self._code(symbol), name)

    def _release(self, symbol: int, _modifiers: int) -> None:
        self._queue.release(self._code(symbol))


class Linux(System):
    """X11 names a key by what it types. Where that is no Latin letter or digit, its place names it."""

    def _set_up(self) -> None:
        from pyglet.window.xlib import XkbSetDetectableAutoRepeat

        # Otherwise a held key arrives as many releases and presses. pyglet asks for this only on its
        # first connection to the display, and PsychoPy opens a second.
        XkbSetDetectableAutoRepeat(self._handle._x_display, 1, None)

    def _code(self, symbol: int) -> int:
        from pyglet.libs.x11 import xlib

        return int(symbol >> _SYMBOL_BITS or xlib.XKeysymToKeycode(self._handle._x_display, symbol))

    def _name(self, symbol: int) -> str:
        name = super()._name(symbol)
        return name if len(name) == 1 else _X11_PLACES.get(self._code(symbol), name)

    def _release(self, symbol: int, modifiers: int) -> None:
        super()._release(symbol, modifiers)
        # If Shift came up first, pyglet would think the key still down, and drop its next press.
        code = self._code(symbol)
        self._handle.pressed_keys -= {down for down in self._handle.pressed_keys if self._code(down) == code}


class MacOS(System):
    """Cocoa names keys as X11 does, but pyglet drops their codes, and has no symbol for é or а."""

    def _set_up(self) -> None:
        view: Any = import_module("pyglet.window.cocoa.pyglet_view")
        symbol_of = view.getSymbol
        view.getSymbol = lambda event: event.keyCode() << _SYMBOL_BITS | (symbol_of(event) or 0)
        # This greys out Quit, which would end the process at once. Cmd-Q then arrives as any other key.
        self._handle._is_keyboard_exclusive = True

    def _press(self, symbol: int, modifiers: int) -> None:
        # Shift and its like come without a code, and would be joined to the text of the next key.
        if symbol not in _COCOA_MODIFIERS:
            super()._press(symbol, modifiers)

    def _code(self, symbol: int) -> int:
        return symbol >> _SYMBOL_BITS

    def _name(self, symbol: int) -> str:
        plain_symbol = symbol % (1 << _SYMBOL_BITS)
        name = super()._name(plain_symbol) if plain_symbol else ""
        return name if len(name) == 1 else _COCOA_PLACES.get(self._code(symbol), name)


class Windows(System):
    """Windows names a key alike in every layout, but with Num Lock off its keypad passes for arrows."""

    @staticmethod
    def use_real_pixels() -> None:
        """At 150% scaling, Windows would otherwise call 1920 x 1080 1280 x 720, and stretch the picture."""
        ctypes.windll.shcore.SetProcessDpiAwareness(_PER_MONITOR_DPI_AWARE)  # type: ignore[attr-defined]

    def _set_up(self) -> None:
        handlers = self._handle._event_handlers
        for message in (_WM_KEYDOWN, _WM_KEYUP):
            handlers[message] = partial(self._keypad_as_digits, handlers[message])

    @staticmethod
    def _keypad_as_digits(handler: Callable[..., object], message: int, code: int, flags: int) -> object:
        if code in _VK_KEYPAD_WITHOUT_NUM_LOCK and not flags & _NOT_ON_KEYPAD:
            code = _VK_NUMPAD0 + _VK_KEYPAD_WITHOUT_NUM_LOCK.index(code)
        return handler(message, code, flags)


SYSTEMS: dict[str, type[System]] = {"linux": Linux, "darwin": MacOS, "win32": Windows}
