#include "storage/formats/group.h"
#include "storage/formats/log.h"
#include <string.h>

/* Times are in millionths, and digests are signed, as in the tables. */

static void put_moment(Writer *out, Moment at)
{
    put_int(put_key(out, "t"), at.t);
    put_int(put_key(out, "inputs"), at.inputs);
}

static void put_answer(Writer *out, const Answer *answer)
{
    put_text(put_key(out, "key"), answer->key);
    put_int(put_key(out, "request"), (int64_t)answer->request);
    put_int(put_key(out, "status"), answer->status);
    put_int(put_key(out, "until"), answer->until);
    put_text(put_key(out, "body"), answer->body ? answer->body : "");
}

static void put_mark(Writer *out, const Record *mark)
{
    put_moment(out, mark->at);
    put_int(put_key(out, "events"), mark->at.events);
    json_t *speed = json_real(mark->speed);
    put_json(put_key(out, "speed"), speed);
    json_decref(speed);
}

void put_group_record(Writer *out, const Record *record)
{
    if (record->kind == RECORD_LANDMARK || record->kind == RECORD_CENSUS)
        return;
    put_object(out);
    switch (record->kind) {
    case RECORD_INPUT:
        put_moment(out, record->at);
        put_text(put_key(out, "method"), record->text);
        put_raw(put_key(out, "args"), record->args, strlen(record->args));
        break;
    case RECORD_CHECK:
        put_moment(out, record->at);
        put_hashes(out, record);
        break;
    case RECORD_CLOCK:
        put_mark(out, record);
        break;
    case RECORD_ANSWER:
        put_answer(out, &record->answer);
        break;
    case RECORD_SOURCE:
        put_int(put_key(out, "source"), (int64_t)record->source);
        break;
    case RECORD_TOKEN:
        put_text(put_key(out, "token"), record->text);
        if (record->json)
            put_json(put_key(out, "row"), record->json);
        break;
    case RECORD_BEGIN: /* These two never pass through a journal. */
    case RECORD_EPOCH:
    case RECORD_LANDMARK:
    case RECORD_CENSUS:
        break;
    }
    put_object_end(out);
    put_newline(out);
}

/* Reading */

static int64_t whole_at(const json_t *line, const char *key)
{
    return json_integer_value(json_object_get(line, key));
}

static const char *text_at(const json_t *line, const char *key)
{
    return json_string_value(json_object_get(line, key));
}

static Moment moment_at(const json_t *line)
{
    return (Moment){whole_at(line, "t"), whole_at(line, "inputs"), whole_at(line, "events")};
}

static bool read_record(const json_t *line, Record *record, Writer *part)
{
    *record = (Record){.at = moment_at(line)};
    if (text_at(line, "method")) {
        record->kind = RECORD_INPUT;
        record->text = text_at(line, "method");
        put_json(part, json_object_get(line, "args"));
        record->args = writer_text(part);
        return json_object_get(line, "args");
    }
    if (text_at(line, "key")) {
        record->kind = RECORD_ANSWER;
        record->answer =
            (Answer){text_at(line, "key"), (uint64_t)whole_at(line, "request"),
                     (int)whole_at(line, "status"), whole_at(line, "until"), text_at(line, "body")};
        return record->answer.body;
    }
    if (text_at(line, "token")) {
        record->kind = RECORD_TOKEN;
        record->text = text_at(line, "token");
        record->json = json_object_get(line, "row");
        return true;
    }
    if (json_object_get(line, "speed")) {
        record->kind = RECORD_CLOCK;
        record->speed = json_number_value(json_object_get(line, "speed"));
        return true;
    }
    if (json_object_get(line, "source")) {
        record->kind = RECORD_SOURCE;
        record->source = (uint64_t)whole_at(line, "source");
        return true;
    }
    record->kind = RECORD_CHECK;
    return read_hashes(line, record, part);
}

void group_close(GroupReader *reader)
{
    json_decref(reader->line);
    reader->line = NULL;
    writer_free(&reader->part);
}

ReadResult group_next(GroupReader *reader, Record *record, Fault *fault)
{
    group_close(reader);
    if (!reader->size)
        return READ_END;
    const char *end = memchr(reader->text, '\n', reader->size);
    size_t size = end ? (size_t)(end + 1 - reader->text) : reader->size;
    Errors errors = {0};
    reader->line = json_parse(reader->text, size, RECORD_DEPTH_LIMIT, &errors);
    errors_free(&errors);
    reader->text += size;
    reader->size -= size;
    if (reader->line && read_record(reader->line, record, &reader->part))
        return READ_RECORD;
    fault_set(fault, FAULT_DAMAGED, "a record from the leader cannot be read");
    return READ_FAILED;
}

/* Epochs */

void put_epoch_group(Writer *out, EpochGroup epoch)
{
    put_object(out);
    put_int(put_key(out, "epoch"), epoch.rules);
    put_moment(out, epoch.at);
    put_int(put_key(out, "events"), epoch.at.events);
    put_int(put_key(out, "hash"), (int64_t)epoch.hash);
    put_object_end(out);
    put_newline(out);
}

bool read_epoch_group(const Writer *group, EpochGroup *epoch)
{
    static const char start[] = "{\"epoch\":";
    if (group->size < strlen(start) || memcmp(group->at, start, strlen(start)) != 0)
        return false;
    json_t *line = json_loadb(group->at, group->size, 0, NULL);
    *epoch = (EpochGroup){(int)whole_at(line, "epoch"), moment_at(line),
                          (uint64_t)whole_at(line, "hash")};
    json_decref(line);
    return true;
}
