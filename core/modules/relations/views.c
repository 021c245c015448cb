/* The social graph, and whom a sheet says that someone likes and dislikes. */
#include "core/modules/relations/internal.h"
#include <math.h>

enum { SHEET_TIES = 10 };

static void put_reason(Writer *out, const char *why, Fixed by, const Sentiment *sentiment)
{
    if (!by && !sentiment)
        return;
    put_object(out);
    put_text(put_key(out, "why"), why);
    put_fixed(put_key(out, "by"), by);
    if (sentiment && sentiment->ends)
        put_fixed(put_key(out, "until"), sentiment->until);
    put_object_end(out);
}

/* The reasons sum to the regard before it is clamped to -1..1. */
static void put_reasons(const World *world, PersonId holder, const Relation *relation, Writer *out)
{
    const Reasons *noted = find_by_person(&ties_of(world, holder)->reasons, relation->other);
    Reasons reasons = noted ? *noted : (Reasons){0};
    put_array(out);
    EACH (const Sentiment, sentiment, *sentiments_of(world, holder, relation->other))
        if (sentiment_is_live(world, sentiment))
            put_reason(out, sentiment->label->text, sentiment->by, sentiment);
    if (reasons.liked_for)
        put_reason(out, numbered_text(world, reasons.liked_for)->text, reasons.liked_by, NULL);
    if (reasons.disliked_for)
        put_reason(out, numbered_text(world, reasons.disliked_for)->text, reasons.disliked_by,
                   NULL);
    put_reason(out, "the past", reasons.past, NULL);
    put_reason(out, relation->met ? "time together" : "the past",
               (Fixed)relation->base - reasons.liked_by - reasons.disliked_by - reasons.past, NULL);
    put_array_end(out);
}

static void put_feelings_for(const World *world, PersonId holder, const Relation *relation,
                             Writer *out)
{
    put_real(put_key(out, "regard"), relation_regard(world, holder, relation));
    put_real(put_key(out, "attraction"), relation_attraction(world, holder, relation));
    relations_callbacks(world)->put_tie(world, holder, relation->other, out);
}

static void put_id_and_name(const World *world, PersonId person, Writer *out)
{
    put_person(put_key(out, "id"), person);
    put_sym(put_key(out, "name"), identity(world, person)->name);
}

void put_tie(const World *world, PersonId holder, PersonId other, Writer *out)
{
    const Relation stranger = {.other = other}, *relation = relation_find(world, holder, other);
    if (!relation)
        relation = &stranger;
    put_object(out);
    put_id_and_name(world, other, out);
    put_feelings_for(world, holder, relation, out);
    if (!world->asker)
        put_real(put_key(out, "compat"), compat_of(world, holder, other));
    put_bool(put_key(out, "kin"), are_kin(world, holder, other));
    put_int(put_key(out, "met"), relation->met);
    Fixed last = relation->last * MINUTE;
    if (relation->met)
        put_fixed(put_key(out, "last"), last < world->now ? last : world->now);
    else
        put_null(put_key(out, "last"));
    put_reasons(world, holder, relation, put_key(out, "why"));
    put_object_end(out);
}

void put_groups(const World *world, PersonId person, Writer *out)
{
    put_array(out);
    EACH (const GroupRef, group, *groups_of(world, person))
        put_def(out, *group);
    put_array_end(out);
}

/* The strongest few by regard less grudge: the liked with `sign` 1, the disliked with -1. */
static void put_strongest(const World *world, PersonId holder, int sign, Writer *out)
{
    struct Ranked {
        PersonId other;
        double strength;
    } top[SHEET_TIES + 1];
    int count = 0;
    EACH (const Relation, relation, *relations_of(world, holder)) {
        double strength = sign * (relation_regard(world, holder, relation) -
                                  grudge_held(world, holder, relation->other));
        if (strength <= 0)
            continue;
        int slot = count;
        for (; slot > 0 && top[slot - 1].strength < strength; slot--)
            top[slot] = top[slot - 1];
        top[slot] = (struct Ranked){relation->other, strength};
        count += count < SHEET_TIES;
    }
    put_array(out);
    for (int i = 0; i < count; i++)
        put_tie(world, holder, top[i].other, out);
    put_array_end(out);
}

