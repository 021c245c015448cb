#include "tests/server/cluster/rig.h"
#include "core/base/memory.h"
#include "server/cluster/placement.h"
#include "server/cluster/shelf.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Below those that the system gives out, since a process must find its port free when it restarts.
 */
enum { FIRST_PORT = 10000, BLOCK_PORTS = 16, BLOCK_COUNT = 1375 };
enum { INPUTS_A_SECOND = 40 };

__attribute__((constructor)) static void go_side_by_side(void)
{
    suites_go_side_by_side = true;
}

const char *end_of(const char *name)
{
    const char *text = file_exists(name) ? read_file(name) : "";
    return text + (strlen(text) > 3000 ? strlen(text) - 3000 : 0);
}

/* Processes */

/* A socket that holds the port, or -1 if another does. */
static int hold_port(int port)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_ge(holder, 0);
    if (bind(holder, (struct sockaddr *)&address, sizeof address) == 0)
        return holder;
    close(holder);
    return -1;
}

static bool is_free(int port)
{
    int holder = hold_port(port);
    return holder >= 0 && close(holder) == 0;
}

/* A block's first port is held until the test's process ends, which keeps other tests out of it. */
int free_ports(int count)
{
    ck_assert_int_lt(count, BLOCK_PORTS);
    for (;;) {
        int block = FIRST_PORT + BLOCK_PORTS * (int)arc4random_uniform(BLOCK_COUNT), found = 0;
        if (hold_port(block) < 0)
            continue;
        while (found < count && is_free(block + 1 + found))
            found++;
        if (found == count)
            return block + 1;
    }
}

pid_t launch(const char *log, const char *format, ...)
{
    Writer command = {0};
    va_list values;
    va_start(values, format);
    put_vformat(&command, format, values);
    va_end(values);
    const char *script = text_of("exec %s 2>>%s", writer_text(&command), log), *place = scratch("");
    writer_free(&command);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (chdir(place) == 0)
            execlp("bash", "bash", "-c", script, NULL);
        _exit(127);
    }
    return child;
}

int finish(pid_t *process, int signal)
{
    int status = 0;
    if (*process) {
        kill(*process, signal);
        waitpid(*process, &status, 0);
    }
    *process = 0;
    return status;
}

void freeze(pid_t process)
{
    kill(process, SIGSTOP);
    ck_assert_int_eq(waitpid(process, NULL, WUNTRACED), process);
}

const char *project_file(const char *path)
{
    char *absolute = at_test_end(free, realpath(path, NULL));
    ck_assert_msg(absolute, "there is no %s", path);
    return absolute;
}

/* The rig */

static void rig_free(void *context)
{
    Rig *rig = context;
    finish(&rig->load, SIGKILL);
    finish(&rig->front.pid, SIGTERM);
    if (rig->broker)
        broker_close(rig->broker);
    for (int n = 0; n < BROKERS_LIMIT; n++)
        finish(&rig->brokers[n], SIGKILL);
    free(rig);
}

Rig *rig_new(int brokers)
{
    Rig *rig = at_test_end(rig_free, mem_new(sizeof *rig));
    *rig = (Rig){brokers, .broker_options = "", .node_options = "", .urls = "", .headers = ""};
    int port = free_ports(2 * brokers + NODES_LIMIT + 1);
    for (int n = 0; n < brokers; n++) {
        rig->broker_ports[n] = port++;
        rig->route_ports[n] = port++;
        rig->urls =
            text_of("%s%snats://127.0.0.1:%d", rig->urls, n ? "," : "", rig->broker_ports[n]);
    }
    for (int n = 0; n < NODES_LIMIT; n++)
        rig->node_ports[n] = port++;
    rig->front.port = port;
    return rig;
}

void broker_start(Rig *rig, int n)
{
    const char *cluster = "", *log = text_of("nats%d.log", n);
    if (rig->broker_count > 1)
        cluster = text_of("--cluster_name kith --cluster nats://127.0.0.1:%d --routes ",
                          rig->route_ports[n]);
    for (int other = 0; rig->broker_count > 1 && other < rig->broker_count; other++)
        cluster =
            text_of("%s%snats://127.0.0.1:%d", cluster, other ? "," : "", rig->route_ports[other]);
    unlink(scratch(log));
    rig->brokers[n] = launch(log,
                             "nats-server --jetstream --store_dir nats%d --name nats%d"
                             " --addr 127.0.0.1 --port %d %s %s",
                             n, n, rig->broker_ports[n], cluster, rig->broker_options);
    for (int tries = 0; !file_exists(log) || !strstr(read_file(log), "Server is ready"); nap(0.05))
        ck_assert_msg(++tries < 900, "NATS did not start: %s", end_of(log));
}

static int32_t node_number(int n)
{
    int32_t number = 1;
    for (; n; n--) {
        uint64_t above = placement_score(number, "inn");
        for (number++; placement_score(number, "inn") > above;)
            number++;
    }
    return number;
}

