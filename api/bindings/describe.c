/* Prints the OpenAPI document, from which the bindings' types are made. */
#include "api/openapi/openapi.h"

int main(void)
{
    json_t *document = openapi_document();
    int failed = json_dumpf(document, stdout, JSON_COMPACT) || fflush(stdout);
    json_decref(document);
    return failed;
}
