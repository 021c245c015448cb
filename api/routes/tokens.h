/* Issuing, listing and revoking a world's tokens. */
#pragma once
#include "api/http/request.h"

extern const Type token_request_type, token_path_type;

void serve_token_issue(Request *request);
void serve_token_list(Request *request);
void serve_token_revocation(Request *request);
/* Tells the caller its role. */
void serve_caller(Request *request);
