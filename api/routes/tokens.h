/* Issuing, listing and revoking a world's tokens, and issuing tickets. */
#pragma once
#include "api/http/request.h"

extern const Type token_request_type, token_path_type, ticket_query_type;

void serve_token_issue(Request *request);
void serve_token_list(Request *request);
void serve_token_revocation(Request *request);
void serve_ticket(Request *request);
/* Tells the caller its role. */
void serve_caller(Request *request);
