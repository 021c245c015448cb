/* OpenAPI 3.1, from the route table and the modules' methods, views and events. */
#pragma once
#include <jansson.h>

json_t *openapi_document(void);
