#include "core/modules/relations/internal.h"
#include <stdlib.h>
#include <string.h>

Cause cause_now(const World *world)
{
    Cause entered = relations_state(world)->cause;
    return entered.exchange || entered.input ? entered
                                             : (Cause){.input = world_current_input(world)};
}

Cause cause_or_now(const World *world, Cause cause)
{
    return cause.exchange || cause.input ? cause : cause_now(world);
}

Cause cause_enter(World *world, Cause cause)
{
    Cause before = relations_state(world)->cause;
    relations_state(world)->cause = cause;
    return before;
}

static bool read_cause(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    Cause *cause = value;
    const char *exchange = json_string_value(json_object_get(json, "exchange"));
    if (exchange && !strncmp(exchange, "x:", 2))
        cause->exchange = strtoll(exchange + 2, NULL, 10);
    else
        cause->input = json_integer_value(json_object_get(json, "input"));
    return json_is_null(json) || cause->exchange > 0 || cause->input > 0 ||
           refuse(reader->errors, at, "must name an exchange or an input");
}

static void write_cause(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Cause *cause = value;
    put_object(out);
    if (cause->exchange) {
        char id[24], *start = id + sizeof id;
        for (int64_t rest = cause->exchange; rest > 0; rest /= 10)
            *--start = (char)('0' + rest % 10);
        *--start = ':';
        *--start = 'x';
        put_textn(put_key(out, "exchange"), start, (size_t)(id + sizeof id - start));
    } else {
        put_int(put_key(out, "input"), cause->input);
    }
    put_object_end(out);
}

static uint64_t hash_cause(const void *value)
{
    const Cause *cause = value;
    return luck_mix((uint64_t)cause->exchange, (uint64_t)cause->input);
}

const Codec cause_codec = {
    .name = "cause",
    .schema = "{\"type\": [\"object\", \"null\"], \"properties\": {\"exchange\": {\"type\": "
              "\"string\"}, \"input\": {\"type\": \"integer\"}}}",
    .read = read_cause,
    .write = write_cause,
    .hash = hash_cause,
    .numbers = true,
};
