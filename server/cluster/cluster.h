/* Starting and stopping a node of a cluster. A call that fails has written why to standard error.
 * requests.h has the calls that serve requests, and docs/operations/cluster.md describes what a
 * cluster promises. */
#pragma once
#include "server/cluster/broker.h"
#include "server/cluster/requests.h"
#include "server/files/world_file.h"

typedef struct {
    const char *folder; /* The host's. */
    const char *url;    /* Where the other nodes reach this one. */
    int copies;
    BrokerOptions broker;
} ClusterOptions;

/* Finds the replicas in the host's folder. Any other world there joins the cluster. */
Cluster *cluster_open(Host *host, const ClusterOptions *options);
/* Makes a world from the file, unless the cluster has one of that name. Call it before
 * cluster_start. */
bool cluster_add_file(Cluster *cluster, WorldFile *file, double speed);
bool cluster_start(Cluster *cluster);
/* Stops the node's worlds, and hands those that it led to the other nodes. */
void cluster_close(Cluster *cluster);
