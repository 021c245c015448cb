/* A real cluster on loopback, in the test's scratch folder: nats-server, kith and, if asked for,
 * nginx with docker/cluster/nginx.conf. Node n keeps its worlds in the folder "node<n>", and is
 * placed n-th for the world "inn".
 *
 *     Rig *rig = rig_with_nodes(1, "");
 *     expect(201, rig->nodes[0], "PUT /v1/worlds/inn", INN);
 *     server_kill(rig->nodes[await_leader(rig, "inn")]);
 */
#pragma once
#include "server/cluster/stream.h"
#include "tests/support/served.h"

#define INN                                                                                        \
    "{'places': [{'id': 'inn'}], 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': "   \
    "'inn'}]}"

enum { BROKERS_LIMIT = 3, NODES_LIMIT = 5 };

typedef struct {
    int broker_count;
    pid_t brokers[BROKERS_LIMIT];
    int broker_ports[BROKERS_LIMIT], route_ports[BROKERS_LIMIT], node_ports[NODES_LIMIT];
    const char *broker_options, *node_options; /* For those that start from now on. */
    const char *urls;                          /* Of the brokers. */
    const char *headers;                       /* That the functions below send, each after "\n". */
    Served *nodes[NODES_LIMIT];
    Served front;
    pid_t load;
    Broker *broker;
} Rig;

/* The last of a file's text. */
const char *end_of(const char *name);
/* The first of so many ports in a row, which are the test's alone. */
int free_ports(int count);
/* Starts a bash command that is ended with the test. Its standard error is added to the file. */
pid_t launch(const char *log, const char *format, ...) PRINTS(2);
/* Sends the signal and waits. Gives the status, and clears the pid. */
int finish(pid_t *process, int signal);
/* Sends SIGSTOP, and waits until it has taken hold. */
void freeze(pid_t process);
/* A file's full path, from its path in the project. */
const char *project_file(const char *path);

/* With nothing running yet. */
Rig *rig_new(int brokers);
/* Starts its brokers, and two nodes, and waits until those have found each other. */
void rig_start(Rig *rig);
/* Starts its brokers and nodes, and waits until the nodes have found each other. */
Rig *rig_of(int brokers, int nodes, const char *node_options);
/* The same, with two nodes. */
Rig *rig_with_nodes(int brokers, const char *node_options);
/* One broker, and node 1 alone, on which "inn" has had one note and fallen asleep. */
Rig *rig_asleep_on_node_1(const char *node_options);
/* One broker. Node 0 has "inn", and tells the others to reach it at node 4's port. */
Rig *rig_with_unreachable_keeper(int copies, int nodes);
void broker_start(Rig *rig, int n);
Served *node_start(Rig *rig, int n);
void await_nodes(Rig *rig, int n, int count);
/* In front of the nodes that have been started, and at least the first two. */
Served *front_start(Rig *rig);
/* With this file of the project as its nodes.conf, changed by the sed script `edit`. */
Served *front_start_with(Rig *rig, const char *nodes_file, const char *edit);
bool has_copy(int n, const char *world);
/* False once the brokers say that it has none. */
bool has_stream(Rig *rig, const char *world);
int open_worlds(Rig *rig, int n);
/* Whether any node's log has the text. */
bool has_logged(const char *text);
/* The test's own connection. */
Broker *rig_broker(Rig *rig);
/* The stream that the world has, or will have when it next wakes. */
WorldStream *stream_of(Rig *rig, const char *world);

/* A GET under /v1/worlds/, by a node that has caught up. It is repeated while it gets 503. */
json_t *fresh(Rig *rig, const Served *node, const char *format, ...) PRINTS(3);
/* A request that is repeated while it gets 503, and must then have this status. */
json_t *insist(int status, Rig *rig, const Served *node, const char *request, const char *body);
/* Sends the input `log`, with a key of this number, and gives its seq. */
int note(Rig *rig, const Served *node, const char *world, int number);
/* Where node n is placed for the world among the first `nodes`, from 0. */
int place_of(int n, int nodes, const char *world);
bool leads(Rig *rig, int n, const char *world);
/* Which of the nodes that are running leads, once one does. */
int await_leader(Rig *rig, const char *world);
/* That every node that is running has the same hash, cursor and inputs. Gives the inputs. */
int assert_one_world(Rig *rig, const char *world);

/* Starts kith-load through nginx, and gives the name of its world once that is under way. */
const char *load_start(Rig *rig);
/* Waits until the world has taken some more inputs, as this node sees it. */
void await_progress(Rig *rig, const Served *node, const char *world);
/* Lets it run a little longer. It must have verified all that it was told, and every node must then
 * agree. */
void load_finish(Rig *rig, const char *world);
/* Ends kith-load, which must have verified all that it was told, and gives its report. */
json_t *load_report(Rig *rig);
