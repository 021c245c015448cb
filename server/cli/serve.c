/* kith serve: reads its options, opens the worlds, and runs the API until it is told to stop. */
#include "api/api.h"
#include "api/routes/orders.h"
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include "server/cli/watch.h"
#include "server/cluster/cluster.h"
#include "server/files/bundle.h"
#include "server/process/listener.h"
#include "server/process/log.h"
#include "server/process/signals.h"
#include "server/runner/host.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TOKEN_LIMIT = 1024, DESCRIPTORS_WANTED = 1 << 18, DESCRIPTORS_A_WORLD = 10 };
enum { COPIES_LIMIT = 1000 };

/* About two hours of a busy day. A follower that falls further behind needs a replay, which in a
 * large world is too slow to catch up. */
enum { EVENT_BYTES_A_PERSON = 1536 };

static const CliOption options[] = {
    {"data", "DIR", "kith-data", "The folder of stored worlds, one <name>.db each."},
    {"listen", "HOST:PORT", "127.0.0.1:8080", "Where to listen. Port 0 picks a free one."},
    {"speed", "N", "1", "Game minutes per real second, for the worlds that this start creates."},
    {"reset", NULL, NULL, "Trash the stored worlds that the WORLDs name, and begin them anew."},
    {"watch", NULL, NULL, "Apply the WORLD files' edits to the running worlds, as logged inputs."},
    {"token-file", "FILE", NULL,
     "Holds the token that clients must send. KITH_TOKEN may hold it instead."},
    {"allow-origin", "ORIGIN", NULL,
     "Lets pages from this origin call the server. Repeat it, or put commas between."},
    {"event-memory", "MIB", "16",
     "How much of each world's recent events to keep in memory. Unless this is given, a large "
     "world keeps 1.5 KiB a person."},
    {"index-days", "DAYS", "90",
     "How many game days each world's history index covers; 0 for none."},
    {"close-after", "SECONDS", "300",
     "Close a paused world that nobody has asked for in this long. Its next request opens it."},
    {"idle-memory", "MIB", "128",
     "The memory for paused worlds that are not in use. Past it, the longest idle close first."},
    {"idle-timeout", "SECONDS", "60", "Close a connection that is idle or stalled for this long."},
    {"log-format", "FORMAT", "auto", "json, text, or auto: text on a terminal and else json."},
    {"nats", "URL,...", NULL,
     "Join the cluster on these NATS servers. A URL may hold USER:PASSWORD@ or TOKEN@, and tls:// "
     "demands TLS."},
    {"copies", "N", "3", "How many of a cluster's nodes keep each world, counting its leader."},
    {"advertise", "URL", NULL, "Where the other nodes reach this one, if not where it listens."},
    {"nats-creds", "FILE", NULL, "A NATS credentials file, with a user's JWT and seed."},
    {"nats-ca", "FILE", NULL, "The certificates that vouch for the NATS servers. It demands TLS."},
    {"nats-cert", "FILE", NULL, "This node's certificate, for NATS servers that ask for one."},
    {"nats-key", "FILE", NULL, "The private key of that certificate."},
    {0},
};

typedef struct {
    double speed, event_mebibytes, index_days, idle_seconds, close_seconds, idle_mebibytes;
    double copies;
    char token[TOKEN_LIMIT + 2];
    Guard guard;
    BrokerOptions broker; /* Its `urls` are NULL without a cluster. */
} Settings;

static bool read_token_file(const char *path, char *token)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return !complain(STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    size_t size = fread(token, 1, TOKEN_LIMIT + 1, file);
    fclose(file);
    while (size && strchr(" \t\r\n", token[size - 1]))
        size--;
    token[size] = '\0';
    return size || !complain(STATUS_USAGE, "%s: holds no token", path);
}

static bool read_token(const Arguments *arguments, Settings *settings)
{
    const char *path = option_text(arguments, "token-file"), *variable = getenv("KITH_TOKEN");
    if (path && !read_token_file(path, settings->token))
        return false;
    if (!path && variable)
        snprintf(settings->token, sizeof settings->token, "%s", variable);
    for (const char *c = settings->token; *c; c++)
        if (*c <= ' ' || *c > '~' || c - settings->token == TOKEN_LIMIT)
            return !complain(STATUS_USAGE,
                             "a token is at most %d printable ASCII characters, without spaces",
                             TOKEN_LIMIT);
    settings->guard.token = *settings->token ? settings->token : NULL;
    return true;
}

static bool is_origin(const char *text)
{
    const char *host = strstr(text, "://");
    return strcmp(text, "*") == 0 || strcmp(text, "null") == 0 ||
           (host && host[3] && !strchr(host + 3, '/'));
}

static bool read_origins(const Arguments *arguments, Guard *guard)
{
    const char *list;
    for (int i = 0; (list = option_nth(arguments, "allow-origin", i)); i++) {
        while (*(list += strspn(list, ", "))) {
            char *origin = strndup(list, strcspn(list, ", "));
            list += strlen(origin);
            vec_push(&guard->origins, origin);
            if (!is_origin(origin))
                return !complain_of_usage(
                    arguments, "\"%s\" is not an origin, such as https://example.org:8000", origin);
        }
    }
    return true;
}

