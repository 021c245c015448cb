/* For operators: /healthz, and /metrics in Prometheus's text format. */
#pragma once
#include "api/http/request.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

void serve_health(Request *request);
void serve_metrics(Request *request);
