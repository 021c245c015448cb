#include "core/study/variants.h"
#include "core/study/setting.h"
#include <stdlib.h>

/* Bounds the definitions that are kept, by the size of their text. A tree takes some ten times that
 * room, and starter sets add to it. */
enum { KEPT_BYTES = 8 << 20, STARTER_BYTES = 64 << 10 };

static void adopt_starter_rows(Variants *variants)
{
    Errors ignored = {0}; /* Each run reports its own, and a setting may mend these. */
    json_t *resolved = json_deep_copy(variants->base), *values;
    world_free(world_load(resolved, NULL, (Sink){0}, &ignored));
    const char *path;
    json_object_foreach (variants->plan->settings, path, values)
        setting_adopt_rows(variants->base, resolved, path);
    json_decref(resolved);
    errors_free(&ignored);
}

void variants_open(Variants *variants, const Plan *plan, json_t *definition, size_t size,
                   const json_t *inputs)
{
    size_t room = json_array_size(plan->seeds) > 1 ? KEPT_BYTES / (size + STARTER_BYTES) : 0;
    size_t count = plan->variants <= room + 1 ? plan->variants : room;
    *variants =
        (Variants){plan, definition, json_object(), mem_new((count + 1) * sizeof(Variant)), count};
    measures_note_names(variants->known_from_inputs, inputs);
    if (json_object_size(plan->settings))
        adopt_starter_rows(variants);
}

static void variant_clear(Variant *variant)
{
    json_decref(variant->definition);
    json_decref(variant->known);
    load_memo_free(&variant->memo);
    *variant = (Variant){0};
}

void variants_close(Variants *variants)
{
    for (size_t i = 0; variants->kept && i <= variants->kept_count; i++)
        variant_clear(&variants->kept[i]);
    free(variants->kept);
    json_decref(variants->base);
    json_decref(variants->known_from_inputs);
}

static bool make_variant(const Variants *variants, size_t run, Variant *variant, Errors *errors)
{
    variant_clear(variant);
    variant->definition = json_deep_copy(variants->base);
    json_t *settings = plan_settings(variants->plan, run), *value;
    const char *path;
    bool made = true;
    json_object_foreach (settings, path, value)
        made &= setting_apply(variant->definition, path, value, errors);
    json_decref(settings);
    return made;
}

World *variants_load(Variants *variants, size_t run, Sink sink, const Variant **variant,
                     Errors *errors)
{
    size_t number = run % variants->plan->variants;
    bool is_kept = number < variants->kept_count;
    Variant *own = &variants->kept[is_kept ? number : variants->kept_count];
    *variant = own;
    World *world = NULL;
    if ((is_kept && own->definition) || make_variant(variants, run, own, errors)) {
        json_object_set(own->definition, "seed", plan_seed(variants->plan, run));
        world = world_load(own->definition, &own->memo, sink, errors);
    }
    if (!world) {
        variant_clear(own);
    } else if (!own->known) {
        own->known = json_deep_copy(variants->known_from_inputs);
        measures_note_names(own->known, own->definition);
    }
    return world;
}
