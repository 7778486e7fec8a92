/* The tracks of links that are no messages. Readers put links on them, and analyses tell by them
 * what the call at a link's end waited for. */
#pragma once

/* From the release of a lock to its next acquisition by another thread. */
#define MG_LOCK_TRACK "Locks"
/* From the making of a thread or a team to the beginning of its work. */
#define MG_FORK_TRACK "Forks"
/* From the end of that work to the call that waits for it. */
#define MG_JOIN_TRACK "Joins"
/* From an entry into a non-blocking collective to a call that completes it on another member. */
#define MG_COLLECTIVE_TRACK "Collectives"
