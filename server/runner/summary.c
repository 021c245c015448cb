#include "server/runner/runner.h"
#include <stdio.h>

void put_summary(Writer *out, const Summary *summary)
{
    put_object(out);
    put_text(put_key(out, "name"), summary->name);
    put_text(put_key(out, "uid"), summary->uid);
    put_fixed(put_key(out, "t"), summary->t);
    put_real(put_key(out, "speed"), summary->speed);
    put_int(put_key(out, "inputs"), summary->inputs);
    put_int(put_key(out, "cursor"), summary->cursor);
    if (!out->withheld)
        put_int(put_key(out, "people"), summary->people);
    put_int(put_key(out, "rules"), summary->rules);
    put_fixed(put_key(out, "earliest"), summary->earliest);
    if (*summary->parent.name && !out->withheld) {
        put_object(put_key(out, "parent"));
        put_text(put_key(out, "name"), summary->parent.name);
        put_text(put_key(out, "uid"), summary->parent.uid);
        put_fixed(put_key(out, "at"), summary->parent.t);
        put_object_end(out);
    }
    if (*summary->leader.url && !out->withheld)
        put_text(put_key(out, "leader"), summary->leader.url);
    if (summary->behind)
        put_bool(put_key(out, "behind"), true);
    if (summary->failing)
        put_bool(put_key(out, "failing"), true);
    put_object_end(out);
}

bool read_summary(json_t *json, Summary *summary)
{
    const char *name, *uid, *parent = "", *parent_uid = "", *leader = "";
    double t, speed, earliest, forked_at = 0;
    json_int_t inputs, cursor, people;
    int rules, behind = false, failing = false;
    if (json_unpack(json, "{s:s,s:s,s:F,s:F,s:I,s:I,s:I,s:i,s:F,s?{s:s,s:s,s:F},s?s,s?b,s?b}",
                    "name", &name, "uid", &uid, "t", &t, "speed", &speed, "inputs", &inputs,
                    "cursor", &cursor, "people", &people, "rules", &rules, "earliest", &earliest,
                    "parent", "name", &parent, "uid", &parent_uid, "at", &forked_at, "leader",
                    &leader, "behind", &behind, "failing", &failing))
        return false;
    *summary = (Summary){.t = fixed(t),
                         .earliest = fixed(earliest),
                         .speed = speed,
                         .inputs = inputs,
                         .cursor = cursor,
                         .people = (uint32_t)people,
                         .rules = rules,
                         .parent.t = fixed(forked_at),
                         .behind = behind,
                         .failing = failing};
    snprintf(summary->name, sizeof summary->name, "%s", name);
    snprintf(summary->uid, sizeof summary->uid, "%s", uid);
    snprintf(summary->parent.name, sizeof summary->parent.name, "%s", parent);
    snprintf(summary->parent.uid, sizeof summary->parent.uid, "%s", parent_uid);
    snprintf(summary->leader.url, sizeof summary->leader.url, "%s", leader);
    return true;
}
