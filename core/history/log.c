#include "core/history/log.h"
#include "core/base/memory.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Writing */

void put_hashes(Writer *out, const Record *check)
{
    put_raw(out, check->text + 1, strlen(check->text) - strlen("{}"));
}

void put_record(Writer *out, const Record *record)
{
    if (record->kind == RECORD_CLOCK || record->kind == RECORD_ANSWER)
        return;
    put_object(out);
    if (record->kind == RECORD_BEGIN) {
        put_int(put_key(out, "kith"), LOG_FORMAT);
        put_int(put_key(out, "rules"), record->rules);
        put_raw(put_key(out, "world"), record->text, record->size);
    } else if (record->kind == RECORD_EPOCH) {
        put_fixed(put_key(out, "t"), record->at.t);
        put_int(put_key(out, "rules"), record->rules);
        put_raw(put_key(out, "snapshot"), record->text, record->size);
    } else if (record->kind == RECORD_INPUT) {
        put_int(put_key(out, "seq"), record->at.inputs);
        put_fixed(put_key(out, "t"), record->at.t);
        put_text(put_key(out, "method"), record->text);
        put_raw(put_key(out, "args"), record->args, strlen(record->args));
    } else {
        put_fixed(put_key(out, "t"), record->at.t);
        put_hashes(out, record);
        if (record->end)
            put_bool(put_key(out, "end"), true);
    }
    put_object_end(out);
    put_newline(out);
}

/* Reading a line's members */

static bool read_hex(const json_t *json, uint64_t *bits)
{
    const char *text = json_string_value(json);
    if (!text || strlen(text) != 16 || strspn(text, "0123456789abcdefABCDEF") != 16)
        return false;
    *bits = strtoull(text, NULL, 16);
    return true;
}

bool read_hashes(const json_t *object, Record *check, Writer *text)
{
    bool read = read_hex(json_object_get(object, "hash"), &check->hash);
    writer_clear(text);
    put_object(text);
    put_hex(put_key(text, "hash"), check->hash);
    put_object(put_key(text, "parts"));
    const char *module;
    json_t *part;
    json_object_foreach (json_object_get(object, "parts"), module, part) {
        uint64_t bits = 0;
        read = read && read_hex(part, &bits);
        put_hex(put_key(text, module), bits);
    }
    put_object_end(text);
    put_object_end(text);
    check->text = writer_text(text);
    return read;
}

static bool only_keys(json_t *line, const char *const *keys, Errors *errors)
{
    const char *key;
    json_t *value;
    json_object_foreach (line, key, value) {
        Nearest nearest = {.to = key};
        bool known = !strcmp(key, "comment");
        for (const char *const *valid = keys; *valid; valid++) {
            known |= !strcmp(key, *valid);
            nearest_offer(&nearest, *valid);
        }
        if (!known)
            return refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, key), "key", &nearest);
    }
    return true;
}

static bool read_time(const json_t *line, Fixed *t, Errors *errors)
{
    const json_t *json = json_object_get(line, "t");
    if (!json_is_number(json) || fabs(json_number_value(json)) > real(FX_MAX))
        return refuse(errors, PATH_KEY(NULL, "t"), "must be a number of game minutes, up to 1e9");
    *t = fixed(json_number_value(json));
    return true;
}

static bool read_whole(const json_t *line, const char *key, double most, int64_t *whole,
                       Errors *errors)
{
    const json_t *json = json_object_get(line, key);
    double number = json_number_value(json);
    if (!json_is_number(json) || number < 0 || number > most || number != floor(number))
        return refuse(errors, PATH_KEY(NULL, key), "must be a whole number");
    *whole = (int64_t)number;
    return true;
}

static bool read_rules(const json_t *line, Record *record, Errors *errors)
{
    int64_t rules = 0;
    bool read = read_whole(line, "rules", INT32_MAX, &rules, errors);
    record->rules = (int)rules;
    return read;
}

/* Reading lines */

bool is_log(JsonText text)
{
    JsonText whole = json_text_of(text.at, text.size), rest = whole, key, value;
    return json_text_next(&rest, &key, &value) && json_text_is(key, "kith") &&
           json_text_get(whole, "world").at;
}

typedef struct {
    WorldHistory history;
    ByteSource source;
    bool after_return; /* The last byte was a CR. */
    bool inputs_only;
    int64_t line, inputs;
    bool begun, ended;
    bool unfinished; /* The line has no newline. */
    Writer text;
    json_t *json;
    Writer part;    /* The line's arguments or hashes, written anew. */
    JsonText large; /* The line's definition or snapshot, which is left unparsed. */
} LogReader;

