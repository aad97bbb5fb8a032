/* The history as the cache keeps it: one bucket at a time, in the packing of this very build. */
#pragma once

#include "history/history.h"

/* False for a bucket that is not worth keeping. */
bool stored_pack(const Bucket *bucket, Stream stream, Buffer *out);
/* False if the bytes are damaged. The caller frees the bucket either way. */
bool stored_unpack(Reader *in, Stream *stream, Bucket *bucket);
/* Takes the bucket, and uses it if the history lacks its stretch of time. */
void stored_offer(History *history, Stream stream, Bucket *bucket);
/*
 * Call after each history_advance. A bucket from the cache that a window has come to need counts
 * as unread until its fingerprint is checked. For --once it is read again, so that it is exact.
 */
void stored_distrust(History *history);
