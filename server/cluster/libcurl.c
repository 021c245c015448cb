#include "server/cluster/libcurl.h"
#include <dlfcn.h>

bool libcurl_load(Libcurl *curl, Fault *fault)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    bool loaded = library != NULL;
#define LOAD(name) loaded = loaded && (curl->name = dlsym(library, "curl_" #name));
    EACH_CURL_FUNCTION(LOAD)
    return loaded || fault_set(fault, FAULT_IO, "a cluster's node needs libcurl: %s", dlerror());
}