void relations_sheet(const World *world, PersonId person, Writer *out)
{
    put_person(put_key(out, "partner"), partner_of(world, person));
    put_def(put_key(out, "household"), household_of(world, person));
    put_groups(world, person, put_key(out, "groups"));
    if (!world->asker) {
        put_array(put_key(out, "standing"));
        EACH (const GroupStanding, standing, ties_of(world, person)->standing)
            put_struct(out, &standing_type, standing);
        put_array_end(out);
    }
    put_int(put_key(out, "circle"), relations_of(world, person)->count);
    put_strongest(world, person, 1, put_key(out, "likes"));
    put_strongest(world, person, -1, put_key(out, "dislikes"));
}

typedef struct {
    Page page;
    PersonId who;
    double min;
} GraphArgs;

static const Field graph_fields[] = {
    PAGE_FIELDS(GraphArgs),
    {FIELD("who", GraphArgs, who, KIND_PERSON),
     .doc = "Only the edges from and to this person, and the people at their ends."},
    {FIELD("min", GraphArgs, min, KIND_REAL), ZERO_TO_ONE,
     .doc = "Only the edges whose regard, attraction or grudge is at least this in size."},
};

static bool edge_shows(const World *world, const GraphArgs *args, PersonId holder,
                       const Relation *relation)
{
    if (!relation || (args->who && args->who != holder && args->who != relation->other))
        return false;
    return fabs(relation_regard(world, holder, relation)) >= args->min ||
           fabs(relation_attraction(world, holder, relation)) >= args->min ||
           grudge_held(world, holder, relation->other) >= args->min;
}

static bool node_shows(const World *world, const GraphArgs *args, PersonId person)
{
    return !args->who || args->who == person ||
           edge_shows(world, args, person, relation_find(world, person, args->who)) ||
           edge_shows(world, args, args->who, relation_find(world, args->who, person));
}

static void put_node(const World *world, PersonId person, Writer *out)
{
    put_object(out);
    put_id_and_name(world, person, out);
    put_def(put_key(out, "household"), household_of(world, person));
    put_person(put_key(out, "partner"), partner_of(world, person));
    put_object_end(out);
}

static void put_edges(const World *world, const GraphArgs *args, PersonId holder, Writer *out)
{
    EACH (const Relation, relation, *relations_of(world, holder)) {
        if (!edge_shows(world, args, holder, relation))
            continue;
        put_object(out);
        put_person(put_key(out, "from"), holder);
        put_person(put_key(out, "to"), relation->other);
        put_feelings_for(world, holder, relation, out);
        put_object_end(out);
    }
}

static bool render_graph(const World *world, const void *params, const json_t *events, Writer *out,
                         Errors *errors)
{
    (void)events, (void)errors;
    const GraphArgs *args = params;
    People nodes = {0};
    bool more = false;
    EACH (const PersonId, person, world->living) {
        if (*person <= args->page.after || !node_shows(world, args, *person))
            continue;
        more = nodes.count == (uint32_t)args->page.limit;
        if (more)
            break;
        vec_push(&nodes, *person);
    }
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_array(put_key(out, "nodes"));
    EACH (const PersonId, person, nodes)
        put_node(world, *person, out);
    put_array_end(out);
    put_array(put_key(out, "edges"));
    EACH (const PersonId, person, nodes)
        put_edges(world, args, *person, out);
    put_array_end(out);
    if (more && nodes.count)
        put_int(put_key(out, "next"), nodes.at[nodes.count - 1]);
    put_object_end(out);
    vec_free(&nodes);
    return true;
}

static const Outline graph_shape = {
    "{'t': 'number', 'nodes': [{'id': 'string', 'name': 'string', 'household': 'string|null',"
    " 'partner': 'string|null'}], 'edges': [{'from': 'string', 'to': 'string', 'regard':"
    " 'number', 'attraction': 'number', 'bond': 'string|null', 'grudge': 'number',"
    " 'feud?': 'number'}], 'next?':"
    " 'integer'}",
};

const View relations_views[] = {
    {"relations",
     "The social graph: a page of `nodes` {id, name, household, partner}, and the `edges` {from, "
     "to, regard, attraction, bond, grudge} that start at them.",
     .params = &(const Type){TYPE(GraphArgs, graph_fields)}, .render = render_graph,
     .shape = &graph_shape, .access = {TO_VIEWERS}},
    {0},
};
