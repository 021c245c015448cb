/* Answering a request, whether or not it is suspended. */
#pragma once
#include "api/http/request.h"

#define JSON_TYPE "application/json"

/* Below this many bytes, compressing costs more than it saves. */
enum { GZIP_LEAST = 256 };

/* Sends the reply, and takes its body. */
void respond(Request *request, Reply *reply);
/* Frees the errors. */
void respond_errors(Request *request, Errors *errors);

/* For answers with headers of their own: make a response, add to it, and send it. */

/* Takes the text. `type` is NULL for no body. */
struct MHD_Response *response_of(Api *api, Writer *text, const char *type);
/* A body of unknown length, which `read` gives `block` bytes at a time. */
struct MHD_Response *response_of_stream(const Request *request, size_t block,
                                        MHD_ContentReaderCallback read, void *context);
/* For a 304 that stands for such a body. It states no length, and closes the connection. */
struct MHD_Response *response_without_length(void);
void response_add_cursor(struct MHD_Response *response, int64_t cursor);
/* Takes the response, and adds the headers that every answer has. */
void respond_with(Request *request, int status, struct MHD_Response *response);
/* Queues the answer that was made while the request was suspended. */
bool respond_as_prepared(Request *request);

bool wants_gzip(const Request *request);

typedef struct {
    char text[32];
} Etag;

Etag etag_of(uint64_t digest, bool packed);
/* Whether If-None-Match names this digest, in either encoding. */
bool client_has(const Request *request, uint64_t digest);

/* A body that many requests share, with its ETag, and its compressed form once it has one. */
typedef struct {
    struct Body *plain, *packed;
    const char *type;
    uint64_t digest;
    int64_t cursor;                /* -1 unless it shows a world. */
    struct MHD_Response *ready[2]; /* By whether it is packed. */
} Document;

/* These take the text. */
Document document_new(Api *api, Writer *text, const char *type, int64_t cursor);
void document_pack(Api *api, Document *document, Writer *packed);
/* Any thread may read the text, for as long as the document lives. */
Piece document_text(const Document *document);
/* Whether the request should get the compressed form, and the document has none yet. */
bool document_needs_packing(const Document *document, const Request *request);
/* How large a body the request would be sent, once document_needs_packing is false. */
size_t document_bytes_for(const Document *document, const Request *request);
/* Answers that are being sent keep their own hold on the body. */
void document_free(Document *document);
void respond_document(Request *request, Document *document);
/* Sends a small document that no other request shares, compressed if need be, and frees it. */
void respond_document_once(Request *request, Document *document);
/* Compresses the document on this thread, if the request needs that. */
void document_pack_for(Document *document, const Request *request);
