/* The table of lines, and its index by topic. */
#include "core/base/sort.h"
#include "core/modules/speech/internal.h"
#include <stdlib.h>
#include <string.h>

static bool read_speaker(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    static const char *const prefixes[] = {
        [SPEAKER_TAG] = "tag:", [SPEAKER_JOB] = "job:", [SPEAKER_GROUP] = "group:"};
    Speaker *who = value;
    const char *text = json_string_value(json);
    if (!text || *text == '=')
        return conds_codec.read(reader, field, json, &who->conds, at);
    who->source = who->name = sym(reader->world, text);
    who->kind = SPEAKER_PERSON;
    for (SpeakerKind kind = SPEAKER_TAG; kind <= SPEAKER_GROUP; kind++) {
        if (strncmp(text, prefixes[kind], strlen(prefixes[kind])) == 0) {
            who->kind = kind;
            who->name = sym(reader->world, text + strlen(prefixes[kind]));
        }
    }
    if (!is_id(who->name->text, who->name->size))
        return refuse(reader->errors, at,
                      "must be a person's id, \"tag:<t>\", \"job:<id>\", \"group:<id>\", or a list "
                      "of conditions");
    if (who->kind == SPEAKER_PERSON)
        return (who->person = resolve_person(reader, who->name, true, at)) != NOBODY;
    if (who->kind == SPEAKER_GROUP)
        return (who->group = resolve_def(reader, &group_table, who->name, at)) != NULL;
    return true;
}

static void write_speaker(Writer *out, const Field *field, const void *value)
{
    const Speaker *who = value;
    if (who->conds)
        conds_codec.write(out, field, &who->conds);
    else
        put_sym(out, who->source);
}

static void own_speaker(void *value)
{
    Speaker *who = value;
    if (who->conds)
        conds_codec.own(&who->conds);
}

static void mark_speaker(const Marker *marker, const void *value)
{
    field_mark(marker, ITEM(const Conds *, CONDS), &((const Speaker *)value)->conds);
}

static void free_speaker(void *value)
{
    Speaker *who = value;
    if (who->conds)
        conds_codec.free(&who->conds);
}

static const Codec speaker_codec = {
    .name = "speaker",
    .schema = "{\"type\": [\"array\", \"string\", \"null\"], \"items\": {\"type\": \"string\"}}",
    .read = read_speaker,
    .write = write_speaker,
    .own = own_speaker,
    .free = free_speaker,
    .mark = mark_speaker,
};

