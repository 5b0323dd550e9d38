"""macOS and Windows: their events, replayed through pyglet's own handlers and then cityw's.

Key codes are those of Apple's Events.h and Microsoft's WinUser.h, as pyglet lists them.
"""

import ast
import ctypes
import errno
import runpy
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from cityw.experiment.files import durable
from cityw.experiment.screen.events import EventQueue, Notice

pyglet = pytest.importorskip("pyglet")
pyglet.options["shadow_window"] = False
systems = pytest.importorskip("cityw.experiment.screen.systems", exc_type=ImportError)
PYGLET = Path(pyglet.__file__).parent
SHIFT, LEFT_SHIFT, COMMAND = 1 << 17, 1 << 1, 1 << 20


class Handle(SimpleNamespace):
    """A window with no screen."""

    def dispatch_event(self, name, *arguments):
        getattr(self, name, lambda *_: None)(*arguments)


class Mac:
    """pyglet's Cocoa classes over a stand-in for Objective-C, called in the order of its event loop."""

    def __init__(self, monkeypatch):
        cocoa = MagicMock(
            NSAlphaShiftKeyMask=1 << 16,
            NSShiftKeyMask=SHIFT,
            NSControlKeyMask=1 << 18,
            NSAlternateKeyMask=1 << 19,
            NSCommandKeyMask=COMMAND,
            NSFunctionKeyMask=1 << 23,
            cfstring_to_string=str,
            get_selector=str,
        )
        cocoa.ObjCSubclass.return_value.method = lambda _: lambda function: function
        monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", MagicMock(cocoapy=cocoa))
        monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", cocoa)
        monkeypatch.setitem(sys.modules, "pyglet.window.cocoa.systemcursor", MagicMock())

        def load(name):
            spec = spec_from_file_location(f"pyglet.{name}", PYGLET / f"{name.replace('.', '/')}.py")
            monkeypatch.setitem(sys.modules, spec.name, module := module_from_spec(spec))
            spec.loader.exec_module(module)
            return module

        self.codes = load("libs.darwin.quartzkey")
        self.view = load("window.cocoa.pyglet_view").PygletView_Implementation()
        self.text_view = load("window.cocoa.pyglet_textview").PygletTextView_Implementation()
        self.delegate = load("window.cocoa.pyglet_delegate").PygletDelegate_Implementation()
        self.text_view.setString_, self.text_view.empty_string = MagicMock(), ""
        handle = Handle(_is_keyboard_exclusive=False)
        self.view._window = self.text_view._window = self.delegate._window = handle
        self.queue, self.flags = EventQueue(), 0
        systems.MacOS(handle, self.queue, lambda: 0)

    def _event(self, place, text):
        return SimpleNamespace(
            keyCode=lambda: getattr(self.codes, f"QZ_{place}"),
            charactersIgnoringModifiers=lambda: text,
            modifierFlags=lambda: self.flags,
        )

    def down(self, place, text):
        if not self.flags & COMMAND:
            self.text_view.insertText_(text)
        self.view.pygletKeyDown_(self._event(place, text))

    def up(self, place, text):
        self.view.pygletKeyUp_(self._event(place, text))

    def tap(self, place, text):
        self.down(place, text)
        self.up(place, text)

    def shift(self, held):
        self.flags = SHIFT | LEFT_SHIFT if held else 0
        self.view.pygletFlagsChanged_(self._event("LSHIFT", ""))

    def digits(self):
        return "".join(event.digit for event in self.queue.take())


@pytest.fixture
def mac(monkeypatch):
    if sys.platform == "win32":
        pytest.skip("PsychoPy installs another pyglet on Windows than on macOS")
    return Mac(monkeypatch)


def test_azertys_top_row_gives_digits_on_a_mac(mac):
    for place, text in zip("1234567890", "&é\"'(§è!çà", strict=True):
        mac.tap(place, text)
    assert mac.digits() == "1234567890"


def test_russian_letters_are_named_by_their_place_on_a_mac(mac):
    places, letters = "qwertyuiopasdfghjklzxcvbnm", "йцукенгшщзфывапролдячсмить"
    for place, text in zip(places, letters, strict=True):
        mac.tap(place, text)
    assert [(event.name, event.text) for event in mac.queue.take()] == list(zip(places, letters, strict=True))


def test_a_latin_letter_keeps_its_name_and_other_marks_have_none_on_a_mac(mac):
    mac.tap("q", "a")
    mac.tap("QUOTE", "ù")
    mac.shift(True)
    mac.tap("5", "%")
    keys = [(event.name, event.digit) for event in mac.queue.take()]
    assert keys == [("a", ""), ("", ""), ("", "")]


