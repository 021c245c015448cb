/* …/diff and …/explain: answers that take whole histories. One that takes too long gets a 503, as
 * `?at=` does, and the work goes on for as long as it is asked for again. */
#pragma once
#include "api/http/request.h"

extern const Type diff_query_type, explain_query_type;

void serve_diff(Request *request);
void serve_explain(Request *request);

/* Drops the answers that nobody came back for. Once the server is stopping it drops them all, and
 * calls off the work. */
void reports_tidy(Api *api);
