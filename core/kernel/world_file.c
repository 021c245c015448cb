#include "core/kernel/world_file.h"

bool is_saved_game(const char *text, size_t size)
{
    return json_text_get(json_text_of(text, size), "snapshot").at;
}

bool world_text_fits(const char *text, size_t size, Errors *errors)
{
    JsonShape shape = json_text_shape(json_text_of(text, size), "people");
    if (!people_fit(shape.items, NULL, errors))
        return false;
    return shape.depth <= JSON_DEPTH_LIMIT || is_saved_game(text, size) ||
           refuse(errors, NULL, "nested more than %d deep", JSON_DEPTH_LIMIT);
}
