#include "server/cli/expect.h"
#include "core/base/memory.h"
#include <string.h>

static bool is_person(Sim *world, const char *text, size_t size)
{
    Writer id = {0};
    put_bytes(&id, text, size);
    KithQuery query = {.who = writer_text(&id)};
    bool known = sim_events(world, &query) != KITH_REFUSED;
    writer_free(&id);
    return known;
}

/* A condition may hold a colon too, as `fact:rain` does. What comes before the first is people if
 * a space follows it, or if it starts with someone's id. */
static json_t *eval_arguments(Sim *world, const char *text)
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

static int check_one(Sim *world, const char *text)
{
    json_t *tree = eval_arguments(world, text);
    if (!tree)
        return complain(STATUS_USAGE, "--expect must be UTF-8 text");
    Writer args = {0};
    put_json(&args, tree);
    json_decref(tree);
    KithCode code = sim_look(world, NULL, "eval", writer_text(&args));
    writer_free(&args);
    if (code != KITH_OK) {
        Errors errors = {0};
        sim_errors(world, &errors);
        complain(STATUS_USAGE, "--expect '%s': %s", text, errors.list.at->detail);
        errors_free(&errors);
        return STATUS_USAGE;
    }
    static const char *const untrue[] = {"false", "null", "0", "\"\""};
    JsonText result = sim_result(world);
    for (size_t i = 0; i < COUNT_OF(untrue); i++)
        if (result.size == strlen(untrue[i]) && memcmp(result.at, untrue[i], result.size) == 0)
            return complain(STATUS_FAILED, "expected '%s', but at the end it is %s", text,
                            untrue[i]);
    return STATUS_OK;
}

int check_expectations(const Arguments *arguments, Sim *world)
{
    int worst = STATUS_OK;
    const char *text;
    for (int i = 0; (text = option_nth(arguments, "expect", i)); i++) {
        int status = check_one(world, text);
        worst = status > worst ? status : worst;
    }
    return worst;
}