static const Field line_fields[] = {
    {FIELD("key", Line, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its name."},
    {FIELD("text", Line, text, KIND_LIST), .item = ITEM(Sym, KIND_TEXT, .flags = REQUIRED),
     .flags = ONE_OR_MANY,
     .doc = "The words, or variants to draw from. {name}, {target}, {name.short}, {target.short}, "
            "{address}, {place} and {subject} are filled in, and one of {this|that} is drawn."},
    {FIELD("topic", Line, topic, KIND_TEXT),
     .doc = "What it is asked for by, such as `small_talk.reply`."},
    {FIELD("follows", Line, follows, KIND_TEXT), .flags = SPARSE,
     .doc = "In an exchange, it fits only after the line with this key has opened the topic. `*` "
            "is any line."},
    {FIELD("tags", Line, tags, KIND_LIST), .item = ITEM(Sym, KIND_ID), .flags = SPARSE,
     .doc = "Free labels. A `romantic` line is said only between two who may be a couple."},
    {FIELD("who", Line, who, KIND_CUSTOM), .codec = &speaker_codec,
     .doc = "Who may say it: an id, `tag:<t>`, `job:<id>`, `group:<id>`, or a list of conditions."},
    {FIELD("when", Line, when, CONDS),
     .doc = "Conditions, with the speaker as the person and the listener as the target."},
    {FIELD("to", Line, to, CONDS), .doc = "Like `when`, but there must be a listener."},
    {FIELD("weight", Line, weight, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Its share of the draw among equally specific lines."},
    {FIELD("pri", Line, pri, KIND_REAL), .doc = "Added to its specificity."},
    {FIELD("cooldown", Line, cooldown, KIND_REAL), NOT_NEGATIVE,
     .doc = "Minutes after `say` before the same speaker may say it again."},
    {FIELD("once", Line, once, KIND_BOOL), .doc = "Each speaker may `say` it only once."},
    {FIELD("again", Line, again, KIND_BOOL), .flags = SPARSE,
     .doc = "An exchange that has used it does not pass over it."},
    {FIELD("then", Line, then, EFFECTS), .doc = "Effects on the speaker, run by `say`."},
    {FIELD("reply", Line, reply, KIND_TEXT),
     .doc = "What answers it, for the game to ask for next: a line's key, or `topic:<x>`."},
};

const Table line_table = {
    .name = "lines",
    .noun = "line",
    .doc = "What people can say.",
    .type = &(const Type){TYPE(Line, line_fields)},
    .reach = REACH_CONTENT,
};

/* `other_form` is what else the field may hold, for the message. */
static void check_key(Reader *reader, const Line *line, const char *field, Sym key,
                      const char *other_form)
{
    if (def_find(reader->world, &line_table, key))
        return;
    Nearest nearest = {.to = key->text};
    EACH (Def *const, other, rows_of(reader->world, &line_table)->all)
        nearest_offer(&nearest, (*other)->id->text);
    refuse_def(reader, line, field, "unknown line \"%s\"; give a key%s%s%s or \"%s\"", nearest.to,
               nearest.best ? " such as \"" : "", nearest.best ? nearest.best : "",
               nearest.best ? "\"" : "", other_form);
}

static bool is_any_line(Sym key)
{
    return key && strcmp(key->text, "*") == 0;
}

void lines_validate(Reader *reader)
{
    const Rows *rows = rows_of(reader->world, &line_table);
    for (uint32_t i = 0; i < rows->all.count; i++) {
        const Line *line = def_at(rows, i);
        if (line->reply && strncmp(line->reply->text, "topic:", 6) != 0)
            check_key(reader, line, "reply", line->reply, "topic:<x>");
        if (line->follows && !is_any_line(line->follows))
            check_key(reader, line, "follows", line->follows, "*");
    }
}

static double specificity(const Line *line)
{
    uint32_t conditions = conds_count(line->who.conds) + conds_count(line->when) +
                          conds_count(line->to) + (line->follows ? 1 : 0);
    return real(fixed((line->topic ? 1 : 0) + (line->who.source ? 2 : 0) + conditions + line->pri));
}

static int most_specific_first(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->specificity != b->specificity)
        return a->specificity > b->specificity ? -1 : 1;
    return a->line->def.index < b->line->def.index ? -1 : 1;
}

void lines_free_index(World *world)
{
    Speech *speech = module_state(world, MODULE_SPEECH);
    EACH (TopicLines, topic_lines, speech->topics)
        vec_free(topic_lines);
    vec_free(&speech->topics);
    index_free(&speech->by_topic);
    vec_free(&speech->pieces);
    index_free(&speech->pieces_by_text);
}

void lines_index(World *world)
{
    Speech *speech = module_state(world, MODULE_SPEECH);
    lines_free_index(world);
    vec_add(&speech->topics);
    const Rows *rows = rows_of(world, &line_table);
    for (uint32_t i = 0; i < rows->all.count; i++) {
        Line *line = (Line *)rows->all.at[i];
        line->romantic = syms_have(&line->tags, sym(world, "romantic"));
        line->follows_any = is_any_line(line->follows);
        uint64_t position = line->topic ? index_get(&speech->by_topic, (uintptr_t)line->topic) : 0;
        if (line->topic && !position) {
            position = speech->topics.count;
            vec_add(&speech->topics);
            index_put(&speech->by_topic, (uintptr_t)line->topic, position);
        }
        vec_push(&speech->topics.at[position],
                 (Ranked){line, specificity(line), conds_gate(line->when)});
    }
    EACH (TopicLines, topic_lines, speech->topics)
        if (topic_lines->count > 1)
            stable_sort(topic_lines->at, topic_lines->count, sizeof(Ranked), most_specific_first);
}

void speech_mark_romantic(World *world, Sym topic)
{
    const Speech *speech = module_state(world, MODULE_SPEECH);
    uint64_t position = index_get(&speech->by_topic, (uintptr_t)topic);
    if (position)
        EACH (const Ranked, ranked, speech->topics.at[position])
            ((Line *)ranked->line)->romantic = true;
}
