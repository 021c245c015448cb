/* A world file or a saved game on its way in. It is kept in a nameless file in the data folder, and
 * not in memory. Whatever fails here fills in `refusal`. */
#pragma once
#include "core/base/json.h"
#include "server/runner/reply.h"

typedef struct Host Host;
typedef struct Upload Upload;

Upload *upload_new(const Host *host);
bool upload_append(Upload *upload, const char *bytes, size_t size, Reply *refusal);
/* Blocks. Gives all of it, unpacked if it came as gzip. The text lasts as long as the upload. */
bool upload_text(Upload *upload, JsonText *text, Reply *refusal);
/* NULL is allowed. */
void upload_free(Upload *upload);
