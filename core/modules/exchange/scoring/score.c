#include "core/modules/exchange/scoring/score.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/scoring/topics.h"
#include "core/modules/exchange/state/pairs.h"

/* More repeats than this land no worse, so that they weary someone without enraging them. */
enum { REPEATS_SCORED = 3 };

Ctx remark_ctx(const World *world, const Remark *said, RemarkData *data, Stream *stream)
{
    const ExchangeWords *words = exchange_words(world);
    Sym topic = said->theme.topic ? said->theme.topic->def.id : NULL;
    *data = (RemarkData){{
        {words->kind, value_text(said->kind ? said->kind->def.id : NULL)},
        {words->step, value_text(words->steps[said->step])},
        {words->topic, value_text(topic)},
        {words->subject, value_text(said->theme.subject)},
    }};
    return (Ctx){world,
                 said->speaker,
                 said->listener,
                 said->place,
                 .topic = topic,
                 .data = data->of,
                 .data_count = COUNT_OF(data->of),
                 .stream = stream};
}

double relief_wanted(const World *world, const Kind *kind, PersonId person)
{
    double wanted = 0;
    EACH (const NeedRelief, relief, kind->relieves)
        wanted += relief->amount * need_urgency(world, person, relief->need);
    return wanted;
}

/* e^(-minutes since their last row / rowMinutes) */
static double row_afterglow(const World *world, const PairHistory *pair)
{
    Fixed row = pair_when(pair, MARK_ROW);
    double minutes = exchange_settings(world)->row_minutes;
    return row != NEVER && minutes > 0 ? num_exp(-minutes_since(world, row) / minutes) : 0;
}

Fixed room_felt(const World *world, const Place *place)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return settings->room_weight != 0 ? fixed(room_mood(world, place, settings->room_glance))
                                      : FX_ONE / 2;
}

void score_parts(const World *world, const Remark *said, double room, Stream *stream,
                 ScoreParts *parts)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = said->kind;
    PersonId speaker = said->speaker, listener = said->listener;
    RemarkData data;
    Ctx speaking = remark_ctx(world, said, &data, stream), hearing = from_other_side(speaking);
    const PairHistory *pair = pair_find(world, listener, speaker);
    Fixed *part = parts->of;

    *parts = (ScoreParts){0};
    part[PART_BASE] = fixed(kind->base);
    if (kind->lands)
        part[PART_LANDS] = fixed(rules_sum(kind->lands, &hearing));
    if (kind->approach)
        part[PART_APPROACH] = fixed(approach_worth(kind->approach, &hearing));
    if (said->move)
        part[PART_APPROACH] = fixed_add(part[PART_APPROACH], fixed(move_fit(said->move, &hearing)));
    if (kind->knack)
        part[PART_KNACK] = fixed(rules_sum(kind->knack, &speaking));
    if (kind->traits.count)
        part[PART_TRAITS] = fixed(trait_weights_sum(world, listener, &kind->traits));
    if (kind->skill.count)
        part[PART_SKILL] = fixed(trait_weights_sum(world, speaker, &kind->skill));
    part[PART_REGARD] = fixed(settings->regard_weight * regard_of(world, listener, speaker));
    part[PART_COMPAT] = fixed(settings->compat_weight * compat_of(world, listener, speaker));
    if (kind->romantic)
        part[PART_ATTRACTION] =
            fixed(settings->attract_weight * attraction_of(world, listener, speaker));
    part[PART_MOOD] = fixed(settings->mood_weight * from_middle(mood_of(world, listener)));
    part[PART_STRESS] = fixed(-settings->stress_weight * stress_of(world, listener));
    part[PART_NEED] = fixed(settings->need_weight * relief_wanted(world, kind, listener));
    part[PART_GRUDGE] = fixed(-settings->grudge_weight * animosity(world, listener, speaker));
    part[PART_ROW] = fixed(-settings->row_weight * row_afterglow(world, pair));
    if (!kind->hostile && !is_conversation(kind))
        part[PART_REPEAT] =
            fixed(-settings->repeat_weight * lesser(pair_repeats(world, pair), REPEATS_SCORED));
    part[PART_ROOM] = fixed(settings->room_weight * from_middle(room));
    if (said->theme.topic)
        part[PART_TOPIC] = fixed(settings->topic_weight * topic_fit(&said->theme, &hearing));
    if (said->manner)
        part[PART_MANNER] =
            fixed(settings->manner_weight * rules_sum(said->manner->lands, &hearing));
}

Fixed score_total(const ScoreParts *parts)
{
    Fixed total = 0;
    for (int part = 0; part < PART_COUNT; part++)
        total += parts->of[part];
    return fixed_add(total, 0);
}

static void write_parts(Writer *out, const Field *field, const void *value)
{
    static const char *const names[PART_COUNT] = {
        "base", "lands",  "approach", "knack",  "traits", "skill", "regard", "compat", "attraction",
        "mood", "stress", "need",     "grudge", "row",    "room",  "topic",  "manner", "repeat"};
    (void)field;
    const ScoreParts *parts = value;
    put_array(out);
    for (int part = 0; part < PART_COUNT; part++) {
        if (!parts->of[part] && part != PART_BASE)
            continue;
        put_array(out);
        put_text(out, names[part]);
        put_fixed(out, parts->of[part]);
        put_array_end(out);
    }
    put_array_end(out);
}

static void pack_parts(Packer *packer, const void *value)
{
    pack_numbers(packer, ((const ScoreParts *)value)->of, PART_COUNT);
}

static void unpack_parts(Writer *out, const uint64_t **words)
{
    write_parts(out, NULL, unpack_numbers(words, PART_COUNT));
}

static bool never_empty(const void *value)
{
    (void)value;
    return false;
}

const Codec score_parts_codec = {
    "list of [name, value]",
    "{\"type\": \"array\", \"items\": {\"type\": \"array\", \"prefixItems\": [{\"type\": "
    "\"string\"}, {\"type\": \"number\"}]}}",
    .write = write_parts,
    .is_empty = never_empty,
    .pack = pack_parts,
    .unpack = unpack_parts};
