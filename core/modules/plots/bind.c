/* Checks that every name in a plot stands for something: roles, kept values, event types and their
 * fields. It fills in the caches of the plot's gates on the way. */
#include "core/modules/plots/internal.h"
#include <string.h>

typedef struct {
    Reader *reader;
    Plot *plot;
    Gate *gate; /* The one being bound; NULL within a stage's own keys. */
} Binder;

typedef bool (*GateTest)(const Gate *gate, void *context);

/* Tests the plot's own gate and then each branch's, until one passes. */
static bool any_gate(const Plot *plot, GateTest test, void *context)
{
    if (test(&plot->gate, context))
        return true;
    EACH (const PlotStage, stage, plot->stages)
        EACH (const Branch, branch, stage->next)
            if (test(&branch->gate, context))
                return true;
    return false;
}

typedef struct {
    Sym name;
    const void *found;
} Search;

static bool finds_role(const Gate *gate, void *context)
{
    Search *search = context;
    return (search->found = find_by_sym(&gate->cast, search->name));
}

static bool finds_keep(const Gate *gate, void *search)
{
    return find_by_sym(&gate->keep, ((Search *)search)->name);
}

static bool offer_roles(const Gate *gate, void *nearest)
{
    EACH (const PlotRole, role, gate->cast)
        nearest_offer(nearest, role->name->text);
    return false;
}

static bool offer_keeps(const Gate *gate, void *nearest)
{
    EACH (const Keep, keep, gate->keep)
        nearest_offer(nearest, keep->name->text);
    return false;
}

const PlotRole *plot_role_named(const Plot *plot, Sym name)
{
    Search search = {name};
    any_gate(plot, finds_role, &search);
    return search.found;
}

bool plot_keeps(const Plot *plot, Sym name)
{
    return any_gate(plot, finds_keep, &(Search){name});
}

bool refuse_role(Errors *errors, const Plot *plot, Sym name, const Path *at)
{
    Nearest nearest = {.to = name->text};
    any_gate(plot, offer_roles, &nearest);
    return refuse_unknown(errors, ERROR_INVALID, at, "role", &nearest);
}

static void check_role(const Binder *binder, Sym name, const Path *at)
{
    if (name && !plot_role_named(binder->plot, name))
        refuse_role(binder->reader->errors, binder->plot, name, at);
}

/* Names of `data` and of blanks */

static bool is_own_name(const Binder *binder, Sym name)
{
    return plot_role_named(binder->plot, name) || plot_keeps(binder->plot, name);
}

static void refuse_name(const Binder *binder, Sym name, const EventType *type, const Path *at)
{
    Nearest nearest = {.to = name->text};
    any_gate(binder->plot, offer_roles, &nearest);
    any_gate(binder->plot, offer_keeps, &nearest);
    for (uint32_t i = 0; type && i < type->data->count; i++)
        nearest_offer(&nearest, type->data->fields[i].name);
    refuse_unknown(binder->reader->errors, ERROR_INVALID, at,
                   type ? "event field" : "role or kept value", &nearest);
}

/* Has the gate read this from its event. NULL if the event has no such thing. */
static const Probe *add_probe(const Binder *binder, Sym key, const Path *at)
{
    Gate *gate = binder->gate;
    Probe probe;
    if (!gate || !gate->type || !probe_bind(binder->reader->world, gate->type, key, &probe))
        return NULL;
    uint32_t i = 0;
    while (i < gate->probe_count && gate->probes[i].key != key)
        i++;
    if (i == PROBE_LIMIT) {
        refuse(binder->reader->errors, at, "at most %d things may be read from one event",
               PROBE_LIMIT);
        i--;
    }
    gate->probe_count += i == gate->probe_count;
    gate->probes[i] = probe;
    return &gate->probes[i];
}

static bool clause_names(const Clause *clause, Sym name)
{
    return clause->person == name || clause->target == name || syms_have(&clause->reads, name) ||
           syms_have(&clause->blanks, name);
}

static void bind_datum(const Binder *binder, Clause *clause, Sym key, const Path *at)
{
    const PlotsState *state = plots_state(binder->reader->world);
    if (add_probe(binder, key, at))
        clause->of_event = true;
    else if (!is_own_name(binder, key) && key != state->words.seq && key != state->words.waited)
        refuse_name(binder, key, binder->gate ? binder->gate->type : NULL, at);
}

