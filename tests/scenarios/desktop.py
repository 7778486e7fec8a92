"""A private X server and session bus, and a real Margay window on them: driven by xdotool, and read
through its accessibility tree and its pixels."""

import contextlib
import functools
import io
import itertools
import os
import signal
import subprocess
import time

from gi.repository import Gio, GLib
from PIL import Image

from margay import BUILD

PATIENCE = float(os.environ.get("MARGAY_PATIENCE", 40))
ATSPI = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
IN_WINDOW = 1
# Later versions of GTK name these roles as AT-SPI does.
ROLES = {"push button": "button", "check box": "checkbox", "page tab": "tab", "text": "text box"}
# GTK 4.18 warns about its own popovers and dialogs, and tells a screen reader of places that are
# two window borders too far up and left.
HAS_LATER_GTK = subprocess.run(["pkg-config", "--atleast-version=4.18", "gtk4"]).returncode == 0
SHIFT = 10 if HAS_LATER_GTK else 0


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return result


@contextlib.contextmanager
def service(*command):
    """Runs a server, and yields the first line that it prints."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            os.killpg(server.pid, signal.SIGTERM)


@contextlib.contextmanager
def desktop(home, size="1600x900"):
    home.chmod(0o700)
    connect.cache_clear()
    for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_A11Y", "XDG_CURRENT_DESKTOP"):
        os.environ.pop(name, None)
    os.environ.update(
        GSK_RENDERER="cairo",
        GSETTINGS_BACKEND="memory",
        GDK_BACKEND="x11",
        GIO_USE_VFS="local",
        ADW_DISABLE_PORTAL="1",
    )
    for name in ("RUNTIME_DIR", "DATA_HOME", "CONFIG_HOME", "CACHE_HOME"):
        os.environ[f"XDG_{name}"] = str(home)
    (home / "gtk-4.0").mkdir()
    (home / "gtk-4.0" / "settings.ini").write_text(
        "[Settings]\ngtk-font-name=Cantarell 11\ngtk-enable-animations=0\ngtk-cursor-blink=0\n"
    )
    with service(
        "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{size}x24"
    ) as display:
        os.environ["DISPLAY"] = f":{display}"
        with service("dbus-daemon", "--session", "--print-address") as address:
            os.environ["DBUS_SESSION_BUS_ADDRESS"] = address
            yield


def labelled(shown, name):
    """Later versions of GTK name a field after the label beside it, whatever its own name."""
    return shown if HAS_LATER_GTK else name


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout


def enter(text):
    xdotool("type", "--", text)
    xdotool("key", "Return")


@functools.cache
def connect():
    flags = (
        Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
        | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    )
    session = Gio.DBusConnection.new_for_address_sync(os.environ["DBUS_SESSION_BUS_ADDRESS"], flags)
    address = session.call_sync(
        "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1
    )[0]
    return Gio.DBusConnection.new_for_address_sync(address, flags)


class Accessible:
    """A widget as a screen reader sees it. This speaks AT-SPI directly, because pyatspi's cache
    crashes when a dialog closes."""

    def __init__(self, bus, owner, path):
        self.bus, self.owner, self.path = bus, owner, path
        self.name = ""

    def call(self, interface, method, types="", *arguments):
        return self.bus.call_sync(
            self.owner,
            self.path,
            interface,
            method,
            GLib.Variant(f"({types})", arguments),
            None,
            0,
            -1,
        )[0]

    def get(self, interface, name):
        return self.call("org.freedesktop.DBus.Properties", "Get", "ss", ATSPI + interface, name)

    def walk(self, skips_hidden=False, depth=0):
        with contextlib.suppress(GLib.Error):  # it may have gone meanwhile
            self.name = self.get("Accessible", "Name")
            yield self
            children = self.call(ATSPI + "Accessible", "GetChildren")
            if children and skips_hidden and depth > 2 and self.is_laid_out() is False:
                return
            for owner, path in children:
                yield from Accessible(self.bus, owner, path).walk(skips_hidden, depth + 1)

    @property
    def role(self):
        with contextlib.suppress(GLib.Error):
            name = self.call(ATSPI + "Accessible", "GetRoleName")
            return ROLES.get(name, name)

    def get_extents(self):
        return self.call(ATSPI + "Component", "GetExtents", "u", IN_WINDOW)

    def is_laid_out(self):
        with contextlib.suppress(GLib.Error):
            # Later versions of GTK give any number for a page that was never shown.
            return 0 < self.get_extents()[2] < 100_000

    def get_value(self):
        return self.get("Value", "CurrentValue")

    def get_text(self):
        return self.call(ATSPI + "Text", "GetText", "ii", 0, self.get("Text", "CharacterCount"))


class Window:
    def __init__(self, *arguments, env=None, program=BUILD / "margay"):
        xdotool("mousemove", 1590, 890)
        # GTK keeps memory until the process ends, which LeakSanitizer would report.
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            env={
                **os.environ,
                "G_DEBUG": "fatal-criticals" if HAS_LATER_GTK else "fatal-warnings",
                "ASAN_OPTIONS": "detect_leaks=0",
                **(env or {}),
            },
        )
        self.id = wait_for(
            lambda: self.alive()
            and xdotool("search", "--onlyvisible", "--pid", self.process.pid).split(),
            "the window",
        )[-1]
        xdotool("windowfocus", "--sync", self.id)

    def alive(self):
        assert self.process.poll() is None, "Margay ended"
        return True

    def close(self):
        """Quits as a user would; a warning or a crash on the way out fails the test."""
        try:
            self.activate("quit", path="")
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()

    def activate(self, action, value=None, path="/window/1"):
        text = value.print_(True) if isinstance(value, GLib.Variant) else repr(value)
        self.call_actions(path, "Activate", action, "[]" if value is None else f"[<{text}>]", "{}")

    def is_enabled(self, action):
        return self.call_actions("/window/1", "Describe", action).startswith(b"((true")

    def call_actions(self, path, method, *arguments):
        return subprocess.run(
            [
                "gdbus",
                "call",
                "--session",
                "-d",
                "org.margay.Margay",
                "-o",
                "/org/margay/Margay" + path,
                "-m",
                "org.gtk.Actions." + method,
                *arguments,
            ],
            capture_output=True,
        ).stdout

    def widgets(self, skips_hidden=False):
        self.alive()
        return Accessible(connect(), "org.a11y.atspi.Registry", ROOT_PATH).walk(skips_hidden)

    def find(self, words, role=None, condition=lambda node: True):
        # Most widgets are on other pages, and asking for them all is slow.
        attempts = itertools.cycle([True] * 7 + [False])

        def look():
            return next(
                (
                    node
                    for node in self.widgets(next(attempts))
                    if words in node.name and role in (None, node.role) and condition(node)
                ),
                None,
            )

        return wait_for(look, f"“{words}”")

    def box(self, words, role=None):
        """Left, top, right and bottom, on the screen."""
        x, y, width, height = self.find(words, role, Accessible.is_laid_out).get_extents()
        return x + SHIFT, y + SHIFT, x + SHIFT + width, y + SHIFT + height

    def point(self, words, role=None, across=0.5, down=0.5):
        left, top, right, bottom = self.box(words, role)
        xdotool(
            "mousemove", round(left + across * (right - left)), round(top + down * (bottom - top))
        )

    def click(self, *where, **options):
        self.point(*where, **options)
        xdotool("click", 1)

    def screenshot(self, box=None):
        raw = subprocess.check_output(
            ["import", "-silent", "-depth", "8", "-window", "root", "ppm:-"]
        )
        return Image.open(io.BytesIO(raw)).convert("RGB").crop(box)