enum { INPUT_LINE_LIMIT = 256 << 20 };

static bool is_blank(JsonText line)
{
    return strspn(line.at, " \t") == line.size;
}

/* CRLF and CR both come as one newline. */
static int next_byte(LogReader *reader, Fault *fault)
{
    int byte = reader->source.next(reader->source.context, fault);
    if (byte == '\n' && reader->after_return)
        byte = reader->source.next(reader->source.context, fault);
    reader->after_return = byte == '\r';
    return reader->after_return ? '\n' : byte;
}

/* Reads up to the next line that is not blank. */
static ReadResult read_line(LogReader *reader, JsonText *line, Fault *fault)
{
    do {
        writer_clear(&reader->text);
        char piece[4096];
        size_t size = 0;
        int byte;
        while ((byte = next_byte(reader, fault)) > 0 && byte != '\n') {
            piece[size++] = (char)byte;
            if (size < sizeof piece)
                continue;
            put_bytes(&reader->text, piece, size);
            size = 0;
            if (reader->inputs_only && reader->text.size > INPUT_LINE_LIMIT)
                break;
        }
        put_bytes(&reader->text, piece, size);
        if (byte == SOURCE_FAILED) {
            reader->line++;
            return READ_FAILED;
        }
        if (byte == SOURCE_END && !reader->text.size)
            return READ_END;
        reader->line++;
        reader->unfinished = byte == SOURCE_END;
        if (byte != SOURCE_END && byte != '\n') {
            fault_set(fault, FAULT_DAMAGED, "%s",
                      byte ? "the line is longer than 256 MiB"
                           : "it holds NUL bytes; save it as UTF-8");
            return READ_FAILED;
        }
        *line = json_text_of(writer_text(&reader->text), reader->text.size);
    } while (is_blank(*line));
    return READ_RECORD;
}

/* A definition or a snapshot can be far too large to hold as a tree, so a 0 stands in for it. */
static json_t *parse_line(LogReader *reader, JsonText line, Errors *errors)
{
    reader->large = reader->inputs_only ? (JsonText){0}
                                        : json_text_get(line, reader->begun ? "snapshot" : "world");
    int depth = reader->inputs_only ? JSON_DEPTH_LIMIT + 1 : RECORD_DEPTH_LIMIT;
    if (!reader->large.at)
        return json_parse(line.at, line.size, depth, errors);
    const char *after = reader->large.at + reader->large.size;
    Writer rest = {0};
    put_bytes(&rest, line.at, (size_t)(reader->large.at - line.at));
    put_bytes(&rest, "0", 1);
    put_bytes(&rest, after, (size_t)(line.at + line.size - after));
    json_t *json = json_parse(writer_text(&rest), rest.size, depth, errors);
    writer_free(&rest);
    return json;
}

static bool read_beginning(LogReader *reader, Record *record, Errors *errors)
{
    int64_t format = 0;
    if (!json_object_get(reader->json, "kith"))
        return refuse(errors, NULL, "this is not a log, which begins {\"kith\": %d, ", LOG_FORMAT);
    if (!read_whole(reader->json, "kith", INT32_MAX, &format, errors))
        return false;
    if (format > LOG_FORMAT)
        return refuse_as(errors, ERROR_TOO_NEW, NULL,
                         "it has format %lld, and this kith reads up to %d: use a newer kith",
                         (long long)format, LOG_FORMAT);
    if (!reader->large.at)
        return refuse(errors, PATH_KEY(NULL, "world"), "is missing");
    reader->begun = true;
    *record = (Record){.kind = RECORD_BEGIN, .text = reader->large.at, .size = reader->large.size};
    return read_rules(reader->json, record, errors);
}

static bool read_epoch(LogReader *reader, Record *record, Errors *errors)
{
    *record = (Record){.kind = RECORD_EPOCH, .text = reader->large.at, .size = reader->large.size};
    return read_time(reader->json, &record->at.t, errors) &&
           read_rules(reader->json, record, errors);
}

static bool read_check(LogReader *reader, Record *record, Errors *errors)
{
    reader->ended = json_is_true(json_object_get(reader->json, "end"));
    *record = (Record){.kind = RECORD_CHECK, .at.inputs = reader->inputs, .end = reader->ended};
    return read_time(reader->json, &record->at.t, errors) &&
           (read_hashes(reader->json, record, &reader->part) ||
            refuse(errors, NULL, "each hash must be sixteen hex digits"));
}

