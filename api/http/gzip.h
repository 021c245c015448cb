/* Content-Encoding: gzip. */
#pragma once
#include "core/base/writer.h"

/* Whether an Accept-Encoding header allows gzip. The header may be NULL. */
bool accepts_gzip(const char *header);

typedef struct Gzip Gzip;

Gzip *gzip_new(void);
/* Compresses these bytes, and flushes the result to `out`. With `last`, it ends the stream. */
void gzip_more(Gzip *gzip, const char *bytes, size_t size, bool last, Writer *out);
void gzip_free(Gzip *gzip);

Writer gzipped(const char *bytes, size_t size);
