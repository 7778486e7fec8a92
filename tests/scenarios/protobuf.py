"""Writes protobuf's wire format, and with it small Perfetto traces and pprof profiles."""

import struct
import zlib


class Fixed(int):
    """A number of 64 bits."""


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def packed(numbers):
    return b"".join(map(varint, numbers))


def message(*fields):
    """Each field is its number and its value."""
    out = b""
    for number, value in fields:
        if isinstance(value, Fixed):
            out += varint(number << 3 | 1) + struct.pack("<Q", value)
        elif isinstance(value, int):
            out += varint(number << 3) + varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            out += varint(number << 3 | 2) + varint(len(data)) + data
    return out


BEGIN, END, INSTANT, COUNTER = 1, 2, 3, 4


def packet(*fields, sequence=1):
    return message((1, message(*fields, (10, sequence))))


def thread_track(uuid, pid, tid, name):
    return packet((60, message((1, uuid), (4, message((1, pid), (2, tid), (5, name))))))


def track_event(time, sort, track, *fields):
    return packet((8, time), (11, message((9, sort), (11, track), *fields)))


def compressed(packets):
    return message((1, message((50, zlib.compress(packets)))))


def switch(time, before, state, after):
    fields = (1, f"t{before}"), (2, before), (4, state), (5, f"t{after}"), (6, after)
    return message((1, time), (2, before), (4, message(*fields)))


def bundle(cpu, *events):
    return packet((1, message((1, cpu), *((2, event) for event in events))))


def write_pprof(types, samples):
    """`types` are (name, unit), and `samples` are (stack from the outermost, values)."""
    functions = sorted({name for stack, _ in samples for name in stack})
    strings = ["", *(word for pair in types for word in pair), *functions]
    fields = [(1, message((1, strings.index(a)), (2, strings.index(b)))) for a, b in types]
    for stack, values in samples:
        locations = packed(functions.index(name) + 1 for name in reversed(stack))
        fields += [(2, message((1, locations), (2, packed(values))))]
    for number, name in enumerate(functions, 1):
        fields += [(4, message((1, number), (4, message((1, number)))))]
        fields += [(5, message((1, number), (2, strings.index(name))))]
    return message(*fields, *((6, text) for text in strings))