static bool read_input(LogReader *reader, Record *record, Errors *errors)
{
    static const char *const keys[] = {"seq", "t", "method", "args", NULL};
    json_t *line = reader->json;
    if (reader->inputs_only && json_object_get(line, "kith"))
        return refuse(errors, NULL, "this is a whole log, where only input lines are wanted");
    if (!only_keys(line, keys, errors))
        return false;
    if (!json_object_get(line, "args"))
        json_object_set_new(line, "args", json_object());
    writer_clear(&reader->part);
    put_json(&reader->part, json_object_get(line, "args"));
    *record = (Record){.kind = RECORD_INPUT,
                       .at.inputs = reader->inputs + 1,
                       .text = json_string_value(json_object_get(line, "method")),
                       .args = writer_text(&reader->part)};
    if (!record->text)
        return refuse(errors, PATH_KEY(NULL, "method"), "must be the name of an input");
    if (!reader->inputs_only && !read_whole(line, "seq", 0x1p53, &record->at.inputs, errors))
        return false;
    reader->inputs = record->at.inputs;
    return read_time(line, &record->at.t, errors);
}

static bool read_record(LogReader *reader, Record *record, Errors *errors)
{
    if (reader->inputs_only)
        return read_input(reader, record, errors);
    if (!reader->begun)
        return read_beginning(reader, record, errors);
    if (reader->ended)
        return refuse(errors, NULL, "the log goes on after its end");
    if (reader->large.at)
        return read_epoch(reader, record, errors);
    if (json_object_get(reader->json, "hash"))
        return read_check(reader, record, errors);
    return read_input(reader, record, errors);
}

/* The parser sees one line at a time, so its "line 1" is removed from the message. */
static void refuse_line(Error *error, Fault *fault)
{
    char *said = error->kind == ERROR_SYNTAX ? strstr(error->detail, "line 1, ") : NULL;
    if (said)
        memmove(said, said + strlen("line 1, "), strlen(said) - strlen("line 1, ") + 1);
    fault_set(fault, error->kind == ERROR_TOO_NEW ? FAULT_TOO_NEW : FAULT_DAMAGED, "%s%s%s",
              error->pointer, *error->pointer ? ": " : "", error->detail);
}

static ReadResult read_next(LogReader *reader, Record *record, Fault *fault)
{
    json_decref(reader->json);
    reader->json = NULL;
    bool end_is_due = !reader->inputs_only && !reader->ended;

    JsonText line;
    ReadResult read = read_line(reader, &line, fault);
    if (read == READ_END && end_is_due && !reader->begun)
        fault_set(fault, FAULT_DAMAGED, "the log is empty");
    else if (read == READ_END && end_is_due)
        fault_set(fault, FAULT_CUT_SHORT, "the log is cut short: it has no end");
    if (read != READ_RECORD)
        return end_is_due ? READ_FAILED : read;

    Errors errors = {0};
    if (line.at[strspn(line.at, " \t")] == '{')
        reader->json = parse_line(reader, line, &errors);
    else
        refuse(&errors, NULL, "each line must be one JSON object");
    if (reader->json && read_record(reader, record, &errors))
        return READ_RECORD;
    bool of_a_log = reader->begun || !strncmp(line.at, "{\"kith\"", 7);
    if (!reader->json && reader->unfinished && end_is_due && of_a_log)
        fault_set(fault, FAULT_CUT_SHORT, "the log is cut short in the middle of a line");
    else
        refuse_line(&errors.list.at[0], fault);
    errors_free(&errors);
    return READ_FAILED;
}

static ReadResult log_next(WorldHistory *history, Record *record, Fault *fault)
{
    LogReader *reader = (LogReader *)history;
    ReadResult read = read_next(reader, record, fault);
    if (read == READ_RECORD)
        record->line = reader->line;
    else if (read == READ_FAILED)
        fault->line = reader->line;
    return read;
}

static void log_close(WorldHistory *history)
{
    LogReader *reader = (LogReader *)history;
    json_decref(reader->json);
    writer_free(&reader->text);
    writer_free(&reader->part);
    free(reader);
}

WorldHistory *lines_history(ByteSource source, bool inputs_only)
{
    LogReader *reader = mem_new(sizeof *reader);
    *reader = (LogReader){.history = {.next = log_next, .close = log_close},
                          .source = source,
                          .inputs_only = inputs_only};
    return &reader->history;
}
