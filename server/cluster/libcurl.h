/* Only a node of a cluster calls other servers, so only a node loads libcurl. Linking it would
 * bring its own many libraries into every run of `kith`. */
#pragma once
#include "storage/base/fault.h"
#include <curl/curl.h>

// clang-format off
#define EACH_CURL_FUNCTION(X) \
    X(global_init) X(global_cleanup) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_header) X(easy_cleanup) \
    X(multi_init) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_poll) \
    X(multi_perform) X(multi_info_read) X(multi_cleanup)
// clang-format on

typedef struct {
#define POINTER_TO(name) __typeof__(&curl_##name) name;
    EACH_CURL_FUNCTION(POINTER_TO)
#undef POINTER_TO
} Libcurl;

bool libcurl_load(Libcurl *curl, Fault *fault);
