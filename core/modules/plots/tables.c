/* What a world file says of plots. */
#include "core/modules/plots/internal.h"

#define QUANTITY KIND_CUSTOM, .codec = &plot_value_codec
#define CONDITIONS KIND_LIST, .flags = ONE_OR_MANY, .item = ITEM(Clause, QUANTITY)

static const Field settings_fields[] = {
    {FIELD("perPerson", PlotSettings, per_person, KIND_INT), .initial = "6", .min = 1,
     .max = PER_PERSON_LIMIT, .doc = "The most plots that one person is in at a time."},
    {FIELD("hours", PlotSettings, hours, KIND_RANGE), .initial = "[8, 21]", .min = 0, .max = 24,
     .doc = "The hours of the day over which `{\"each\": \"day\"}` is spread."},
    {FIELD("pace", PlotSettings, pace, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Scales the `chance` of plots that begin each day, where it is a plain number."},
};
const Type plot_settings_type = {TYPE(PlotSettings, settings_fields)};

static const Field rule_fields[] = {
    {FIELD("from", RoleRule, from.text, KIND_TEXT)},
    {FIELD("knows", RoleRule, ties[TIE_KNOWS], KIND_ID)},
    {FIELD("kin", RoleRule, ties[TIE_KIN], KIND_ID)},
    {FIELD("group", RoleRule, ties[TIE_GROUP], KIND_ID)},
    {FIELD("present", RoleRule, ties[TIE_PRESENT], KIND_ID)},
    {FIELD("partner", RoleRule, ties[TIE_PARTNER], KIND_ID)},
    {FIELD("authority", RoleRule, ties[TIE_AUTHORITY], KIND_ID)},
    {FIELD("member", RoleRule, member, GROUP)},
    {FIELD("if", RoleRule, when, CONDITIONS)},
    {FIELD("weight", RoleRule, weight, QUANTITY), NOT_NEGATIVE},
    {FIELD("optional", RoleRule, optional, KIND_BOOL)},
};

static bool check_rule(Reader *reader, void *value, const Path *at)
{
    RoleRule *rule = value;
    int ways = (rule->from.text != NULL) + (rule->member != NULL);
    for (Tie tie = 0; tie < TIE_COUNT; tie++) {
        if (rule->ties[tie]) {
            ways++;
            rule->tie = tie;
            rule->anchor = rule->ties[tie];
        }
    }
    return ways <= 1 ||
           refuse(reader->errors, at,
                  "must have only one of from, knows, kin, group, present, partner, authority "
                  "and member; put the others in `if`");
}

static const Type rule_type = {TYPE(RoleRule, rule_fields), .sparse = true, .check = check_rule};

static bool read_rule(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    return json_is_string(json) ? read_member(reader, rule_fields, json, value, at)
                                : read_struct(reader, &rule_type, json, value, at);
}

static void write_rule(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &rule_type, value);
}

static void own_rule(void *value)
{
    RoleRule shared = *(RoleRule *)value;
    struct_copy(&rule_type, value, &shared);
}

static void free_rule(void *value)
{
    struct_free(&rule_type, value);
}

static void mark_rule(const Marker *marker, const void *value)
{
    struct_mark(marker, &rule_type, value);
}

static const Codec rule_codec = {"role",           "{\"type\": [\"string\", \"object\"]}",
                                 read_rule,        write_rule,
                                 .own = own_rule,  .free = free_rule,
                                 .mark = mark_rule};

static const Field role_fields[] = {
    {FIELD("name", PlotRole, name, KIND_ID)},
    {FIELD("rule", PlotRole, rule, KIND_CUSTOM), .codec = &rule_codec},
};
static const Type role_type = {TYPE(PlotRole, role_fields)};

static const Field match_fields[] = {
    {FIELD("role", RoleMatch, role, KIND_ID)},
    {FIELD("mention", RoleMatch, mention.text, KIND_TEXT), .flags = REQUIRED},
};
static const Type match_type = {TYPE(RoleMatch, match_fields)};

static const Field trigger_fields[] = {
    {FIELD("event", Trigger, event, KIND_TEXT), .doc = "A type of event."},
    {FIELD("each", Trigger, each, KIND_ID),
     .doc = "`day`, in place of an event: for each person, or for a plot under way, once a day."},
    {FIELD("who", Trigger, who, ID_LIST), .flags = ONE_OR_MANY,
     .doc = "In `next`: roles that the event must name, in any order."},
    {FIELD("is", Trigger, is, KIND_MAP), .type = &match_type,
     .doc = "In `next`: where the event must name a role, as `who.0` or `data.<field>`."},
    {FIELD("if", Trigger, when, CONDITIONS), .doc = "Conditions on the event's `data`."},
};
static const Type trigger_type = {TYPE_NAMED("PlotTrigger", Trigger, trigger_fields)};

static const Field keep_fields[] = {
    {FIELD("name", Keep, name, KIND_ID)},
    {FIELD("value", Keep, value, QUANTITY), .flags = REQUIRED},
};
static const Type keep_type = {TYPE(Keep, keep_fields)};

/* clang-format off */
#define GATE_FIELDS(T)                                                                             \
    {FIELD("on", T, gate.on, KIND_STRUCT), .type = &trigger_type, .doc = "What it waits for."},    \
    {FIELD("cast", T, gate.cast, KIND_MAP), .type = &role_type,                                    \
     .doc = "The roles that it fills. Each is `who.<n>`, `data.<field>`, or an object with one "   \
            "of `from`, `knows`, `kin`, `group`, `present`, `partner`, `authority` and `member`, and any of "   \
            "`if`, `weight` and `optional`."},                                                     \
    {FIELD("if", T, gate.when, CONDITIONS), .doc = "Conditions on the cast."},                     \
    {FIELD("chance", T, gate.chance, QUANTITY), ZERO_TO_ONE,                                       \
     .doc = "How likely it is, each time that all else holds."},                                   \
    {FIELD("keep", T, gate.keep, KIND_MAP), .type = &keep_type,                                    \
     .doc = "Values to keep, for `{name}` and `data.<name>`."}
/* clang-format on */

static const Field branch_fields[] = {
    GATE_FIELDS(Branch),
    {FIELD("after", Branch, after, KIND_RANGE), GIVEN(Branch, has_after), NOT_NEGATIVE,
     .doc = "Minutes into the stage at which it is tried. With `on`, it is not tried before."},
    {FIELD("weight", Branch, weight, QUANTITY), NOT_NEGATIVE,
     .doc = "Its odds against the other weighted branches that hold at the same moment."},
    {FIELD("to", Branch, to, KIND_ID), .flags = REQUIRED, .doc = "The stage that it leads to."},
};
static const Type branch_type = {TYPE_NAMED("PlotBranch", Branch, branch_fields)};

static const Field stage_fields[] = {
    {FIELD("id", PlotStage, id, KIND_ID), .flags = REQUIRED, .doc = "Its id within the plot."},
    {FIELD("tell", PlotStage, tell, KIND_TEXT),
     .doc = "What happened, with `{role}`, `{role.short}` and `{kept}`. `|` parts variants."},
    {FIELD("weight", PlotStage, weight, KIND_REAL), .initial = "0.5", ZERO_TO_ONE,
     .doc = "How much it matters to a story."},
    {FIELD("by", PlotStage, by, ID_LIST), .flags = ONE_OR_MANY,
     .doc = "The roles whose own choice it is. For a player, only their own event leads here."},
    {FIELD("seenBy", PlotStage, seen_by, ID_LIST), .flags = ONE_OR_MANY,
     .doc = "The roles who know what `tell` says. No other player is shown it."},
    {FIELD("then", PlotStage, then, KIND_LIST), .flags = ONE_OR_MANY,
     .item = ITEM(Clause, KIND_CUSTOM, .codec = &plot_effect_codec),
     .doc = "Effects, on entering it."},
    {FIELD("next", PlotStage, next, KIND_LIST),
     .item = ITEM(Branch, KIND_STRUCT, .type = &branch_type),
     .doc = "The first of these to hold moves the plot on. With none, it ends here."},
};
static const Type stage_type = {TYPE(PlotStage, stage_fields)};

static const Field plot_fields[] = {
    {FIELD("id", Plot, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("about", Plot, about, KIND_TEXT),
     .doc =
         "The subject of the grudges and quarrels that its effects start, as a noun phrase that "
         "is worded as a stage's `tell` is. People speak of it, so it should give no secret away."},
    {FIELD("title", Plot, title, KIND_TEXT), .doc = "Its title, worded as a stage's `tell` is."},
    GATE_FIELDS(Plot),
    {FIELD("cooldown", Plot, cooldown, KIND_REAL), NOT_NEGATIVE,
     .doc = "Minutes from one beginning until it may begin again with the same first role."},
    {FIELD("expires", Plot, expires, KIND_REAL), .initial = "43200", .min = 1, .max = 1e9,
     .doc = "Minutes that it waits in one stage, unless an `after` there is longer."},
    {FIELD("byDay", Plot, by_day, KIND_BOOL),
     .doc =
         "A wait of an hour or more that would end outside the setting `hours` ends within them."},
    {FIELD("sift", Plot, sift, KIND_BOOL),
     .doc = "It only watches: it has no effects, emits nothing, and is listed by `plots.found`."},
    {FIELD("stages", Plot, stages, KIND_LIST), .flags = REQUIRED,
     .item = ITEM(PlotStage, KIND_STRUCT, .type = &stage_type), .doc = "It enters the first."},
};
static const Type plot_type = {TYPE(Plot, plot_fields), .check = plot_bind};
const Table plot_table = {"plots", "plot", "Small stories with several roles.", &plot_type,
                          .reach = REACH_CONTENT};
