"""What strace would print of one event loop that serves HTTP over a pool of Redis connections, or
over one that it pipelines. Neither its clients nor Redis are traced."""

import heapq
import itertools
import random

ROUTES = {"/item/%d": ["GET"], "/cart?user=%d": ["HGETALL", "MGET"], "/buy/%d": ["INCR"] * 3}
REPLIES = {"GET": "$3\r\nyes\r\n", "INCR": ":7\r\n", "MGET": "*9\r\n" + "$9\r\nsomething\r\n" * 9}
FAULTS = {37: "more-calls", 59: "slow-call", 83: "cpu"}


def quote(data):
    escaped = "".join(
        c if " " <= c <= "~" and c not in '"\\' else f"\\{ord(c):03o}" for c in data[:120]
    )
    return f'"{escaped}"' + "..." * (len(data) > 120)


class Loop:
    def __init__(self):
        self.lines, self.now = [], 0  # in microseconds
        self.thread = 9

    def note(self, text, length=10):
        stamp = 1_790_000_000 + self.now / 1e6
        self.lines.append(f"{self.thread} {stamp:.6f} {text} <{length / 1e6:.6f}>\n")
        self.now += length + 15

    def move(self, call, fd, data):
        ends = (40000 + fd, 6379) if fd < 20 else (80, 50000 + fd)
        socket = "%d<TCP:[10.0.0.1:%d->10.0.0.2:%d]>" % (fd, *ends)
        self.note(f"{call}({socket}, {quote(data)}, 65536) = {len(data)}")


def plan(number, chance):
    target, commands = chance.choice(list(ROUTES.items()))
    fault = FAULTS.get(number % 100)
    commands = commands + {"more-calls": ["GET"] * 40, "slow-call": ["BLPOP"]}.get(fault, [])
    return {"target": target % (1000 + number), "fault": fault, "commands": commands, "sent": 0}


def simulate(n_requests, n_clients, n_connections=4, pipelines=False, is_obscure=False):
    """Returns the trace, and the requests in the order in which they arrive. An obscure server has
    no telling keys, and serves those who wait in any order."""
    chance, loop, order = random.Random(5), Loop(), itertools.count()
    due = [(100 * client, next(order), 20 + client, None) for client in range(n_clients)]
    requests, waiting, free, busy_until = [], [], list(range(10, 10 + n_connections)), {}

    def send(request):
        command = request["commands"][request["sent"]]
        key = "key" if is_obscure else f"key:{request['number'] + request['sent']}"
        request["sent"] += 1
        fd = request["connection"]
        loop.move("write", fd, f"*2\r\n${len(command)}\r\n{command}\r\n${len(key)}\r\n{key}\r\n")
        length = 90_000 if command == "BLPOP" else chance.randrange(300, 600)
        busy_until[fd] = max(loop.now + length, busy_until.get(fd, 0) + 1)
        heapq.heappush(due, (busy_until[fd], next(order), fd, request))

    def arrive(fd):
        request = {**plan(len(requests), chance), "number": 1000 + len(requests), "client": fd}
        requests.append(request)
        loop.move("read", fd, f"GET {request['target']} HTTP/1.1\r\nCookie: secret\r\n\r\n")
        if free:
            request["connection"] = free[0] if pipelines else free.pop(0)
            send(request)
        else:
            waiting.append(request)

    def go_on(request):
        if request["sent"] < len(request["commands"]):
            return send(request)
        loop.now += 60_000 * (request["fault"] == "cpu")
        if waiting:
            heir = waiting.pop(chance.randrange(len(waiting)) if is_obscure else 0)
            heir["connection"] = request["connection"]
            send(heir)
        elif not pipelines:
            free.append(request["connection"])
        loop.move("write", request["client"], "HTTP/1.1 200 OK\r\n\r\n")
        heapq.heappush(
            due, (loop.now + chance.randrange(200), next(order), request["client"], None)
        )

    while due:
        loop.note(
            "epoll_wait(3<anon_inode:[eventpoll]>, [], 64, -1) = 1", max(due[0][0] - loop.now, 5)
        )
        ready = {}
        while due and due[0][0] <= loop.now:
            _, _, fd, request = heapq.heappop(due)
            ready.setdefault(fd, []).append(request)
        for fd, answered in ready.items():
            if answered[0]:
                commands = [each["commands"][each["sent"] - 1] for each in answered]
                loop.move("read", fd, "".join(REPLIES.get(each, "*0\r\n") for each in commands))
                for request in answered:
                    go_on(request)
            elif len(requests) < n_requests:
                arrive(fd)
    return "".join(loop.lines), requests
