"""Writes the traces of imagined hosts: as LTTng's kernel tracer would, or as strace would.
kernel.py COUNT FOLDER writes that many requests."""

import pathlib
import random
import struct
import sys

EPOCH = 1_700_000_000
STEP = 10_000
TCP = "network_header.transport_header."


def declare(fields):
    """Fields with dots in their names are nested."""
    text = ""
    for head in dict.fromkeys(name.split(".")[0] for name in fields):
        if head in fields:
            text += f"{'string' if isinstance(fields[head], str) else 'i64'} _{head}; "
        else:
            inner = {n.split(".", 1)[1]: v for n, v in fields.items() if n.startswith(head + ".")}
            text += f"struct {{ {declare(inner)}}} _{head}; "
    return text


def pack(value):
    return value.encode() + b"\0" if isinstance(value, str) else struct.pack("<q", value)


class Clock:
    def __init__(self):
        self.now = 10**9

    def tick(self, time=STEP):
        self.now += time
        return self.now


class Host:
    def __init__(self, clock, name="host", offset=0):
        self.clock, self.name, self.offset, self.events = clock, name, offset, []

    def thread(self, program, tid, pid=None):
        return Thread(self, program, tid, pid or tid)

    def write(self, folder):
        folder.mkdir()
        classes, stream = {}, []
        for time, context, name, fields in sorted(self.events, key=lambda event: event[0]):
            number = classes.setdefault((name, declare(fields)), len(classes))
            stream += map(pack, (number, time + self.offset, *context, *fields.values()))
        (folder / "stream").write_bytes(b"".join(stream))
        (folder / "metadata").write_text(
            "/* CTF 1.8 */\n"
            "typealias integer { size = 64; align = 8; signed = true; } := i64;\n"
            "typealias integer { size = 64; align = 8; signed = false; } := u64;\n"
            "trace { major = 1; minor = 8; byte_order = le; };\n"
            f'env {{ hostname = "{self.name}"; domain = "kernel"; }};\n'
            "clock { name = monotonic; freq = 1000000000; };\n"
            "stream { event.header := struct { u64 id; integer { size = 64; align = 8;\n"
            "  signed = false; map = clock.monotonic.value; } timestamp; };\n"
            "  event.context := struct { i64 _tid; i64 _pid; string _procname; }; };\n"
            + "".join(
                f'event {{ name = "{name}"; id = {number}; fields := struct {{ {fields}}}; }};\n'
                for (name, fields), number in classes.items()
            )
        )
        return folder


class Thread:
    def __init__(self, host, program, tid, pid):
        self.host, self.tid, self.context, self.open = host, tid, (tid, pid, program), None

    def emit(self, name, after=STEP, **fields):
        self.host.events.append((self.host.clock.tick(after), self.context, name, fields))

    def enter(self, call, **fields):
        self.open = call
        self.emit(f"syscall_entry_{call}", **fields)

    def leave(self, ret=0, **fields):
        self.emit(f"syscall_exit_{self.open}", ret=ret, **fields)

    def call(self, name, ret=0, **fields):
        self.enter(name, **fields)
        self.leave(ret)

    def switch_out(self, is_runnable=False):
        state = 0 if is_runnable else 1
        self.emit("sched_switch", prev_tid=self.tid, prev_state=state, next_tid=0)

    def block(self, call, **fields):
        self.enter(call, **fields)
        self.switch_out()

    def wake(self, other):
        self.emit("sched_waking", tid=other.tid)

    def packet(self, name, source, target, seq, after=STEP):
        header = {"source_port": source, "dest_port": target, "seq": seq, "ack_seq": 1, "flags": 2}
        self.emit(name, after, **{TCP + key: value for key, value in header.items()})

    def send(self, fd, size, woken=None):
        self.enter("write", fd=fd)
        if woken:
            self.wake(woken)
        self.leave(size)


class Strace:
    """A call takes ten microseconds from now, or if it `waits`, from its thread's last call."""

    def __init__(self):
        self.clock, self.lines, self.ends = Clock(), [], {}

    def call(self, tid, text, result=0, waits=False, takes=STEP):
        start = self.ends.get(tid, self.clock.now) if waits else self.clock.tick()
        self.ends[tid] = self.clock.tick(takes)
        duration = (self.ends[tid] - start) / 1e9
        stamp = f"{EPOCH + start // 10**9}.{start // 1000 % 10**6:06}"
        self.lines.append((start, f"{tid} {stamp} {text} = {result} <{duration:.6f}>\n"))

    def write(self, path):
        path.write_text("".join(line for _, line in sorted(self.lines, key=lambda line: line[0])))
        return path


def connect(client, server, port, own_fd=3, accepted_fd=4):
    """The server is blocked in accept4."""
    client.call("socket", own_fd, family=2, type=1)
    client.enter("connect", fd=own_fd, family=2, dport=80)
    client.packet("net_dev_queue", port, 80, client.host.clock.now)
    client.wake(server)
    client.leave()
    server.leave(accepted_fd, family=2, sport=port)


def serve(host, count, work):
    """A client asks a server, on a new connection each time. `work(number, server)` is its job."""
    client, server = host.thread("client", 1), host.thread("server", 2)
    client.call("nanosleep")
    for number in range(count):
        server.block("accept4", fd=3)
        connect(client, server, 40000 + number % 20000)
        client.send(3, 50)
        client.block("read", fd=3)
        server.call("read", 50, fd=4)
        work(number, server)
        server.send(4, 900, client)
        server.call("close", fd=4)
        client.leave(900)
        client.call("close", fd=3)
        client.call("nanosleep")


if __name__ == "__main__":
    chance, generated = random.Random(1), Host(Clock())
    kinds = [["newfstatat"], ["openat", "mmap", "munmap"], ["flock", "lseek", "getdents64"]]
    serve(
        generated,
        int(sys.argv[1]),
        lambda _, server: list(map(server.call, chance.choice(kinds) * chance.randint(1, 3))),
    )
    generated.write(pathlib.Path(sys.argv[2]))
