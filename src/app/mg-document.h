/* One trace as the user is exploring it: its analysis, level, zoom, selection, search and marks.
 * Widgets read its members, change it only through the functions here, and follow its "changed"
 * signal. It touches no widget. */
#pragma once

#include "aggregate/mg-findings.h"
#include "aggregate/mg-hit-map.h"
#include "aggregate/mg-stats.h"
#include "app/mg-comparing.h"
#include "app/mg-phasing.h"
#include "app/mg-requesting.h"
#include "draw/mg-gantt-rows.h"
#include "draw/mg-key.h"
#include "draw/mg-palette.h"
#include "workspace/mg-analysis.h"
#include "workspace/mg-workspace.h"

#include <glib-object.h>

/* The signal's argument is a set of these. */
typedef enum {
    MG_CHANGE_STATE = 1 << 0,
    MG_CHANGE_PROGRESS = 1 << 1,
    MG_CHANGE_TRACE = 1 << 2,
    MG_CHANGE_MODEL = 1 << 3,
    MG_CHANGE_CHOICES = 1 << 4, /* those wanted */
    MG_CHANGE_COLOURS = 1 << 5,
    MG_CHANGE_CURVES = 1 << 6,
    MG_CHANGE_PARTITION = 1 << 7,
    MG_CHANGE_SCOPE = 1 << 8,
    MG_CHANGE_ITEM = 1 << 9,
    MG_CHANGE_ROWS = 1 << 10,
    MG_CHANGE_FINDINGS = 1 << 11,
    MG_CHANGE_STATS = 1 << 12,
    MG_CHANGE_SEARCH = 1 << 13,
    MG_CHANGE_MARKS = 1 << 14,
    MG_CHANGE_NOTES = 1 << 15,
    MG_CHANGE_NOTICE = 1 << 16,
    MG_CHANGE_LEGEND = 1 << 17,  /* what is pointed at, or the keys in use */
    MG_CHANGE_PARTNER = 1 << 18, /* its state or its picture, or how the two are aligned */
    MG_CHANGE_PARTNER_SCOPE = 1 << 19,
    MG_CHANGE_EXECUTIONS = 1 << 20,
    MG_CHANGE_GROUPS = 1 << 21,
    MG_CHANGE_FLAME = 1 << 22, /* shifted left by an MgFlameSubject */
    MG_CHANGE_REQUESTS = 1 << 24,
    MG_CHANGE_LISTED_REQUESTS = 1 << 25,
    MG_CHANGE_CHOSEN_REQUEST = 1 << 26,
    MG_CHANGE_PAGE_PROGRESS = 1 << 27,
    MG_CHANGE_PHASES = 1 << 28,
    MG_CHANGE_CHOSEN_PHASE = 1 << 29,
    MG_CHANGE_PREDICTION = 1 << 30,
    MG_CHANGE_ALL = G_MAXINT32,
} MgDocumentChange;

typedef enum {
    MG_DOCUMENT_EMPTY,
    MG_DOCUMENT_LOADING,
    MG_DOCUMENT_FAILED,
    MG_DOCUMENT_READY,
} MgDocumentState;

typedef struct {
    MgScope scope;
    double p;
} MgZoom;

typedef enum {
    MG_KEYS_OF_OVERVIEW,
    MG_KEYS_OF_DETAILS,
    MG_N_KEY_USERS,
} MgKeyUser;

#define MG_TYPE_DOCUMENT (mg_document_get_type())
G_DECLARE_FINAL_TYPE(MgDocument, mg_document, MG, DOCUMENT, GObject)

/* What keeps a document in step with the other run's. */
typedef struct {
    MgDocument *partner; /* the first owns the second, which is empty unless runs are compared */
    bool is_second;
    bool leads;          /* the selection was last made here */
    bool is_following;   /* a change of the partner's, which must not be passed back */
    bool is_beyond_zoom; /* it has none of the time that the partner shows, or has selected */
    bool is_beyond_scope;
    uint32_t *matches; /* of its leaves; NULL until needed */
    /* As last passed on. */
    MgChoices *choices;
    MgScope zoom;
    MgScope scope;
    bool has_selection;
    bool is_dragging;
} MgPartnership;

