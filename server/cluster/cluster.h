/* A node of a cluster. server/cluster/requests.h has what a request may do with it; this is how the
 * server starts and stops it. Those that fail have complained to standard error.
 * docs/operations/cluster.md describes what it promises. */
#pragma once
#include "server/cluster/broker.h"
#include "server/cluster/requests.h"
#include "server/files/world_file.h"

/* Takes over the host's folder, and opens the replicas there. Any other world there moves in. `url`
 * is where the other nodes reach this one. */
Cluster *cluster_open(Host *host, const char *folder, const char *url, const BrokerOptions *broker);
/* Before it starts: makes a world from the file, unless the cluster has one of its name. */
bool cluster_add_file(Cluster *cluster, WorldFile *file, double speed);
bool cluster_start(Cluster *cluster);
/* Stops its worlds, and hands those that it led to the other nodes. */
void cluster_close(Cluster *cluster);
