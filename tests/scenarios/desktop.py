"""A private X server and session bus, and a real Margay window on them: driven by xdotool, and read
through its accessibility tree and its pixels."""

import collections
import contextlib
import functools
import itertools
import os
import signal
import subprocess

from gi.repository import Gio, GLib
from PIL import ImageGrab

from margay import BUILD
from waiting import PATIENCE, wait_for, wait_for_rest

ATSPI = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
IN_WINDOW = 1
VISIBLE = 1 << 30
FOCUSED = 1 << 12
# Later versions of GTK name these roles as AT-SPI does.
ROLES = {"push button": "button", "check box": "checkbox", "page tab": "tab", "text": "text box"}
# GTK 4.18 warns about its own popovers and dialogs, and tells a screen reader of places that are
# two window borders too far up and left.
HAS_LATER_GTK = subprocess.run(["pkg-config", "--atleast-version=4.18", "gtk4"]).returncode == 0
SHIFT = 10 if HAS_LATER_GTK else 0
servers = []  # the ids of those that `service` runs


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
        servers.append(server.pid)
        try:
            yield server.stdout.readline().strip()
        finally:
            servers.remove(server.pid)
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


def read_clipboard():
    command = ["xclip", "-o", "-selection", "clipboard"]
    return subprocess.run(command, capture_output=True, text=True).stdout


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


class Census:
    """The widgets that a program has described before, as they are now. One call gives them all,
    where a walk takes three for each. GTK leaves out those that nobody has yet asked for."""

    def __init__(self, bus, owner):
        self.names, self.n_children = {}, {}
        self.pages = set()  # of stacks; they are no widgets, and have a single interface
        self.children = collections.defaultdict(list)
        items = bus.call_sync(
            owner, "/org/a11y/atspi/cache", ATSPI + "Cache", "GetItems", None, None, 0, -1
        ).get_child_value(0)
        # Field by field, since unpacking it all would take longer than the walk.
        for item in map(items.get_child_value, range(items.n_children())):
            field = item.get_child_value
            path, parent = (field(at).get_child_value(1).get_string() for at in (0, 2))
            self.names[path] = field(6).get_string()
            self.n_children[path] = field(4).get_int32()
            if field(5).n_children() == 1:
                self.pages.add(path)
            if field(9).get_child_value(0).get_uint32() & VISIBLE:
                self.children[parent].append((field(3).get_int32(), path))

    def list_children(self, path):
        """None unless all are known."""
        known = sorted(self.children[path])
        # GTK 4.8 misnumbers the one child of a page.
        is_in_order = path in self.pages or [at for at, _ in known] == [*range(len(known))]
        if is_in_order and len(known) == self.n_children.get(path):
            return [child for _, child in known]


class Accessible:
    """A widget as a screen reader sees it. This speaks AT-SPI directly, because pyatspi's cache
    crashes when a dialog closes."""

    def __init__(self, bus, owner, path, parent=None):
        self.bus, self.owner, self.path, self.parent = bus, owner, path, parent
        self.name = ""

    def call(self, interface, method, types="", *arguments):
        return self.bus.call_sync(
            self.owner,
            self.path,
            interface,
            method,
            GLib.Variant(f"({types})", arguments) if types else None,
            None,
            0,
            -1,
        )[0]

    def get(self, interface, name):
        return self.call("org.freedesktop.DBus.Properties", "Get", "ss", ATSPI + interface, name)

    def ask_for_children(self):
        return self.call(ATSPI + "Accessible", "GetChildren")

    @functools.cached_property
    def hides_children(self):
        is_top = self.parent is None or self.parent.parent is None
        return not is_top and (self.is_laid_out() is False or self.parent.hides_children)

    def walk(self, census, words, skips_hidden):
        """It and all below it that have these words in their names, in order."""
        with contextlib.suppress(GLib.Error):  # it may have gone meanwhile
            is_known = self.path in census.names
            self.name = census.names[self.path] if is_known else self.get("Accessible", "Name")
            if words in self.name and self.path not in census.pages:
                if skips_hidden and self.parent and self.parent.hides_children:
                    return
                yield self
            children = census.list_children(self.path)
            if children is None:
                if skips_hidden and is_known and self.hides_children:
                    return
                children = [path for _, path in self.ask_for_children()]
                if children and skips_hidden and self.hides_children:
                    return
            for path in children:
                child = Accessible(self.bus, self.owner, path, self)
                yield from child.walk(census, words, skips_hidden)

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

    def has_focus(self):
        with contextlib.suppress(GLib.Error):
            return bool(self.call(ATSPI + "Accessible", "GetState")[0] & FOCUSED)

    def get_value(self):
        return self.get("Value", "CurrentValue")

    def get_text(self):
        return self.call(ATSPI + "Text", "GetText", "ii", 0, self.get("Text", "CharacterCount"))


class Window:
    def __init__(self, *arguments, env=None, program=BUILD / "margay", is_plain=True):
        """A plain window opens a trace as margay-cli does, so that the two can be compared."""
        xdotool("mousemove", 1590, 890)
        # GTK keeps memory until the process ends, which LeakSanitizer would report.
        self.process = subprocess.Popen(
            [program, *["--plain"] * is_plain, *map(str, arguments)],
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

    def settle(self, *others):
        """Input comes through the X server, and questions and actions over D-Bus, where they
        can overtake it. Searches call this themselves; an action that follows input needs it."""
        self.alive()
        wait_for_rest(self.process.pid, *servers, *(other.pid for other in others))

    def close(self):
        """Quits as a user would; a warning or a crash on the way out fails the test."""
        try:
            self.activate("quit", path="")
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()
            self.process.wait()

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

    def widgets(self, skips_hidden=False, words=""):
        self.settle()
        bus = connect()
        with contextlib.suppress(GLib.Error):
            registry = Accessible(bus, "org.a11y.atspi.Registry", ROOT_PATH)
            for owner, path in registry.ask_for_children():
                with contextlib.suppress(GLib.Error):  # it may be a program that has ended
                    census = Census(bus, owner)
                    yield from Accessible(bus, owner, path).walk(census, words, skips_hidden)

    def find(self, words, role=None, condition=lambda node: True):
        # Most widgets are on other pages, and asking for them all is slow.
        attempts = itertools.cycle([True] * 7 + [False])

        def look():
            return next(
                (
                    node
                    for node in self.widgets(next(attempts), words)
                    if role in (None, node.role) and condition(node)
                ),
                None,
            )

        return wait_for(look, f"“{words}”")

    def wait_for_focus(self, words, role="text box"):
        return self.find(words, role, Accessible.has_focus)

    def box(self, words, role=None):
        """Left, top, right and bottom, on the screen."""

        def measure():
            node = self.find(words, role, Accessible.is_laid_out)
            self.settle()
            with contextlib.suppress(GLib.Error):  # a list may have replaced its rows
                return node.is_laid_out() and node.get_extents()

        x, y, width, height = wait_for(measure, f"the place of “{words}”")
        return x + SHIFT, y + SHIFT, x + SHIFT + width, y + SHIFT + height

    def point(self, words, role=None, across=0.5, down=0.5):
        left, top, right, bottom = self.box(words, role)
        xdotool(
            "mousemove", round(left + across * (right - left)), round(top + down * (bottom - top))
        )

    def click(self, *where, **options):
        self.point(*where, **options)
        xdotool("click", 1)
        self.settle()

    def screenshot(self, box=None):
        self.settle()
        return ImageGrab.grab(box, xdisplay=os.environ["DISPLAY"])
