"""A user with LTTng daemons of their own. Root would get the system's, so it becomes nobody."""

import contextlib
import json
import os
import pathlib
import random
import shutil
import subprocess
import sys
import tempfile

from margay import BUILD, SECOND
from waiting import PATIENCE, wait_for

PROGRAMS = ["calling-plain", "calling-hooks", "calling-placeholders", "phased", "stepped-clock.so"]
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
SOCKETS = pathlib.Path("/proc/net/tcp")


def choose_ports(count):
    """Consecutive ones that no socket holds."""
    while True:
        ports = range(first := random.randrange(15000, 19000), first + count)
        taken = SOCKETS.read_text()
        if not any(f":{port:04X} " in taken for port in ports):
            return ports


class User:
    def __init__(self, home):
        self.home = home
        self.environment = {**os.environ, "HOME": str(home), "LTTNG_HOME": str(home)}
        self.environment.pop("TMPDIR", None)
        self.environment.pop("XDG_CACHE_HOME", None)
        # The suppressions are for the window, and may lie where this user cannot read.
        self.environment.pop("LSAN_OPTIONS", None)
        # By default a program and its daemon give up on each other after a few seconds.
        self.environment.update(LTTNG_UST_REGISTER_TIMEOUT="-1", LTTNG_APP_SOCKET_TIMEOUT="-1")
        self.started = []
        self.relay = None

    def step_clock(self):
        """From now on, time passes for LTTng only as `phased` ticks. See tests/traced."""
        clock = self.home / "clock"
        clock.write_bytes(SECOND.to_bytes(8, sys.byteorder))
        shutil.chown(clock, self.home.stat().st_uid)
        plugin = self.home / "stepped-clock.so"
        self.environment.update(STEPPED_CLOCK=str(clock), LTTNG_UST_CLOCK_PLUGIN=str(plugin))

    def start(self, *command, env=None):
        self.started.append(
            subprocess.Popen(
                list(map(str, command)),
                cwd=self.home,
                env={**self.environment, **(env or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
                **NOBODY,
            )
        )
        return self.started[-1]

    def run(self, *command, stdin="", status=0, env=None):
        process = self.start(*command, env=env)
        output, errors = process.communicate(stdin, timeout=200)
        assert status in (None, process.returncode), errors
        return errors if status else output

    def margay(self, command, *arguments, **options):
        output = self.run("./margay-cli", command, "--json", *arguments, **options)
        return output if options.get("status") else json.loads(output)

    def lttng(self, *arguments, **options):
        return self.run("lttng", "--no-sessiond", *arguments, **options)

    def has_daemon(self):
        process = self.start("lttng", "--no-sessiond", "list")
        process.communicate()
        return process.returncode == 0

    def start_daemon(self):
        self.start("lttng-sessiond", "--no-kernel", "--quiet")
        wait_for(self.has_daemon, "the session daemon")

    def start_relay(self):
        """Returns the options of `lttng create` that lead to it."""
        ports = choose_ports(3)
        control, data, live = (f"tcp://127.0.0.1:{port}" for port in ports)
        self.relay = self.start(
            "lttng-relayd", "-C", control, "-D", data, "-L", live, "-o", self.home / "relayed"
        )
        listening = [f":{port:04X} 00000000:0000 0A" for port in ports]
        wait_for(lambda: all(map(SOCKETS.read_text().count, listening)), "the relay")
        return "-C", control, "-D", data


@contextlib.contextmanager
def new_user():
    # Short, because the daemons' sockets go below it.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        user = User(pathlib.Path(name))
        for program in [BUILD / "margay-cli", *(BUILD / "tests" / each for each in PROGRAMS)]:
            shutil.copy(program, name)
        if NOBODY:
            os.chown(name, NOBODY["user"], NOBODY["group"])
        try:
            yield user
        finally:
            for process in reversed(user.started):
                process.terminate()
                process.wait(PATIENCE)
