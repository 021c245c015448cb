/* The grudges that a person's definition gives them. */
#include "core/modules/exchange/grudges/grudges.h"

typedef struct {
    double strength;
    Sym why, about;
    bool fades;
} Grievance;

typedef struct {
    PersonId against;
    Grievance grievance;
} OpeningGrudge;

typedef struct {
    VEC(OpeningGrudge) grudges;
} TalkerDef;

static const Field grievance_fields[] = {
    {FIELD("strength", Grievance, strength, KIND_REAL), .flags = REQUIRED, ZERO_TO_ONE},
    {FIELD("why", Grievance, why, KIND_TEXT)},
    {FIELD("about", Grievance, about, KIND_TEXT), .flags = SPARSE},
    {FIELD("fades", Grievance, fades, KIND_BOOL), .initial = "true"},
};
static const Type grievance_type = {TYPE(Grievance, grievance_fields)};

static bool read_grievance(Reader *reader, const Field *field, json_t *json, void *value,
                           const Path *at)
{
    (void)field;
    if (json_is_object(json))
        return read_struct(reader, &grievance_type, json, value, at);
    Grievance *grievance = value;
    grievance->fades = true;
    return read_field(reader, ITEM(double, KIND_REAL, ZERO_TO_ONE), json, &grievance->strength, at);
}

static void write_grievance(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &grievance_type, value);
}

static const Codec grievance_codec = {
    .name = "strength from 0 to 1, or `{strength, why, about, fades}`",
    .schema = "{\"type\": [\"number\", \"object\"], \"minimum\": 0, \"maximum\": 1}",
    .read = read_grievance,
    .write = write_grievance,
};

static const Field opening_grudge_fields[] = {
    {FIELD("against", OpeningGrudge, against, KIND_PERSON), .doc = "Against whom."},
    {FIELD("grudge", OpeningGrudge, grievance, KIND_CUSTOM), .codec = &grievance_codec,
     .doc = "How strong it is, and why."},
};
static const Type opening_grudge_type = {TYPE(OpeningGrudge, opening_grudge_fields)};

static const Field talker_def_fields[] = {
    {FIELD("grudges", TalkerDef, grudges, KIND_MAP), .type = &opening_grudge_type,
     .doc = "The grudges that they begin with, by whom they are against. With `fades` false, time "
            "alone does not ease one."},
};
const Type talker_def_type = {TYPE(TalkerDef, talker_def_fields)};

void opening_grudges_vet(Reader *reader, const Newcomer *newcomers, size_t count)
{
    for (const Newcomer *newcomer = newcomers; newcomer < newcomers + count; newcomer++) {
        const TalkerDef *def = newcomer->parts[MODULE_EXCHANGE];
        if (find_by_person(&def->grudges, newcomer->id))
            refuse(reader->errors,
                   PATH_KEY(PATH_KEY(newcomer->at, "grudges"),
                            identity(reader->world, newcomer->id)->key->text),
                   "nobody holds a grudge against themselves");
    }
}

void opening_grudges_settle(World *world, const Newcomer *newcomer)
{
    const TalkerDef *def = newcomer->parts[MODULE_EXCHANGE];
    if (newcomer->known)
        return;
    EACH (const OpeningGrudge, opening, def->grudges) {
        const Grievance *grievance = &opening->grievance;
        grudge_change(world, newcomer->id, opening->against, grievance->strength,
                      (Offence){grievance->why, grievance->about});
        Grudge *grudge = find_by_person(&talker(world, newcomer->id)->grudges, opening->against);
        if (grudge)
            grudge->lasting = !grievance->fades;
    }
}
