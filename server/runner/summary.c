#include "server/runner/runner.h"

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
