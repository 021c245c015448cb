/* Statements and goals as fields. A definition is stored in the canonical form, so that a bare
 * source keeps its meaning whoever joins later. */
#include "core/modules/knowledge/statement.h"

static bool read_statement(Reader *reader, const Field *field, json_t *json, void *value,
                           const Path *at)
{
    if (!json_is_string(json))
        return json_is_null(json) || refuse_type(reader, json, "a statement, as a string", at);
    const Statement *statement =
        statement_parse(reader, json_string_value(json), json_string_length(json),
                        field->codec == &personal_statement_codec, at);
    if (statement && reader->resolve && strcmp(json_string_value(json), statement->text) != 0)
        json_string_set(json, statement->text);
    *(const Statement **)value = statement;
    return statement != NULL;
}

static const Statement *statement_at(const void *value)
{
    return *(const Statement *const *)value;
}

static void write_statement(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_text(out, statement_at(value)->text);
}

static uint64_t hash_statement(const void *value)
{
    return statement_at(value)->hash;
}

static void own_statement(void *value)
{
    statement_keep(statement_at(value));
}

static void free_statement(void *value)
{
    statement_drop(statement_at(value));
}

static bool read_goal(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    if (!json_is_string(json))
        return json_is_null(json) || refuse_type(reader, json, "a goal, as a string", at);
    const Clause *goal = goal_parse(reader, json_string_value(json), json_string_length(json),
                                    field->codec == &personal_goal_codec, at);
    *(const Clause **)value = goal;
    return goal != NULL;
}

static const Clause *goal_at(const void *value)
{
    return *(const Clause *const *)value;
}

static void write_goal(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_text(out, goal_at(value)->text);
}

static uint64_t hash_goal(const void *value)
{
    return goal_at(value)->hash;
}

static void own_goal(void *value)
{
    clause_keep(goal_at(value));
}

static void free_goal(void *value)
{
    clause_drop(goal_at(value));
}

static void mark_goal(const Marker *marker, const void *value)
{
    const Clause *clause = goal_at(value);
    mark_bytes(marker, clause->patterns, clause->count * sizeof *clause->patterns);
}

static void mark_statement(const Marker *marker, const void *value)
{
    const Statement *statement = statement_at(value);
    mark_bytes(marker, statement->sources, statement->source_count * sizeof *statement->sources);
    mark_goal(marker, &statement->clause);
}

#define TEXT_CODEC(noun)                                                                           \
    {                                                                                              \
        .name = #noun, .schema = "{\"type\": \"string\"}", .read = read_##noun,                    \
        .write = write_##noun, .hash = hash_##noun, .own = own_##noun, .free = free_##noun,        \
        .mark = mark_##noun                                                                        \
    }

const Codec statement_codec = TEXT_CODEC(statement),
            personal_statement_codec = TEXT_CODEC(statement), goal_codec = TEXT_CODEC(goal),
            personal_goal_codec = TEXT_CODEC(goal);