struct _MgDocument {
    GObject parent_instance;
    MgDocumentState state;
    char *failure;
    char *notice;      /* why the last change was refused, or NULL */
    MgChoices *wanted; /* the last asked for, which the picture may not show yet; or NULL */
    MgJob *job;

    /* The rest is valid once there is an analysis, which outlives a failure to load another. */
    MgAnalysis *analysis;
    MgPalette palette;
    MgExploration exploration;
    bool thumb_is_placed; /* the level was chosen with the slider, whose thumb must stay put */
    MG_VECTOR(MgZoom) zooms;
    size_t zoom_at;
    bool zoom_is_nudged;

    MgScope scope; /* the selection, or else all that the overview shows */
    bool has_selection;
    bool is_dragging;
    MgResourceId anchor_resource; /* MG_NONE unless the selection follows the level */
    MgTime anchor_time;
    size_t finding; /* the rank of the one that is selected, or 0 */
    MgItem item;
    MgRowChoices rows;
    MgKeys keys[MG_N_KEY_USERS];
    char *pointed; /* a line about what the pointer is on, or NULL */

    MgFindings *findings; /* these two are NULL until known */
    MgStats *stats;
    uint32_t n_stats_users;
    char *expression;
    char *search_failure;
    MgSearch *search;
    MgHitMap *hits;
    MgHitMap *whole_hits;
    MgJobQueue findings_queue;
    MgJobQueue level_queue;
    MgJobQueue stats_queue;
    MgJobQueue search_queue;

    MgPartnership link;
    MgComparing comparing;
    MgRequesting requesting;
    MgPhasing phasing;

    MgMarks marks;
    bool has_unsaved_marks;
    char *workspace_path; /* or NULL */
};

MgDocument *mg_document_new(void);
void mg_document_tell(MgDocument *self, uint32_t changes);
/* Counts one more user of some result, or one fewer; what is wanted starts soon. */
void mg_document_count_user(MgDocument *self, uint32_t *n_users, bool is_wanted);

/* Reads the files, even if they are those shown. One file may be a workspace. */
void mg_document_open(MgDocument *self, const MgChoices *choices);
/* Reads the trace again, and keeps what the user has done. */
void mg_document_reload(MgDocument *self);
/* Brings the picture in line with `wanted`, keeping all that is still valid. */
void mg_document_update(MgDocument *self);
/* Changes a setting, and updates. A wrong value becomes the notice. */
void mg_document_set(MgDocument *self, MgSetting setting, const char *const *texts);
/* Stops the work under way, or leaves a failure. */
void mg_document_cancel(MgDocument *self);
void mg_document_set_notice(MgDocument *self, const char *text);
void mg_document_set_pointed(MgDocument *self, const char *text);
void mg_document_set_keys(MgDocument *self, MgKeyUser user, MgKeys keys);
MgWorkspace *mg_document_dup_workspace(const MgDocument *self);

void mg_document_seek_p(MgDocument *self, double p);
void mg_document_seek_detail(MgDocument *self, double detail);
/* Finer for 1, coarser for -1. */
void mg_document_step_level(MgDocument *self, int direction);

/* A nudge, by key or wheel, replaces the nudge before it in the history. */
void mg_document_zoom(MgDocument *self, const MgScope *scope, bool is_nudge);
bool mg_document_can_walk_zooms(const MgDocument *self, int direction);
void mg_document_walk_zooms(MgDocument *self, int direction);