static bool names_a_file(const Arguments *arguments)
{
    for (int i = 0; i < arguments->operand_count; i++)
        if (can_watch(arguments->operands[i]))
            return true;
    return false;
}

static bool is_node_url(const char *url)
{
    size_t scheme = !strncmp(url, "http://", 7) ? 7 : !strncmp(url, "https://", 8) ? 8 : 0;
    for (const char *c = url + scheme; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".-_:[]", *c))
            return false;
    return scheme && url[scheme] && strlen(url) <= NODE_URL_LIMIT;
}

static bool read_cluster(const Arguments *arguments, BrokerOptions *broker)
{
    static const char *const files[] = {"nats-creds", "nats-ca", "nats-cert", "nats-key"};
    *broker =
        (BrokerOptions){option_text(arguments, "nats"), option_text(arguments, "nats-creds"),
                        option_text(arguments, "nats-ca"), option_text(arguments, "nats-cert"),
                        option_text(arguments, "nats-key")};
    const char *advertised = option_text(arguments, "advertise");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = option_text(arguments, files[i]);
        if (path && !broker->urls)
            return !complain_of_usage(arguments, "--%s needs --nats", files[i]);
        if (path && access(path, R_OK) < 0)
            return !complain(STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    }
    if (!broker->urls && option_nth(arguments, "copies", 0))
        return !complain_of_usage(arguments, "--copies needs --nats");
    if (!broker->urls)
        return !advertised || !complain_of_usage(arguments, "--advertise needs --nats");
    if (!broker->urls[strspn(broker->urls, ", ")])
        return !complain_of_usage(arguments, "--nats needs a URL, such as nats://127.0.0.1:4222");
    if (!broker->certificate != !broker->key)
        return !complain_of_usage(arguments, "--nats-cert and --nats-key go together");
    if (option_flag(arguments, "reset") || option_flag(arguments, "watch"))
        return !complain_of_usage(arguments, "--reset and --watch are not for a cluster's node");
    return !advertised || is_node_url(advertised) ||
           !complain_of_usage(
               arguments, "--advertise must be a URL with no path, such as http://10.0.0.5:8080");
}

static bool read_settings(const Arguments *arguments, Settings *settings)
{
    if (option_flag(arguments, "reset") && !arguments->operand_count)
        return !complain_of_usage(
            arguments, "--reset needs the worlds to begin anew, as in 'kith serve town --reset'");
    if (!log_set_format(option_text(arguments, "log-format")))
        return !complain_of_usage(arguments, "--log-format must be json, text or auto");
    log_aborts();
    if (option_flag(arguments, "watch") && !names_a_file(arguments))
        return !complain_of_usage(
            arguments, "--watch needs a world file, as in 'kith serve inn.json --watch'");
    return option_number(arguments, "speed", 0, SPEED_LIMIT, &settings->speed) &&
           option_number(arguments, "event-memory", 0, 1 << 20, &settings->event_mebibytes) &&
           option_number(arguments, "index-days", 0, 500000, &settings->index_days) &&
           option_number(arguments, "close-after", 0, 1e9, &settings->close_seconds) &&
           option_number(arguments, "idle-memory", 0, 1 << 30, &settings->idle_mebibytes) &&
           option_number(arguments, "idle-timeout", 1, 86400, &settings->idle_seconds) &&
           read_token(arguments, settings) && read_origins(arguments, &settings->guard) &&
           read_cluster(arguments, &settings->broker) &&
           option_whole(arguments, "copies", 1, COPIES_LIMIT, &settings->copies);
}

static bool add_world(Host *host, bool (*read)(WorldFile *file, const char *name), const char *name,
                      double speed, bool reset, Watcher *watcher)
{
    WorldFile file = {0};
    bool added = read(&file, name) && host_add_file(host, &file, real(fixed(speed)), reset) &&
                 (!watcher || !can_watch(name) || watcher_add(watcher, host, name, &file));
    world_file_free(&file);
    return added;
}

static bool open_worlds(Host *host, const Arguments *arguments, double speed, Watcher *watcher)
{
    if (!host_add_stored(host))
        return false;
    for (int i = 0; i < arguments->operand_count; i++)
        if (!add_world(host, world_file_read, arguments->operands[i], speed,
                       option_flag(arguments, "reset"), watcher))
            return false;
    return !host_is_empty(host) || add_world(host, world_file_bundled, "town", speed, false, NULL);
}