static void bind_clause(const Binder *binder, Clause *clause, const Path *at)
{
    if (!clause->text)
        return;
    check_role(binder, clause->person, at);
    check_role(binder, clause->target, at);
    EACH (const Sym, key, clause->reads)
        bind_datum(binder, clause, *key, at);
    EACH (const Sym, key, clause->blanks)
        bind_datum(binder, clause, *key, at);
    if (!binder->gate)
        return;
    bool any_named = binder->gate != &binder->plot->gate;
    EACH (const PlotRole, role, binder->gate->cast) {
        clause->late |= role_is_drawn(role) && clause_names(clause, role->name);
        any_named |= !role_is_drawn(role);
    }
    clause->late |= !any_named;
    const char *term = clause->body->text + (clause->body->text[0] == '!');
    clause->data_only = clause->of_event && !clause->person && !clause->blanks.count &&
                        clause->reads.count == 1 && strncmp(term, "data", 4) == 0;
}

static void bind_clauses(const Binder *binder, Clauses *clauses, const Path *at)
{
    EACH (Clause, clause, *clauses)
        bind_clause(binder, clause, PATH_INDEX(at, (size_t)(clause - clauses->at)));
}

static void check_wording(const Binder *binder, Sym wording, const Path *at)
{
    if (!wording)
        return;
    const char *rest = wording->text, *end = rest + wording->size;
    for (PlotBlank blank; plot_blank_find(binder->reader->world, rest, end, &blank);
         rest = blank.end) {
        if (!is_own_name(binder, blank.name))
            refuse_name(binder, blank.name, NULL, at);
        else if (blank.form && (strcmp(blank.form->text, "short") != 0 ||
                                !plot_role_named(binder->plot, blank.name)))
            refuse(binder->reader->errors, at,
                   "{%s.%s} is no placeholder: write {<role>}, {<role>.short} or {<kept>}",
                   blank.name->text, blank.form->text);
    }
    if (strchr(rest, '{'))
        refuse(binder->reader->errors, at, "has a \"{\" that is not closed");
}

/* Triggers */

static const EventType *event_named(Errors *errors, Sym name, const Path *at)
{
    Nearest nearest = {.to = name->text};
    for (int pass = 0; pass < 2; pass++) {
        for (int m = 0; m < MODULE_COUNT; m++) {
            for (const EventType *const *type = module_at(m)->events; type && *type; type++) {
                if (pass)
                    nearest_offer(&nearest, (*type)->name);
                else if (strcmp((*type)->name, name->text) == 0)
                    return *type;
            }
        }
    }
    refuse_unknown(errors, ERROR_INVALID, at, "type of event", &nearest);
    return NULL;
}

static void bind_mention(const Binder *binder, Mention *mention, const Path *at)
{
    const Gate *gate = binder->gate;
    Errors *errors = binder->reader->errors;
    const char *text = mention->text->text;
    bool by_index = strncmp(text, "who.", 4) == 0 && text[4] >= '0' && text[4] <= '9' && !text[5];
    if (by_index) {
        mention->index = (uint32_t)(text[4] - '0');
        if (gate->on.each && (mention->index || gate != &binder->plot->gate))
            refuse(errors, at, "`each` gives only who.0, and only as a plot begins");
        else if (!gate->on.each && !gate->type && gate != &binder->plot->gate)
            refuse(errors, at, "needs an event in `on`");
    } else if (strncmp(text, "data.", 5) != 0) {
        refuse(errors, at, "must be who.<0 to 9> or data.<field>, not \"%s\"", text);
    } else if (!gate->type) {
        refuse(errors, at, "needs an event in `on`");
    } else {
        mention->key = sym(binder->reader->world, text + 5);
        const Probe *probe = add_probe(binder, mention->key, at);
        if (!probe)
            refuse_name(binder, mention->key, gate->type, at);
        else if (!probe_may_name_person(probe))
            refuse(errors, at, "\"%s\" of the event %s is not one person", text + 5,
                   gate->type->name);
    }
}