def test_no_key_sticks_on_a_mac_if_shift_comes_up_first(mac):
    for _ in range(2):
        for digit, unshifted in (("7", "è"), ("5", "(")):
            mac.shift(True)
            mac.down(digit, digit)
            mac.shift(False)
            mac.up(digit, unshifted)
        assert mac.digits() == "75"


def test_a_held_key_counts_once_on_a_mac(mac):
    mac.down("KP4", "4")
    for _ in range(3):
        mac.text_view.insertText_("4")
    mac.up("KP4", "4")
    assert mac.digits() == "4"


def test_shift_is_not_taken_for_the_key_whose_code_is_0_on_a_mac(mac):
    mac.shift(True)
    mac.tap("a", "A")
    assert [event.name for event in mac.queue.take()] == ["a"]


def test_cmd_q_is_the_close_button(mac):
    assert not mac.delegate.validateMenuItem_(SimpleNamespace(action=lambda: "terminate:"))
    mac.flags = COMMAND
    mac.tap("q", "q")
    assert list(mac.queue.take()) == [Notice(0, "close")]


@pytest.fixture
def mac_drive(monkeypatch):
    fcntl = MagicMock(F_FULLFSYNC=51)
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(durable, "sys", SimpleNamespace(platform="darwin"))
    return fcntl.fcntl


def test_a_mac_flushes_each_row_to_the_drive(mac_drive, tmp_path):
    path, flushed = tmp_path / "rows.csv", []
    path.write_bytes(b"1\n")
    mac_drive.side_effect = lambda _, request: flushed.append((request, path.read_bytes()))
    durable.extend(path, b"1\n2\n")
    assert flushed == [(51, b"1\n2\n")]


def test_a_mac_saves_to_a_network_drive_but_reports_a_failing_one(mac_drive, tmp_path):
    path = tmp_path / "rows.csv"
    mac_drive.side_effect = OSError(errno.ENOTSUP, "not supported")
    durable.extend(path, b"1\n")
    mac_drive.side_effect = OSError(errno.EIO, "failing")
    with pytest.raises(OSError, match="failing"):
        durable.extend(path, b"1\n2\n")
    assert path.read_bytes() == b"1\n"


@pytest.fixture
def tap_on_windows(monkeypatch):
    """Return a function that sends a key to pyglet's handler, which is cut out of a module that needs Windows."""
    monkeypatch.setattr(sys, "getwindowsversion", lambda: (10, 0, 19045), raising=False)
    names = runpy.run_path(PYGLET / "libs/win32/constants.py")
    monkeypatch.setitem(sys.modules, "pyglet.libs.win32.constants", SimpleNamespace(**names))
    names |= runpy.run_path(PYGLET / "libs/win32/winkey.py", run_name="pyglet.libs.win32.winkey")
    names |= {"_motion_map": {}, "_user32": MagicMock()}
    module = ast.parse((PYGLET / "window/win32/__init__.py").read_text(encoding="utf-8"))
    (function,) = (node for node in ast.walk(module) if getattr(node, "name", "") == "_event_key")
    function.decorator_list = []
    exec(ast.unparse(function), names)

    handle, queue = Handle(_get_modifiers=lambda _: 0, _exclusive_keyboard=False), EventQueue()
    down, up = names["WM_KEYDOWN"], names["WM_KEYUP"]
    handle._event_handlers = dict.fromkeys((down, up), names["_event_key"].__get__(handle))
    systems.Windows(handle, queue, lambda: 0)

    def tap(name, extended):
        flags = extended << 24
        handle._event_handlers[down](down, names[f"VK_{name}"], flags)
        handle._event_handlers[up](up, names[f"VK_{name}"], flags | 3 << 30)
        (event,) = queue.take()
        return event.name

    return tap


def test_the_keypad_gives_digits_on_windows_with_num_lock_off(tap_on_windows):
    keypad = ["INSERT", "END", "DOWN", "NEXT", "LEFT", "CLEAR", "RIGHT", "HOME", "UP", "PRIOR"]
    assert [tap_on_windows(name, extended=False) for name in keypad * 2] == [*"0123456789"] * 2
    assert [tap_on_windows(name, extended=True) for name in ("LEFT", "RIGHT")] == ["left", "right"]


def test_windows_is_asked_for_each_monitors_real_pixels(monkeypatch):
    monkeypatch.setattr(ctypes, "windll", windows := MagicMock(), raising=False)
    systems.SYSTEMS["win32"].use_real_pixels()
    windows.shcore.SetProcessDpiAwareness.assert_called_once_with(2)
