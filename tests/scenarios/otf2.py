"""Writes small OTF2 archives through libotf2. A tick is a nanosecond."""

import ctypes
import ctypes.util

UNDEFINED = 2**32 - 1
OPENMP, MPI, PTHREAD = 3, 4, 7
FUNCTION, BARRIER, IMPLICIT_BARRIER = 1, 15, 16
LOCATIONS, RANKS = 4, 5
UINT64 = 4
WORLD = 0
FLUSH = ctypes.CFUNCTYPE(ctypes.c_uint8)(lambda: 1)
FLUSHING = (ctypes.c_void_p * 2)(ctypes.cast(FLUSH, ctypes.c_void_p), None)
LIBRARY = ctypes.CDLL(
    ctypes.util.find_library("open-trace-format2") or ctypes.util.find_library("otf2")
)


def call(name, *arguments):
    function = getattr(LIBRARY, "OTF2_" + name)
    function.restype = ctypes.c_uint64
    return function(*(ctypes.c_uint64(a) if isinstance(a, int) else a for a in arguments))


def array(values, sort=ctypes.c_uint64):
    return (sort * len(values))(*values)


class Archive:
    """Has a process for each of `threads`, with that many. Locations are numbered through, and
    named t0, t1 and so on. WORLD has the first of each process."""

    def __init__(self, folder, threads):
        self.folder = folder
        self.ids = {}
        self.archive = call("Archive_Open", bytes(folder), b"traces", 0, 1 << 20, 1 << 20, 1, 1)
        call("Archive_SetFlushCallbacks", self.archive, FLUSHING, None)
        call("Archive_SetSerialCollectiveCallbacks", self.archive)
        call("Archive_OpenEvtFiles", self.archive)
        self.define("ClockProperties", 10**9, 0, 0, 0)
        self.define("SystemTreeNode", 0, "node", "node", UNDEFINED)
        firsts = [sum(threads[:process]) for process in range(len(threads))]
        for process, first in enumerate(firsts):
            self.define("LocationGroup", process, f"p{process}", 1, 0, UNDEFINED)
            for location in range(first, first + threads[process]):
                self.define("Location", location, f"t{location}", 1, 0, process)
        self.define("Group", 1000, "", LOCATIONS, MPI, 0, len(firsts), array(firsts))
        self.communicator(WORLD, range(len(firsts)))

    def number(self, sort, name, define):
        if (sort, name) not in self.ids:
            self.ids[sort, name] = len(self.ids)
            define(self.ids[sort, name])
        return self.ids[sort, name]

    def string(self, text):
        return self.number("string", text, lambda n: self.define("String", n, text.encode()))

    def region(self, name, role=FUNCTION, paradigm=1):
        return self.number(
            "region",
            name,
            lambda n: self.define("Region", n, name, name, "", role, paradigm, 0, "", 0, 0),
        )

    def resolve(self, arguments):
        return [self.string(each) if isinstance(each, str) else each for each in arguments]

    def define(self, record, *arguments):
        writer = call("Archive_GetGlobalDefWriter", self.archive)
        call("GlobalDefWriter_Write" + record, writer, *self.resolve(arguments))

    def communicator(self, number, ranks):
        self.define("Group", number, "", RANKS, MPI, 0, len(ranks), array(ranks))
        self.define("Comm", number, "", number, UNDEFINED, 0)

    def event(self, location, time, record, *arguments, **attributes):
        listed = call("AttributeList_New")
        for name, value in attributes.items():
            key = self.number("key", name, lambda n: self.define("Attribute", n, name, "", UINT64))
            call("AttributeList_AddUint64", listed, key, value)
        writer = call("Archive_GetEvtWriter", self.archive, location)
        status = call("EvtWriter_" + record, writer, listed, time, *self.resolve(arguments))
        assert status % 2**32 == 0
        call("AttributeList_Delete", listed)

    def visit(self, location, name, start, end, *events, **attributes):
        """A region, around events that are each a time, a record and its arguments."""
        self.event(location, start, "Enter", self.region(name), **attributes)
        for event in events:
            self.event(location, *event)
        self.event(location, end, "Leave", self.region(name))

    def close(self):
        call("Archive_Close", self.archive)
        return self.folder
