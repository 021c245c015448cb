/* Fights by numbers. */
#include "core/modules/harm/internal.h"

static const Field blow_fields[] = {
    {FIELD("id", Blow, id, HARM_ID), .doc = "The harm's id."},
    {FIELD("by", Blow, by, KIND_PERSON), .doc = "Who landed it."},
    {FIELD("to", Blow, to, KIND_PERSON), .doc = "Who was hit."},
    {FIELD("kind", Blow, kind, KIND_ID), .doc = "Its kind."},
    {FIELD("severity", Blow, severity, KIND_FIXED), .doc = "How hard it was."},
    {FIELD("what", Blow, what, KIND_ID), .flags = SPARSE, .doc = "The means."},
    {FIELD("hurt", Blow, hurt, KIND_FIXED), .doc = "How hurt the one hit now is."},
    {FIELD("end", Blow, end, KIND_ENUM), .flags = SPARSE,
     .words = (const char *const[]){"", "down", "yielded", "left", NULL},
     .doc = "What became of the one hit, if that ends the fight."},
};
const Type blow_type = {TYPE(Blow, blow_fields)};

bool fought_by_numbers(const World *world, Sym kind)
{
    return syms_have(&harm_settings(world)->fights, kind) &&
           rows_of(world, &wound_table)->all.count;
}

int32_t fight_blow_limit(const World *world)
{
    return harm_settings(world)->blows;
}

static bool is_weapon(const World *world, const Means *means)
{
    const HarmState *state = harm_state(world);
    for (size_t i = 0; i < COUNT_OF(state->words.weapon_uses); i++)
        if (means->use == state->words.weapon_uses[i])
            return true;
    return false;
}

const Means *best_means(const World *world, PersonId person)
{
    const Rows *rows = rows_of(world, &means_table);
    const Means *best = NULL;
    uint64_t salt = identity(world, person)->luck;
    for (uint32_t i = 0; i < rows->all.count; i++) {
        const Means *means = def_at(rows, i);
        bool better = !best || means->severity > best->severity ||
                      (means->severity == best->severity &&
                       tie_lot(salt, means->def.id->hash) < tie_lot(salt, best->def.id->hash));
        if (better && is_weapon(world, means) &&
            holder_count(world, HELD_BY(person), means->def.id) > 0)
            best = means;
    }
    return best;
}

/* might = own × (1 + m × meansMight) × (1 - hurt × hurtMight) */
static double might_of(const World *world, PersonId person, PersonId other, Stream *stream)
{
    const HarmSettings *settings = harm_settings(world);
    const Means *means = best_means(world, person);
    Ctx ctx = {world, person, other, person_place(world, person), .stream = stream};
    return clamp(weight_of(settings->might, &ctx), 0, 1e9) *
           (1 + (means ? means->severity : 0) * settings->means_might) *
           greater(0, 1 - hurt_of(world, person) * settings->hurt_might);
}

double odds_of(const World *world, PersonId a, PersonId b, Stream *stream)
{
    double ours = might_of(world, a, b, stream);
    double theirs = might_of(world, b, a, stream);
    return ours + theirs > 0 ? ours / (ours + theirs) : 0.5;
}

/* limit = yieldAt × (1 + (courage - 0.5) × yieldCourage) */
static FightEnd end_for(const World *world, PersonId hit, Stream *stream)
{
    const HarmSettings *settings = harm_settings(world);
    double courage = trait_of(world, hit, harm_state(world)->words.courage);
    double limit =
        real(fixed(settings->yield_at * (1 + (courage - 0.5) * settings->yield_courage)));
    double hurt = hurt_of(world, hit);
    if (person_is_down(world, hit))
        return FIGHT_DOWN;
    if (hurt >= limit)
        return FIGHT_YIELDED;
    return chooses_freely(world, hit) && draw_chance(stream, settings->walk_off * hurt / limit)
               ? FIGHT_LEFT
               : FIGHT_GOES_ON;
}

/* severity = (fist + m × meansBlow) × (1 ± blowSpread) */
Blow fight_blow(World *world, PersonId starter, PersonId other, Stream *stream)
{
    const HarmSettings *settings = harm_settings(world);
    double odds = odds_of(world, starter, other, stream);
    bool starter_hits = draw_chance(stream, odds);
    double spread =
        draw_range(stream, (Range){1 - settings->blow_spread, 1 + settings->blow_spread});
    const Means *means = best_means(world, starter_hits ? starter : other);
    double force = settings->fist + (means ? means->severity : 0) * settings->means_blow;
    Harm harm = {
        .to = starter_hits ? other : starter,
        .by = starter_hits ? starter : other,
        .kind = means && means->kinds.count ? means->kinds.at[0] : settings->fist_kind,
        .via = harm_state(world)->words.blow,
        .what = means ? means->def.id : NULL,
        .severity = fixed(clamp01(force * spread)),
        .intent = starter_hits ? INTENT_MEANT : INTENT_DEFENSE,
        .has_seen_by = true,
        .in_fight = true,
    };
    FightEnd end = harm_deal(world, &harm) ? end_for(world, harm.to, stream) : FIGHT_LEFT;
    return (Blow){harm.kind, harm.what, harm.by, harm.to, harm.id, harm.severity, harm.hurt, end};
}
