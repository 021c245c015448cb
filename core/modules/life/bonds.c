/* The lasting sentiments with which kin and partners begin. */
#include "core/modules/life/cradle.h"

/* Siblings in a larger brood get no bond, since each would hold one for every other. */
enum { BROOD_LIMIT = 32 };

static bool declares_regard(const World *world, PersonId holder, PersonId other)
{
    const Newcomer *newcomer = newcomer_find(world, holder);
    if (!newcomer || newcomer->known)
        return false;
    const RelationsDef *def = newcomer->parts[MODULE_RELATIONS];
    return find_by_person(&def->regard, other) != NULL;
}

void bond_give(World *world, PersonId holder, PersonId other, Sym label, double worth)
{
    if (!person_lives(world, holder) || declares_regard(world, holder, other))
        return;
    EACH (const Sentiment, sentiment, *sentiments_of(world, holder, other))
        if (sentiment->label == label)
            return;
    sentiment_give(world, holder, other, label, worth, 0, (Cause){0});
}

static bool is_large_brood(const World *world, PersonId parent)
{
    uint32_t count = 0;
    EACH_CHILD(child, tree_of(world), parent)
    if (++count > BROOD_LIMIT)
        return true;
    return false;
}

void bond_family(World *world, PersonId child, PersonId parent)
{
    const Cradle *cradle = cradle_of(world);
    const LifeSettings *settings = life_settings(world);
    bond_give(world, parent, child, cradle->words.my_child, settings->child_sentiment);
    bond_give(world, child, parent, cradle->words.my_parent, settings->parent_sentiment);
    if (is_large_brood(world, parent))
        return;
    People brood = children_of(world, parent);
    sort_by_lot(world, &brood, moment_salt(world, child));
    EACH (const PersonId, sibling, brood) {
        bond_give(world, child, *sibling, cradle->words.my_sibling, settings->sibling_sentiment);
        bond_give(world, *sibling, child, cradle->words.my_sibling, settings->sibling_sentiment);
    }
    vec_free(&brood);
}

static void change_partner(World *world, PersonId person, PersonId partner, bool begun)
{
    Sym label = cradle_of(world)->words.my_partner;
    Life *life = life_of(world, person);
    life->proposed_to = NOBODY;
    life->would_move = life->wants_child = false;
    if (!begun) {
        sentiment_drop(world, person, partner, label);
        return;
    }
    bond_give(world, person, partner, label, life_settings(world)->partner_sentiment);
    partner_remember(world, person, partner);
    /* Someone who came of age today must be on record as an adult before a partner moves in. */
    upbringing_note(world, person);
    guard_enforce_around(world, person);
}

void on_couple(World *world, void *call)
{
    const CoupleCall *couple = call;
    change_partner(world, couple->a, couple->b, couple->begun);
    change_partner(world, couple->b, couple->a, couple->begun);
    bool declared = newcomer_find(world, couple->a) || newcomer_find(world, couple->b);
    if (!declared && may_be_couple(world, couple->a, couple->b, NULL))
        family_news_give(world, couple->begun ? "couple" : "parted", couple->a, couple->b);
}
