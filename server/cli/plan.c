#include "server/cli/plan.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/base/problem.h"
#include <string.h>

static bool add_text(json_t *plan, const Arguments *arguments, const char *option)
{
    const char *text = option_text(arguments, option);
    return !text || json_object_set_new(plan, option, json_string(text)) == 0 ||
           !complain_of_usage(arguments, "--%s must be UTF-8 text", option);
}

/* Each NAME=TEXT that the option was given. */
static bool add_pairs(json_t *plan, const Arguments *arguments, const char *option)
{
    json_t *pairs = json_object_at(plan, option);
    const char *text;
    for (int i = 0; (text = option_nth(arguments, option, i)); i++) {
        size_t size = strcspn(text, "=");
        if (json_object_getn(pairs, text, size))
            return !complain_of_usage(arguments, "--%s %s: a column has that name already", option,
                                      text);
        if (!size || !text[size] ||
            json_object_setn_new(pairs, text, size, json_string(text + size + 1)) < 0)
            return !complain_of_usage(arguments,
                                      "--%s %s: write a name, \"=\" and then what it stands for",
                                      option, text);
    }
    return true;
}

static void add_keep(json_t *plan, const Arguments *arguments)
{
    json_t *words = json_array();
    const char *text;
    for (int i = 0; (text = option_nth(arguments, "keep", i)); i++) {
        do {
            size_t size = strcspn(text, ",");
            json_t *word = json_stringn(text, size);
            json_array_append_new(words, word ? word : json_null());
            text += size;
        } while (*text++);
    }
    json_object_set_new(plan, "keep", words);
}

char *plan_text(const Arguments *arguments, json_t *inputs, Fixed length)
{
    double every = real(DAY);
    if (!option_number(arguments, "every", 0.01, real(FX_MAX), &every))
        return NULL;
    json_t *plan = json_pack("{sf sf sb sO}", "minutes", real(length), "every", every, "each",
                             option_flag(arguments, "each"), "inputs", inputs);
    add_keep(plan, arguments);
    bool whole = add_text(plan, arguments, "seeds") && add_text(plan, arguments, "stop") &&
                 add_pairs(plan, arguments, "set") && add_pairs(plan, arguments, "by") &&
                 add_pairs(plan, arguments, "measure");
    char *text = whole ? json_text(plan) : NULL;
    json_decref(plan);
    return text;
}

/* The size of the option that a pointer into the plan begins with, or 0 for one into the world. */
static size_t option_size(const char *pointer)
{
    static const char *const options[] = {"/seeds", "/set",  "/measure", "/by",     "/each",
                                          "/stop",  "/keep", "/inputs",  "/minutes"};
    size_t size = *pointer ? 1 + strcspn(pointer + 1, "/") : 0;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strlen(options[i]) == size && strncmp(pointer, options[i], size) == 0)
            return size - 1;
    return 0;
}

void complain_of_plan(const Arguments *arguments, const char *problem)
{
    Errors errors = {0};
    errors_from_problem(&errors, problem);
    EACH (const Error, error, errors.list) {
        size_t size = option_size(error->pointer);
        const char *name = size ? error->pointer + 1 + size : "";
        if (size)
            complain(STATUS_USAGE, "--%.*s%s%s: %s", (int)size, error->pointer + 1,
                     *name ? " " : "", name + (*name != '\0'), error->detail);
        else
            complain(STATUS_USAGE, "%s: %s%s%s", arguments->operands[0], error->pointer,
                     *error->pointer ? ": " : "", error->detail);
    }
    errors_free(&errors);
}
