"""The spans of a simulated shop with planted faults, in each format that Margay reads.

A checkout calls `cart`, which makes two queries; then `stock` and `tax` together; then `pay`, on
one of two instances. It also starts `mail`, and does not wait for that."""

import dataclasses
import json
import random

from protobuf import Fixed, message

EPOCH = 1_790_000_000 * 10**9
MS = 10**6
ROLES = ["", "INTERNAL", "SERVER", "CLIENT"]
FAULTS = {7: "pay", 19: "SELECT cart", 31: "stock", 43: "tax"}


@dataclasses.dataclass
class Span:
    trace: int
    id: int
    parent: int
    name: str
    host: tuple[str, str]
    role: str
    start: int
    end: int = 0
    tags: dict = dataclasses.field(default_factory=dict)
    failed: bool = False


def get_fault(number):
    """The name of the span at fault in that request, or None."""
    return FAULTS.get(number % 50)


def simulate_one(number, chance):
    spans, fault = [], get_fault(number)

    def take(milliseconds):
        return round(milliseconds * 1000 * chance.lognormvariate(0, 0.12)) * 1000

    def begin(parent, name, host, role, start, **tags):
        identity = 100 * number + len(spans) + 1
        spans.append(Span(number + 1, identity, parent, name, host, role, start, tags=tags))
        return spans[-1]

    def call(name, start, milliseconds, instance="1", n_queries=0):
        client = begin(root.id, f"call {name}", root.host, "CLIENT", start)
        server = begin(client.id, name, (name, instance), "SERVER", start + take(0.3))
        now = server.start + take(milliseconds)
        for _ in range(n_queries):
            query = begin(server.id, "SELECT cart", server.host, "CLIENT", now)
            now = query.end = now + take(2)
        server.end = now + take(0.1)
        server.failed = client.failed = name == fault == "tax"
        client.end = server.end + take(0.3)
        return client.end + take(0.05)

    tags = {"http.request.method": "POST", "url.path": f"/checkout/{1000 + number}"}
    tags["tier"] = "gold" if fault == "stock" else "plain"
    root = begin(0, "POST", ("front", "1"), "SERVER", EPOCH + 11 * MS * number + take(1), **tags)
    now = call("cart", root.start + take(0.2), 0.5, n_queries=14 if fault == "SELECT cart" else 2)
    mail = begin(root.id, "mail", ("mailer", "1"), "INTERNAL", now)
    mail.end = now + take(150)
    now = max(call("stock", now, 45 if fault == "stock" else 6), call("tax", now, 2))
    root.end = call("pay", now, 60 if fault == "pay" else 8, instance="12"[number % 2])
    root.failed = fault == "tax"
    return spans


def simulate(n_requests, seed=1):
    chance = random.Random(seed)
    return [span for number in range(n_requests) for span in simulate_one(number, chance)]


def list_attributes(tags):
    return [{"key": key, "value": {"stringValue": value}} for key, value in tags.items()]


def describe(host):
    return {"service.name": host[0], "service.instance.id": host[1]}


def by_host(spans):
    hosts = {}
    for span in spans:
        hosts.setdefault(span.host, []).append(span)
    return hosts.items()


def write_otlp(spans, batch=500):
    def convert(span):
        return {
            "traceId": f"{span.trace:032x}",
            "spanId": f"{span.id:016x}",
            "parentSpanId": f"{span.parent:016x}" if span.parent else "",
            "name": span.name,
            "kind": ROLES.index(span.role),
            "startTimeUnixNano": str(span.start),
            "endTimeUnixNano": str(span.end),
            "attributes": list_attributes(span.tags),
            "status": {"code": 2} if span.failed else {},
        }

    def write_line(some):
        groups = [
            {
                "resource": {"attributes": list_attributes(describe(host))},
                "scopeSpans": [{"spans": [convert(span) for span in own]}],
            }
            for host, own in by_host(some)
        ]
        return json.dumps({"resourceSpans": groups}, separators=(",", ":")) + "\n"

    return "".join(write_line(spans[at : at + batch]) for at in range(0, len(spans), batch))


def write_otlp_protobuf(spans):
    def attributes(number, tags):
        return [(number, message((1, key), (2, message((1, text))))) for key, text in tags.items()]

    def convert(span):
        return message(
            (1, span.trace.to_bytes(16, "big")),
            (2, span.id.to_bytes(8, "big")),
            *[(4, span.parent.to_bytes(8, "big"))] * bool(span.parent),
            (5, span.name),
            (6, ROLES.index(span.role)),
            (7, Fixed(span.start)),
            (8, Fixed(span.end)),
            *attributes(9, span.tags),
            (15, message((3, 2 * span.failed))),
        )

    def group(host, own):
        scope = message(*((2, convert(span)) for span in own))
        return message((1, message(*attributes(1, describe(host)))), (2, scope))

    return message(*((1, group(host, own)) for host, own in by_host(spans)))


def write_zipkin(spans):
    def convert(span):
        return {
            "traceId": f"{span.trace:032x}",
            "id": f"{span.id:016x}",
            **({"parentId": f"{span.parent:016x}"} if span.parent else {}),
            **({"kind": span.role} if span.role != "INTERNAL" else {}),
            "name": span.name,
            "timestamp": span.start // 1000,
            "duration": (span.end - span.start) // 1000,
            "localEndpoint": {"serviceName": span.host[0]},
            "tags": {**span.tags, **describe(span.host), **({"error": ""} if span.failed else {})},
        }

    return json.dumps([convert(span) for span in spans])


def write_jaeger(spans):
    def tag(tags):
        return [{"key": key, "type": "string", "value": value} for key, value in tags.items()]

    def convert(span):
        parent = {"refType": "CHILD_OF", "spanID": f"{span.parent:016x}"}
        return {
            "traceID": f"{span.trace:032x}",
            "spanID": f"{span.id:016x}",
            "operationName": span.name,
            "references": [{**parent, "traceID": f"{span.trace:032x}"}] * bool(span.parent),
            "startTime": span.start // 1000,
            "duration": (span.end - span.start) // 1000,
            "tags": tag({**span.tags, "span.kind": span.role.lower()})
            + [{"key": "error", "type": "bool", "value": True}] * span.failed,
            "processID": "-".join(span.host),
        }

    traces = {}
    for span in spans:
        own = traces.setdefault(span.trace, {"traceID": f"{span.trace:032x}", "spans": []})
        own["spans"].append(convert(span))
        process = {"serviceName": span.host[0], "tags": tag({"service.instance.id": span.host[1]})}
        own.setdefault("processes", {})["-".join(span.host)] = process
    return json.dumps({"data": list(traces.values())})


WRITERS = {
    "otlp": write_otlp,
    "otlp-protobuf": write_otlp_protobuf,
    "zipkin": write_zipkin,
    "jaeger": write_jaeger,
}