int place_of(int n, int nodes, const char *world)
{
    int place = 0;
    for (int other = 0; other < nodes; other++)
        place +=
            placement_score(node_number(other), world) > placement_score(node_number(n), world);
    return place;
}

Served *node_start(Rig *rig, int n)
{
    output_of("mkdir -p node%d; echo %d >node%d/node", n, node_number(n), n);
    return rig->nodes[n] = serve("--data node%d --listen 127.0.0.1:%d --nats %s %s", n,
                                 rig->node_ports[n], rig->urls, rig->node_options);
}

static const char *metrics_of(Rig *rig, int n)
{
    return http(rig->nodes[n], text_of("GET /metrics%s", rig->headers), NULL).body;
}

void await_nodes(Rig *rig, int n, int count)
{
    AWAIT(strstr(metrics_of(rig, n), text_of("\nkith_cluster_nodes %d\n", count)));
}

static void nodes_start(Rig *rig, int count)
{
    for (int n = 0; n < count; n++)
        node_start(rig, n);
    for (int n = 0; n < count; n++)
        await_nodes(rig, n, count);
}

void rig_start(Rig *rig)
{
    for (int n = 0; n < rig->broker_count; n++)
        broker_start(rig, n);
    nodes_start(rig, 2);
}

Rig *rig_of(int brokers, int nodes, const char *node_options)
{
    Rig *rig = rig_new(brokers);
    rig->node_options = node_options;
    if (strstr(node_options, "--token-file token")) {
        write_file("token", "secret");
        rig->headers = "\nAuthorization: Bearer secret";
    }
    for (int n = 0; n < brokers; n++)
        broker_start(rig, n);
    nodes_start(rig, nodes);
    return rig;
}

Rig *rig_with_nodes(int brokers, const char *node_options)
{
    return rig_of(brokers, 2, node_options);
}

bool has_copy(int n, const char *world)
{
    return file_exists(text_of("node%d/%s.db", n, world));
}

bool has_stream(Rig *rig, const char *world)
{
    Keys names = {0};
    bool has = !broker_stream_names(rig_broker(rig), text_of("kith.log.%s.*", world), &names,
                                    &(Fault){0}) ||
               names.count;
    keys_free(&names);
    return has;
}

int open_worlds(Rig *rig, int n)
{
    const char *name = "\nkith_open_worlds ";
    return (int)strtol(strstr(metrics_of(rig, n), name) + strlen(name), NULL, 10);
}

Served *front_start_with(Rig *rig, const char *nodes_file, const char *edit)
{
    Served *front = &rig->front;
    output_of("mkdir nginx && sed 's/listen 8080/listen 127.0.0.1:%d/' %s >nginx/nginx.conf &&"
              " sed '%s' %s >nginx/nodes.conf",
              front->port, project_file("docker/cluster/nginx.conf"), edit,
              project_file(nodes_file));
    front->pid = launch("nginx.log", "nginx -p $PWD/nginx -e stderr -c nginx.conf"
                                     " -g \"daemon off; user $(id -un) $(id -gn);\"");
    snprintf(front->url, sizeof front->url, "http://127.0.0.1:%d", front->port);
    for (int tries = 0; !file_exists("nginx/nginx.pid"); nap(0.05))
        ck_assert_msg(++tries < 900, "nginx did not start: %s", end_of("nginx.log"));
    return front;
}

Served *front_start(Rig *rig)
{
    const char *edit = "/:8082 /d; /:8081 /{";
    for (int n = 0; n < NODES_LIMIT; n++)
        if (n < 2 || rig->nodes[n])
            edit = text_of("%ss/:[0-9]* /:%d /p; ", edit, rig->node_ports[n]);
    return front_start_with(rig, "docker/cluster/nodes-by-address.conf", text_of("%sd}", edit));
}

bool has_logged(const char *text)
{
    return strstr(read_file("server.err"), text);
}

Broker *rig_broker(Rig *rig)
{
    Fault fault = {0};
    if (!rig->broker)
        rig->broker = broker_open(&(BrokerOptions){rig->urls}, &fault);
    ck_assert_msg(rig->broker, "%s", fault.detail);
    return rig->broker;
}

WorldStream *stream_of(Rig *rig, const char *world)
{
    WorldStream *stream = at_test_end(free, mem_new(sizeof *stream));
    Whereabouts found;
    AWAIT(shelf_locate(rig_broker(rig), world, &found, &(Fault){0}) && found.number);
    stream_init(stream, rig_broker(rig), world);
    stream_aim(stream, present_waking(&found));
    stream->number = found.number;
    return stream;
}

Rig *rig_with_unreachable_keeper(int copies, int nodes)
{
    Rig *rig = rig_new(1);
    broker_start(rig, 0);
    rig->node_options =
        text_of("--copies %d --advertise http://127.0.0.1:%d", copies, rig->node_ports[4]);
    insist(201, rig, node_start(rig, 0), "PUT /v1/worlds/inn", INN);
    rig->node_options = text_of("--copies %d", copies);
    for (int n = 1; n < nodes; n++)
        node_start(rig, n);
    await_nodes(rig, nodes - 1, nodes);
    return rig;
}

