/* The markers and causality rules that stitch requests, as read from JSON: the built-in ones, and
 * over them the user's. docs/rules.md gives the format. */
#pragma once

#include "trace/mg-trace.h"

typedef enum {
    MG_DOES_SOCKET, /* these are about descriptors, and a call does at most one of them */
    MG_DOES_DATAGRAM,
    MG_DOES_CONNECT,
    MG_DOES_ACCEPT,
    MG_DOES_PIPE,
    MG_DOES_SOCKET_PAIR,
    MG_DOES_COUNTER,
    MG_DOES_FILE,
    MG_DOES_COPY,
    MG_DOES_CLOSE,

    MG_DOES_SEND, /* each cause is followed by its effect */
    MG_DOES_RECEIVE,
    MG_DOES_SPAWN,
    MG_DOES_REAP,
    MG_DOES_WAKE,
    MG_DOES_AWAKE,
    MG_DOES_CAUSE,
    MG_DOES_EFFECT,

    MG_DOES_BEGIN,
    MG_DOES_END,
    MG_DOES_IDLE,
    MG_DOES_REST,
} MgAction;

/* A field has one of the numbers, under the mask, or matches one of the patterns. */
typedef struct {
    uint32_t alternative; /* those with one number must all hold */
    char *field;
    uint64_t mask;
    MG_VECTOR(int64_t) numbers;
    GPtrArray *patterns;
} MgCondition;

typedef enum {
    MG_BETWEEN_ANY,
    MG_BETWEEN_SAME_PROCESS,
    MG_BETWEEN_OTHER_PROCESSES,
} MgBetween;

/* One side of a rule: the events that it picks, and what they do. */
typedef struct {
    MgAction action;
    uint32_t rule;
    GPtrArray *events; /* patterns */
    GPtrArray *owners; /* patterns of a thread's or a program's name; none for any */
    GArray *where;     /* of MgCondition */
    GArray *unless;
    GPtrArray *keys;   /* fields: those that may hold the descriptor, or that must agree */
    uint32_t argument; /* where strace prints the descriptor */
} MgTrigger;

typedef struct {
    char *name;
    MgTime within;
    MgBetween between;
} MgRule;

/* How the text of a message becomes a name. */
typedef enum {
    MG_SHAPE_TEXT,
    MG_SHAPE_ROUTE,
    MG_SHAPE_QUERY,
    MG_SHAPE_COMMAND,
} MgNameShape;

typedef enum {
    MG_MESSAGE_QUESTION,
    MG_MESSAGE_EXECUTION, /* a question that runs a prepared statement */
    MG_MESSAGE_NOTICE,    /* it gets no answer */
} MgMessageRole;

/* Knows a protocol's questions by their bytes. All but its pattern may be NULL. */
typedef struct {
    GRegex *pattern;
    GRegex *failure;  /* of an answer */
    GRegex *prepared; /* of an answer that says that a statement is ready, and has not run */
    char *text;       /* refers to the pattern's groups */
    char *backend;
    MgNameShape shape;
    MgMessageRole role;
    bool has_resp_frames;
} MgRecogniser;

typedef struct {
    MG_VECTOR(MgRule) list; /* the user's come first */
    MG_VECTOR(MgTrigger) triggers;
    MG_VECTOR(MgRecogniser) recognisers;
} MgRules;

/* `paths` ends in NULL, or is NULL. A rule hides any later one of its name. */
MgRules *mg_rules_new(const char *const *paths, GError **error);
void mg_rules_free(MgRules *rules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgRules, mg_rules_free)
