#include "server/cli/expect.h"
#include "core/base/memory.h"
#include <string.h>

static bool is_person(const World *world, const char *id, size_t size)
{
    return person_find(world, symbols_intern(names_of(world)->symbols, id, size));
}

/* A condition may hold a colon too, as `fact:rain` does. What comes before the first is people if
 * a space follows it, or if it starts with someone's id. */
static json_t *eval_arguments(const World *world, const char *text)
{
    size_t people = strcspn(text, ":"), first = strcspn(text, ",:");
    if (*text == '=' || !text[people] ||
        (text[people + 1] != ' ' && !is_person(world, text, first)))
        return json_pack("{ss}", "expr", text);
    const char *condition = text + people + 1;
    json_t *args =
        json_pack("{ss ss%}", "expr", condition + strspn(condition, " "), "person", text, first);
    size_t second = first + strspn(text + first, ", ");
    if (args && first < people)
        json_object_set_new(args, "target", json_stringn(text + second, people - second));
    return args;
}

static int check_one(const World *world, const char *text)
{
    Errors errors = {0};
    Writer result = {0};
    json_t *args = eval_arguments(world, text);
    int status = STATUS_OK;
    if (!args)
        status = complain(STATUS_USAGE, "--expect must be UTF-8 text");
    else if (!world_look(world, look_named("eval", &errors), args, &result, &errors))
        status = complain(STATUS_USAGE, "--expect '%s': %s", text, errors.list.at->detail);
    static const char *const untrue[] = {"false", "null", "0", "\"\""};
    for (size_t i = 0; status == STATUS_OK && i < COUNT_OF(untrue); i++)
        if (strcmp(writer_text(&result), untrue[i]) == 0)
            status =
                complain(STATUS_FAILED, "expected '%s', but at the end it is %s", text, untrue[i]);
    json_decref(args);
    writer_free(&result);
    errors_free(&errors);
    return status;
}

int check_expectations(const Arguments *arguments, const World *world)
{
    int worst = STATUS_OK;
    const char *text;
    for (int i = 0; (text = option_nth(arguments, "expect", i)); i++) {
        int status = check_one(world, text);
        worst = status > worst ? status : worst;
    }
    return worst;
}
