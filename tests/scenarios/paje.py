"""A Pajé header with every event, whose ids are words so that test traces read easily."""

RECORD = "Time Type Container"
EVENTS = {
    "ctype": "DefineContainerType Alias Type Name",
    "stype": "DefineStateType Alias Type Name",
    "etype": "DefineEventType Alias Type Name",
    "vtype": "DefineVariableType Alias Type Name Color",
    "ltype": "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "value": "DefineEntityValue Alias Type Name Color",
    "create": "CreateContainer Time Alias Type Container Name",
    "destroy": "DestroyContainer Time Type Name",
    "set": f"SetState {RECORD} Value",
    "push": f"PushState {RECORD} Value",
    "pop": f"PopState {RECORD}",
    "reset": f"ResetState {RECORD}",
    "event": f"NewEvent {RECORD} Value",
    "var": f"SetVariable {RECORD} Value",
    "add": f"AddVariable {RECORD} Value",
    "sub": f"SubVariable {RECORD} Value",
    "send": f"StartLink {RECORD} Value StartContainer Key",
    "recv": f"EndLink {RECORD} Value EndContainer Key",
    "include": "TraceFile Container Type Filename",
}


def define(event_id, definition):
    name, *fields = definition.split()
    body = "".join(
        f"% {field.replace(':', ' ') if ':' in field else field + ' string'}\n" for field in fields
    )
    return f"%EventDef Paje{name} {event_id}\n{body}%EndEventDef\n"


HEADER = "".join(define(*event) for event in EVENTS.items())
TWO_RANKS = (
    HEADER
    + """ctype R 0 Rank
stype S R Activity
etype E R Mark
vtype V R load "1 0 0"
ltype L 0 R R Message
create 0 a R 0 rank-a
create 0 b R 0 rank-b
"""
)
FIRST_FREE_LINE = TWO_RANKS.count("\n") + 1
