/* What a world's file holds ready to be read: its snapshots, and its daily censuses. */
#pragma once
#include "api/http/request.h"

extern const Type snapshot_type, census_span_type;

void serve_snapshot_list(Request *request);
void serve_snapshot_taking(Request *request);
void serve_censuses(Request *request);
