#include "tests/support/scenes.h"
#include "tests/support/test.h"
#include <stdio.h>
#include <stdlib.h>

json_t *scene_inputs(const json_t *scene)
{
    json_t *inputs = kept(json_array());
    if (!at(scene, "inputs"))
        return inputs;
    const char *path = text_at(scene, "inputs");
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot open %s", path);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        ck_assert_msg(json_array_append_new(inputs, json_loads(line, 0, NULL)) == 0,
                      "%s:%zu: is not JSON", path, json_array_size(inputs) + 1);
    free(line);
    fclose(file);
    return inputs;
}

void scene_apply(World *world, const json_t *input)
{
    Errors errors = {0};
    Writer out = {0};
    world_advance(world, fixed(number_at(input, "t")), 0);
    const Method *method = input_named(text_at(input, "method"), &errors);
    if (!method || !world_input(world, method, at(input, "args"), &out, &errors)) {
        errors_describe(&errors, NULL, &out);
        ck_abort_msg("%s was refused: %s", dumped(input), writer_text(&out));
    }
    writer_free(&out);
}