/* NULL selects nothing. */
void mg_document_select(MgDocument *self, const MgScope *scope);
/* Selects the aggregate that holds a point, now and at any level to come. */
void mg_document_anchor(MgDocument *self, MgResourceId resource, MgTime time);
/* Keeps the time. */
void mg_document_select_resource(MgDocument *self, MgResourceId resource);
/* Selects it, and zooms out if it is not in the picture. */
void mg_document_show_scope(MgDocument *self, const MgScope *scope);
/* Keeps the resources. */
void mg_document_select_range(MgDocument *self, MgTime from, MgTime to);
void mg_document_pick(MgDocument *self, MgItem item);
/* Picks it, and moves the selection so that it is in view; with `zooms`, at a size to see. */
void mg_document_reveal(MgDocument *self, MgItem item, bool zooms);
/* Goes to the state at one end of a link. */
void mg_document_follow_link(MgDocument *self, MgRow link, MgLinkEnd end);
/* Selects a finding, and goes to the level that shows it. */
void mg_document_show_finding(MgDocument *self, size_t index);

/* Statistics are kept up to date while there is a selection, or anyone wants them. */
void mg_document_want_stats(MgDocument *self, bool is_wanted);
/* NULL or empty ends the search. */
void mg_document_search(MgDocument *self, const char *expression);
void mg_document_step_search(MgDocument *self, int direction);

/* Marks the item, or else the scope. */
void mg_document_add_mark(MgDocument *self, const char *note);
/* Takes the mark's memory. */
void mg_document_insert_mark(MgDocument *self, size_t index, MgMark mark);
MgMark mg_document_steal_mark(MgDocument *self, size_t index);
void mg_document_set_note(MgDocument *self, size_t index, const char *note);
void mg_document_show_mark(MgDocument *self, size_t index);

/* Opens a second run beside this one; NULL closes it. */
void mg_document_compare_with(MgDocument *self, const char *const *paths);
/* The other run's document if both have a picture, and else NULL. */
MgDocument *mg_document_get_partner(const MgDocument *self);
/* The one of the two in which the selection was made. */
MgDocument *mg_document_get_leader(MgDocument *self);
/* The one whose history of zooms holds all of the other's. */
MgDocument *mg_document_get_longer(MgDocument *self);
/* Whether its own scope means nothing, since it has none of the time chosen in the other run. */
bool mg_document_is_beyond(const MgDocument *self);
/* Only if it has a partner. */
MgRunPair mg_document_get_pair(const MgDocument *self);
/* The time that the overview, or the Gantt chart, spans. Beside another run it holds that one's. */
MgRange mg_document_get_zoom_frame(const MgDocument *self);
MgRange mg_document_get_scope_frame(const MgDocument *self);

/* A flame graph, and for groups the executions behind it, is kept up to date while anyone wants it.
 */
void mg_document_want_flame(MgDocument *self, MgFlameSubject subject, bool is_wanted);
void mg_document_zoom_flame(MgDocument *self, MgFlameSubject subject, MgPathId path);
/* Marks a path, and zooms out as far as it takes to show it. */
void mg_document_choose_path(MgDocument *self, MgFlameSubject subject, MgPathId path);
void mg_document_search_flame(MgDocument *self, const char *expression);
/* What the selection's flame graph is held against. */
void mg_document_set_reference(MgDocument *self, MgReference reference);
void mg_document_pin_selection(MgDocument *self);
/* These set the filters of both groups, which must be known. */
void mg_document_filter_group(MgDocument *self, MgGroup group, const char *text);
void mg_document_swap_groups(MgDocument *self);

/* Each of these lists the requests anew, and chooses the first. */
void mg_document_pick_requests(MgDocument *self, uint32_t run, MgRequestPick pick);
/* The same order again reverses it. */
void mg_document_sort_requests(MgDocument *self, MgRequestOrder order);
/* Lists them all if this one is not listed. */
void mg_document_choose_request(MgDocument *self, MgRequestId request);

/* MG_NONE chooses none. */
void mg_document_choose_phase(MgDocument *self, uint32_t phase);
/* Selects the stretch or the outliers around a window of the phases, and chooses its phase. */
void mg_document_select_stretch(MgDocument *self, uint32_t window);
/* Replays a stored model, or with NULL trains one. */
void mg_document_predict(MgDocument *self, const char *model_path);
void mg_document_stop_predicting(MgDocument *self);
MgRibbonScene mg_document_get_ribbon(const MgDocument *self);
