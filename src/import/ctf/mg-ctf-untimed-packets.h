/* The CTF plugin of babeltrace 2.1.1 gives a time to the beginning of every packet in a stream that
 * has a clock. If the packets have none, as is common on microcontrollers, the library aborts. */
#pragma once

/* Turns the workaround on. Call it before decoding. */
void mg_ctf_allow_untimed_packets(void);