Rig *rig_asleep_on_node_1(const char *node_options)
{
    Rig *rig = rig_new(1);
    rig->node_options = text_of("--close-after 0 %s", node_options);
    broker_start(rig, 0);
    insist(201, rig, node_start(rig, 1), "PUT /v1/worlds/inn", INN);
    note(rig, rig->nodes[1], "inn", 1);
    AWAIT(!has_stream(rig, "inn") && !open_worlds(rig, 1));
    return rig;
}

/* Requests */

json_t *insist(int status, Rig *rig, const Served *node, const char *request, const char *body)
{
    Response response;
    AWAIT((response = http(node, text_of("%s%s", request, rig->headers), body)).status != 503);
    ck_assert_msg(response.status == status, "%s gave %d: %.500s\n%s", request, response.status,
                  response.body, end_of("server.err"));
    return response.json;
}

json_t *fresh(Rig *rig, const Served *node, const char *format, ...)
{
    char path[256];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);
    return insist(200, rig, node, text_of("GET /v1/worlds/%s\nKith-Fresh: true", path), NULL);
}

int note(Rig *rig, const Served *node, const char *world, int number)
{
    const char *request =
        text_of("POST /v1/worlds/%s/inputs/log\nIdempotency-Key: note-%d", world, number);
    return (int)number_at(
        insist(200, rig, node, request, text_of("{'kind': 'note', 'data': {'n': %d}}", number)),
        "seq");
}

static bool is_running(const Rig *rig, int n)
{
    return rig->nodes[n] && rig->nodes[n]->pid;
}

bool leads(Rig *rig, int n, const char *world)
{
    return is_running(rig, n) &&
           strstr(metrics_of(rig, n), text_of("\nkith_world_leading{world=\"%s\"} 1\n", world));
}

static int leader_of(Rig *rig, const char *world)
{
    for (int n = 0; n < NODES_LIMIT; n++)
        if (leads(rig, n, world))
            return n;
    return -1;
}

int await_leader(Rig *rig, const char *world)
{
    int leader;
    AWAIT((leader = leader_of(rig, world)) >= 0);
    return leader;
}

int assert_one_world(Rig *rig, const char *world)
{
    const char *first = NULL;
    int inputs = -1;
    for (int n = 0; n < NODES_LIMIT; n++) {
        if (!is_running(rig, n))
            continue;
        json_t *summary = fresh(rig, rig->nodes[n], "%s", world);
        inputs = (int)number_at(summary, "inputs");
        const char *seen = text_of(
            "%s %s %d %g", text_at(fresh(rig, rig->nodes[n], "%s/looks/hash", world), "result"),
            text_at(summary, "uid"), inputs, number_at(summary, "cursor"));
        first = first ? first : seen;
        ck_assert_str_eq(seen, first);
    }
    return inputs;
}

/* The load */

static const char *loaded_world(Rig *rig)
{
    json_t *first = at(fetch(rig->nodes[0], "/v1/worlds"), "worlds/0");
    return first && number_at(first, "inputs") > 0 ? text_at(first, "name") : NULL;
}

const char *load_start(Rig *rig)
{
    rig->load = launch("load.err",
                       "\"$KITH-load\" %s --keep --json --people 20 --speed 200 --seconds 200"
                       " --rate %d --writers 8 --pollers 2 --followers 4 --patience 40 >load.json",
                       front_start(rig)->url, INPUTS_A_SECOND);
    const char *world;
    AWAIT((world = loaded_world(rig)));
    AWAIT(leads(rig, place_of(0, 2, world), world));
    await_progress(rig, rig->nodes[1], world);
    return world;
}

void await_progress(Rig *rig, const Served *node, const char *world)
{
    double goal = number_at(fresh(rig, node, "%s", world), "inputs") + INPUTS_A_SECOND / 2.0;
    AWAIT(number_at(fresh(rig, node, "%s", world), "inputs") >= goal);
}

json_t *load_report(Rig *rig)
{
    ck_assert_msg(finish(&rig->load, SIGUSR1) == 0, "kith-load failed: %.800s\n%s",
                  read_file("load.err"), end_of("server.err"));
    json_t *report = kept(json_loads(read_file("load.json"), 0, NULL));
    assert_json(at(report, "verified"), "{'followers': 'ok', 'inputs': 'ok', 'replay': 'ok'}");
    ck_assert_msg(number_at(report, "inputs/failed") + number_at(report, "polls/failed") == 0,
                  "some requests were given up: %s", dumped(report));
    return report;
}

void load_finish(Rig *rig, const char *world)
{
    await_progress(rig, rig->nodes[0], world);
    await_progress(rig, rig->nodes[1], world);
    int inputs = (int)number_at(load_report(rig), "inputs/count");
    ck_assert_int_eq(assert_one_world(rig, world), inputs);
}