/* The word of a condition "data.<key>==<word>", unless it is a number, a boolean or null. */
static Sym word_compared(const World *world, const Clause *clause)
{
    const char *body = clause->body->text;
    if (!clause->data_only || *body == '!')
        return NULL;
    const char *rest = body + strlen("data.") + clause->reads.at[0]->size;
    rest += strspn(rest, " ");
    if (*rest != '=')
        return NULL;
    rest += strspn(rest, "= ");
    if (!is_id(rest, strlen(rest)) || strchr("0123456789-.'", *rest) || !strcmp(rest, "true") ||
        !strcmp(rest, "false") || !strcmp(rest, "null"))
        return NULL;
    return sym(world, rest);
}

static void find_key(const Binder *binder, const Clause *clause, const Path *at)
{
    Gate *gate = binder->gate;
    Sym word = clause->text ? word_compared(binder->reader->world, clause) : NULL;
    if (!word)
        return;
    const Probe *probe = add_probe(binder, clause->reads.at[0], at);
    if (probe->field->kind == KIND_ENUM)
        resolve_word(binder->reader, probe->field->words, word->text, at);
    /* The last is likely to be the most particular, as in "data.kind==x", "data.why==y". */
    gate->key = *probe;
    gate->key_value = word;
}

static void bind_trigger(const Binder *binder, const Path *at)
{
    Gate *gate = binder->gate;
    Trigger *on = &gate->on;
    Errors *errors = binder->reader->errors;
    if (on->each && (on->event || strcmp(on->each->text, "day") != 0))
        refuse(errors, PATH_KEY(at, "each"), "must be \"day\", and does not go with `event`");
    if ((on->who.count || on->is.count) && (!on->event || gate == &binder->plot->gate))
        refuse(errors, PATH_KEY(at, on->who.count ? "who" : "is"),
               "is for an event that a stage's `next` waits for");
    for (uint32_t i = 0; i < on->who.count; i++)
        check_role(binder, on->who.at[i], PATH_INDEX(PATH_KEY(at, "who"), i));
    EACH (RoleMatch, match, on->is) {
        const Path *match_at = PATH_KEY(PATH_KEY(at, "is"), match->role->text);
        check_role(binder, match->role, match_at);
        bind_mention(binder, &match->mention, match_at);
    }
    bind_clauses(binder, &on->when, PATH_KEY(at, "if"));
    for (uint32_t i = 0; i < on->when.count; i++)
        find_key(binder, &on->when.at[i], PATH_INDEX(PATH_KEY(at, "if"), i));
}

/* Roles */

static bool role_needs(const PlotRole *role, const PlotRole *other)
{
    bool needs = role->rule.anchor == other->name;
    if (role == other)
        return needs;
    EACH (const Clause, clause, role->rule.when)
        needs |= clause_names(clause, other->name);
    return needs || clause_names(&role->rule.weight, other->name);
}

/* Those that the event names come first, in its order. */
static uint32_t role_rank(const Gate *gate, const PlotRole *role)
{
    const Mention *from = &role->rule.from;
    enum { BY_FIELD = 10, BY_INPUT = 1000, DRAWN, DRAWN_IF_POSSIBLE };
    if (role_is_drawn(role))
        return role->rule.optional ? DRAWN_IF_POSSIBLE : DRAWN;
    for (uint32_t i = 0; i < gate->probe_count; i++)
        if (gate->probes[i].key == from->key)
            return BY_FIELD + (uint32_t)(gate->probes[i].field - gate->type->data->fields);
    return from->text ? from->index : BY_INPUT;
}

/* The order follows from the roles alone, because stored definitions have their keys sorted. */
static void order_roles(const Binder *binder, const Path *at)
{
    Gate *gate = binder->gate;
    const PlotRole *roles = gate->cast.at;
    bool placed[ROLE_LIMIT] = {0};
    for (uint32_t n = 0; n < gate->cast.count; n++) {
        const PlotRole *best = NULL;
        for (uint32_t i = 0; i < gate->cast.count; i++) {
            bool ready = !placed[i];
            for (uint32_t j = 0; j < gate->cast.count && role_is_drawn(&roles[i]); j++)
                ready &= placed[j] || !role_needs(&roles[i], &roles[j]);
            if (ready && (!best || role_rank(gate, &roles[i]) < role_rank(gate, best)))
                best = &roles[i];
        }
        if (!best) {
            refuse(binder->reader->errors, at,
                   "has roles that are drawn by one another, in a ring");
            return;
        }
        gate->order[n] = (uint8_t)(best - roles);
        placed[best - roles] = true;
    }
}