/* NULL, having complained, if it cannot. */
static Cluster *join_cluster(Host *host, const Arguments *arguments, const Settings *settings,
                             const char *own_url)
{
    const char *url = option_text(arguments, "advertise");
    if (!url && (strstr(own_url, "//0.0.0.0:") || strstr(own_url, "//[::]:"))) {
        complain_of_usage(arguments, "a node that listens on every address needs --advertise");
        return NULL;
    }
    Cluster *cluster =
        cluster_open(host, &(ClusterOptions){option_text(arguments, "data"), url ? url : own_url,
                                             (int)settings->copies, settings->broker});
    bool joined = cluster;
    for (int i = 0; joined && i < arguments->operand_count; i++) {
        WorldFile file = {0};
        joined = world_file_read(&file, arguments->operands[i]) &&
                 cluster_add_file(cluster, &file, real(fixed(settings->speed)));
        world_file_free(&file);
    }
    if (joined && cluster_start(cluster))
        return cluster;
    cluster_close(cluster);
    return NULL;
}

static unsigned descriptors_possible(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < DESCRIPTORS_WANTED ? limit.rlim_max : DESCRIPTORS_WANTED;
    setrlimit(RLIMIT_NOFILE, &limit);
    return (unsigned)limit.rlim_cur;
}

static void announce(Host *host, const char *url)
{
    printf("%s\n", url);
    fflush(stdout);
    log_event(LOG_INFO, "listening", NULL, "version " KITH_VERSION " listens at %s", url);
    RunnerList worlds = host_list(host);
    EACH (Runner *, runner, worlds) {
        Summary summary = runner_summary(*runner);
        log_event(LOG_INFO, "serving", summary.name,
                  "serving %s/v1/worlds/%s: %u people, speed %.15g", url, summary.name,
                  summary.people, summary.speed);
        runner_release(*runner);
    }
    vec_free(&worlds);
}

static bool serve_worlds(Host *host, ApiOptions *api_options, const char *url, int stop)
{
    VEC(Asset) assets = {0};
    for (const Bundled *file = bundle; file->path; file++)
        if (strncmp(file->path, "web/", 4) == 0)
            vec_push(&assets, (Asset){file->path + 4, file->bytes, file->size});
    api_options->assets = assets.at;
    api_options->asset_count = assets.count;
    Api *api = api_open(host, api_options);
    if (api) {
        announce(host, url);
        if (!api_options->cluster)
            host_survey(host);
        api_run(api, stop);
        api_close(api);
    } else {
        complain(STATUS_USAGE, "cannot start the HTTP server");
    }
    vec_free(&assets);
    return api;
}

static int serve(const Arguments *arguments, const Settings *settings)
{
    Listening listening;
    int status = listen_at(option_text(arguments, "listen"), settings->guard.token, &listening);
    if (status != STATUS_OK)
        return status;
    /* A quarter of the descriptors are kept for the worlds' files. */
    unsigned quarter = descriptors_possible() / 4;
    ApiOptions api_options = {listening.socket, &settings->guard, (unsigned)settings->idle_seconds,
                              3 * quarter};
    size_t event_bytes_a_person =
        option_nth(arguments, "event-memory", 0) ? 0 : EVENT_BYTES_A_PERSON;
    int stop = signals_catch_stop();
    Host *host = host_new(option_text(arguments, "data"),
                          (HostOptions){{(size_t)(settings->event_mebibytes * (1 << 20)),
                                         fixed(settings->index_days * 1440), event_bytes_a_person},
                                        settings->close_seconds,
                                        settings->idle_mebibytes * (1 << 20),
                                        quarter / DESCRIPTORS_A_WORLD,
                                        settings->broker.urls != NULL});
    Watcher *watcher = option_flag(arguments, "watch") ? watcher_new() : NULL;
    bool ready =
        settings->broker.urls
            ? (api_options.cluster = join_cluster(host, arguments, settings, listening.url)) != NULL
            : open_worlds(host, arguments, settings->speed, watcher) && host_start(host) &&
                  (!watcher || watcher_start(watcher));
    bool served = ready && serve_worlds(host, &api_options, listening.url, stop);
    cluster_close(api_options.cluster);
    watcher_free(watcher);
    host_free(host);
    close(stop);
    if (served)
        log_event(LOG_INFO, "stopped", NULL, "stopped");
    return served ? STATUS_OK : STATUS_USAGE;
}

static int run(const Arguments *arguments)
{
    Settings settings = {0};
    int status = read_settings(arguments, &settings) ? serve(arguments, &settings) : STATUS_USAGE;
    EACH (char *, origin, settings.guard.origins)
        free(*origin);
    vec_free(&settings.guard.origins);
    return status;
}

const Command serve_command = {
    .name = "serve",
    .operands = "[WORLD...]",
    .least = 0,
    .most = 1000,
    .summary = "Serve worlds over HTTP",
    .doc = "Serves every world in the data folder, first creating those that the WORLD files name, "
           "each under its file's stem. With neither, it creates the bundled town, unless it joins "
           "a cluster with --nats. The first line "
           "on standard output is the base URL. Listening beyond loopback needs a token. SIGTERM "
           "or Ctrl-C stops it cleanly, and nothing acknowledged is lost however it stops.",
    .example = "kith serve inn.json --speed 10 --listen 127.0.0.1:9000",
    .options = options,
    .environment = true,
    .run = run,
};
