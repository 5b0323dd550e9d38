"""Driving `cityw` in a real window, on an X server of its own, with real key presses and clicks."""

import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageGrab

from cityw.experiment.screen.rating import SCALE_WIDTH, SCALE_Y

WATCHED = ("description", "animal", "feedback")
PATIENCE = 90
_DELETE_WINDOW = """
import ctypes, sys
from pyglet.libs.x11 import xlib
display, event = xlib.XOpenDisplay(None), xlib.XEvent()
message = event.xclient
message.type, message.window, message.format = xlib.ClientMessage, int(sys.argv[1]), 32
message.message_type = xlib.XInternAtom(display, b"WM_PROTOCOLS", False)
message.data.l[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", False)
xlib.XSendEvent(display, message.window, False, 0, ctypes.byref(event))
xlib.XSync(display, False)
"""


def missing_tools():
    missing = [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]
    return missing if find_spec("psychopy") else [*missing, "PsychoPy"]


@contextmanager
def x_server(width=1024, height=640):
    """Yield the name of a new display. The server picks a free number itself."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{width}x{height}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Run:
    """One `cityw` process. Iterating yields the name of each screen as it appears."""

    program = (sys.executable, Path(__file__).with_name("traced_cityw.py"))

    def __init__(self, display, folder, *arguments):
        self.environment = os.environ | {"DISPLAY": display, "HOME": str(folder), "LP_NUM_THREADS": "1"}
        # Without stored bytecode, every start would spend seconds compiling PsychoPy.
        if self.environment.pop("PYTHONDONTWRITEBYTECODE", None):
            self.environment["PYTHONPYCACHEPREFIX"] = str(Path(tempfile.gettempdir(), "cityw-test-bytecode"))
        self.process = subprocess.Popen(
            [*self.program, *map(str, arguments)],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = ""
        self.seen = []
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def _next_line(self):
        try:
            return self._lines.get(timeout=PATIENCE)
        except queue.Empty:
            raise AssertionError(f"stuck after {len(self.seen)} screens, at {self.seen[-3:]}") from None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()

    def __iter__(self):
        return self

    def __next__(self):
        while (line := self._next_line()) is not None:
            if line.startswith("{"):
                self._screen = json.loads(line)
                self.seen.append(self._screen["screen"])
                return self.seen[-1]
            self.output += line
        self._lines.put(None)
        raise StopIteration

    def set_layout(self, layout):
        subprocess.run(["setxkbmap", layout], env=self.environment, check=True)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, check=True, capture_output=True, text=True
        ).stdout

    def press(self, *keys):
        self.xdotool("key", "--delay", 4, *keys)

    def pixel(self, x, y):
        """Return the pixel of a point of the canvas, in a full-screen window."""
        width, height = self._screen["size"]
        scale = min(height, width / 1.6)
        return round(width / 2 + x * scale), round(height / 2 - y * scale)

    def target(self, name):
        return self.pixel(*self._screen["targets"][name])

    def click(self, name):
        """Press and release in the same instant, as a trackpad's tap does."""
        self.xdotool("mousemove", *self.target(name), "mousedown", 1, "mouseup", 1)

    def click_scale(self, value):
        self.xdotool(
            "mousemove", *self.pixel(SCALE_WIDTH * (value / 100 - 0.5), SCALE_Y), "mousedown", 1, "mouseup", 1
        )

    def drag(self, name, onto):
        self.xdotool(
            "mousemove", *self.target(name), "mousedown", 1, "mousemove", *self.target(onto), "mouseup", 1
        )

    def answer(self, screen):
        """Get past a screen with the default keys."""
        if screen not in WATCHED:
            self.press(*default_keys(screen))

    def go_to(self, wanted):
        for screen in self:
            if screen == wanted:
                return
            self.answer(screen)
        raise AssertionError(f"no {wanted} screen after {self.seen[-5:]}: {self.output}")

    def finish(self):
        """Answer every remaining screen, and return the exit status."""
        for screen in self:
            self.answer(screen)
        return self.process.wait(PATIENCE)

    def press_close_button(self):
        """Send what a window manager sends. pyglet's own X11 bindings do it, in a process of their own."""
        window = self.xdotool("search", "--name", "^cityw$").split()[0]
        subprocess.run([sys.executable, "-c", _DELETE_WINDOW, window], env=self.environment, check=True)

    def screenshot(self, path):
        ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).save(path)


def default_keys(screen):
    """Return keys, by their X11 names, that answer a screen under the default settings."""
    if screen.endswith(" question"):
        return ["Tab"]
    if screen.endswith("rating"):
        return ["5", "0", "Return"]
    if screen.endswith("choice") or screen == "classification":
        return ["f"]
    others = {
        "consent": "y",
        "city_w.check": "2",
        "animals.check": "3",
        "sort.check": "1",
        "six_types.check": "2",
        "classify.check": "2",
    }
    return [*"fjfjfjfjfj", "Return"] if screen == "sort" else [others.get(screen, "space")]