static void bind_role(const Binder *binder, PlotRole *role, const Path *at)
{
    static const char *const ties[] = {"knows", "kin", "group", "present", "partner", "authority"};
    RoleRule *rule = &role->rule;
    if (rule->from.text)
        bind_mention(binder, &rule->from, at);
    else if (!role_is_drawn(role) && !rule->optional &&
             (binder->gate != &binder->plot->gate || binder->gate->type || binder->gate->on.each))
        refuse(binder->reader->errors, at, "must say who fills it, as who.0 or `knows` does");
    check_role(binder, rule->anchor, PATH_KEY(at, ties[rule->tie]));
    bind_clauses(binder, &rule->when, PATH_KEY(at, "if"));
    bind_clause(binder, &rule->weight, PATH_KEY(at, "weight"));
}

/* False if it is too wrong for the rest of it to be checked. */
static bool bind_gate(Binder *binder, Gate *gate, const Path *at)
{
    Errors *errors = binder->reader->errors;
    const Path *cast_at = PATH_KEY(at, "cast"), *keep_at = PATH_KEY(at, "keep");
    binder->gate = gate;
    if (gate->on.event &&
        !(gate->type = event_named(errors, gate->on.event, PATH_KEY(PATH_KEY(at, "on"), "event"))))
        return false;
    if (gate->cast.count > ROLE_LIMIT)
        return refuse(errors, cast_at, "must have at most %d roles", ROLE_LIMIT);
    if (gate->keep.count > KEEP_LIMIT)
        return refuse(errors, keep_at, "must have at most %d values", KEEP_LIMIT);
    bind_trigger(binder, PATH_KEY(at, "on"));
    EACH (PlotRole, role, gate->cast)
        bind_role(binder, role, PATH_KEY(cast_at, role->name->text));
    order_roles(binder, cast_at);
    bind_clauses(binder, &gate->when, PATH_KEY(at, "if"));
    bind_clause(binder, &gate->chance, PATH_KEY(at, "chance"));
    EACH (Keep, keep, gate->keep) {
        if (plot_role_named(binder->plot, keep->name))
            refuse(errors, PATH_KEY(keep_at, keep->name->text), "is the name of a role too");
        bind_clause(binder, &keep->value, PATH_KEY(keep_at, keep->name->text));
    }
    return true;
}

static void bind_stage(Binder *binder, PlotStage *stage, const Path *at)
{
    binder->gate = NULL;
    check_wording(binder, stage->tell, PATH_KEY(at, "tell"));
    EACH (const Sym, role, stage->by)
        check_role(binder, *role, PATH_KEY(at, "by"));
    for (uint32_t i = 0; i < stage->seen_by.count; i++)
        check_role(binder, stage->seen_by.at[i], PATH_INDEX(PATH_KEY(at, "seenBy"), i));
    if (binder->plot->sift && stage->then.count)
        refuse(binder->reader->errors, PATH_KEY(at, "then"),
               "a plot that sifts must have no effects, because they would change the history");
    bind_clauses(binder, &stage->then, PATH_KEY(at, "then"));
    for (uint32_t i = 0; i < stage->next.count; i++) {
        const Path *branch_at = PATH_INDEX(PATH_KEY(at, "next"), i);
        if (bind_gate(binder, &stage->next.at[i].gate, branch_at))
            bind_clause(binder, &stage->next.at[i].weight, PATH_KEY(branch_at, "weight"));
    }
}

bool plot_bind(Reader *reader, void *value, const Path *at)
{
    Plot *plot = value;
    size_t mistakes = reader->errors->total;
    if (!plot_bind_flow(reader, plot, at))
        return false;
    Binder binder = {reader, plot};
    if (!plot->gate.cast.count)
        refuse(reader->errors, PATH_KEY(at, "cast"), "must have at least one role");
    check_wording(&binder, plot->title, PATH_KEY(at, "title"));
    check_wording(&binder, plot->about, PATH_KEY(at, "about"));
    bind_gate(&binder, &plot->gate, at);
    for (uint32_t i = 0; i < plot->stages.count; i++)
        bind_stage(&binder, &plot->stages.at[i], PATH_INDEX(PATH_KEY(at, "stages"), i));
    return reader->errors->total == mistakes;
}
