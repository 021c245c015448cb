#include "tests/server/fucine/imports.h"
#include "server/fucine/fucine.h"

Imported import_texts(const char *const *texts)
{
    Fucine *fucine = fucine_new();
    Errors errors = {0};
    for (int i = 0; texts[i]; i++) {
        char *text = (char *)text_of("%s", texts[i]);
        for (char *c = text; (c = strchr(c, '\''));)
            *c = '"';
        bool added = fucine_add(fucine, text_of("%d.json", i), text, strlen(text), &errors);
        ck_assert_msg(added, "%s", added ? "" : errors.list.at[0].detail);
    }
    Imported imported = {kept(fucine_convert(fucine, (FucineOptions){0}, &errors))};
    imported.report = text_of("%s", fucine_report(fucine));
    imported.world = given_json(kept(json_deep_copy(imported.file)));
    fucine_free(fucine);
    return imported;
}
