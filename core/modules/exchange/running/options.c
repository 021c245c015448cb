#include "core/modules/exchange/running/options.h"
#include "core/base/sort.h"
#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/gifts.h"
#include "core/modules/exchange/running/moves.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/scoring/topics.h"
#include <math.h>
#include <string.h>

typedef struct {
    const World *world;
    const Exchange *exchange;
    PersonId speaker, listener;
    Ctx ctx;
    bool replying;   /* The present thread has come round to them. */
    bool questioned; /* They are to answer a question or an accusation. */
    Moves moves;
} Listing;

static void offer(Listing *listing, Move move)
{
    vec_push(&listing->moves, move);
}

static bool is_asked_about(const Listing *listing, Sym deed, Sym subject)
{
    const Question *question = &listing->exchange->question;
    return listing->questioned &&
           (question->deed
                ? question->deed == deed
                : question->about && identity(listing->world, question->about)->key == subject);
}

static const char *bar_to_lying(const Listing *listing)
{
    return is_child(listing->world, listing->speaker) ? "You are too young to carry off a lie."
                                                      : NULL;
}

static void offer_replies(Listing *listing)
{
    Sym deed = listing->questioned ? listing->exchange->question.deed : NULL;
    bool accused = deed && listing->exchange->question.verb == VERB_ACCUSE;
    for (Verb verb = accused ? VERB_DEFLECT : VERB_AGREE; listing->replying && verb <= VERB_DEFLECT;
         verb++)
        offer(listing, (Move){verb, .answers = true});
    if (!deed)
        return;
    bool guilty = gossip_did(listing->world, listing->speaker, deed, NULL);
    offer(listing, (Move){VERB_DENY, .deed = deed, .lie = guilty, .answers = true,
                          .blocked = guilty ? bar_to_lying(listing) : NULL});
    if (guilty)
        offer(listing, (Move){VERB_ADMIT, .deed = deed, .answers = true});
}

/* Whether a belief is of a deed that is more than a tiff. */
static bool is_of_note(const World *world, const Belief *belief)
{
    return belief_deed(world, belief) && !mind_callbacks(world)->is_of_tiff(world, belief);
}

/* Offers a question once, at the highest rank that it is given. Those of its verb start at `from`.
 */
static void offer_question(Listing *listing, uint32_t from, Move question)
{
    for (uint32_t i = from; i < listing->moves.count; i++) {
        Move *move = &listing->moves.at[i];
        if (move->deed == question.deed && move->about == question.about) {
            move->rank = greater(move->rank, question.rank);
            return;
        }
    }
    offer(listing, question);
}

static void offer_questions_on_deeds(Listing *listing)
{
    const World *world = listing->world;
    uint32_t from = listing->moves.count;
    EACH (Def *const, crime, rows_of(world, &crime_table)->all)
        offer(listing,
              (Move){VERB_ASK, .deed = (*crime)->id, .rank = ((const Crime *)*crime)->severity});
    EACH (const Belief, belief, *beliefs_of(world, listing->speaker)) {
        Sym deed = belief_deed(world, belief);
        if (is_of_note(world, belief))
            offer_question(listing, from,
                           (Move){VERB_ASK, .deed = deed,
                                  .rank = real(belief->strength) + !!crime_named(world, deed)});
    }
}

/* Those whom they have heard a deed of, or from, come before the others whom they know. */
static void offer_questions_on_people(Listing *listing)
{
    const World *world = listing->world;
    uint32_t from = listing->moves.count;
    EACH (const Relation, relation, *relations_of(world, listing->speaker))
        if (!member_of(listing->exchange, relation->other))
            offer(listing,
                  (Move){VERB_ASK_AFTER, .about = relation->other,
                         .rank = fabs(relation_regard(world, listing->speaker, relation))});
    EACH (const Belief, belief, *beliefs_of(world, listing->speaker)) {
        if (!is_of_note(world, belief))
            continue;
        const PersonId named[] = {person_find(world, belief_subject(world, belief)), belief->from};
        for (size_t i = 0; i < COUNT_OF(named); i++)
            if (named[i] && !member_of(listing->exchange, named[i]))
                offer_question(
                    listing, from,
                    (Move){VERB_ASK_AFTER, .about = named[i], .rank = 1 + real(belief->strength)});
    }
}

/* What concerns either of the two is an accusation or a confession instead. */
static void offer_news(Listing *listing)
{
    const World *world = listing->world;
    EACH (const Belief, belief, *beliefs_of(world, listing->speaker)) {
        const KeyParts *parts = belief_parts(world, belief);
        if (parts->private ||
            (parts->deed && member_of(listing->exchange, person_find(world, parts->subject))))
            continue;
        bool answers = is_asked_about(listing, parts->deed, parts->subject);
        double juice = !parts->deed                      ? 1
                       : crime_named(world, parts->deed) ? 3
                       : is_of_note(world, belief)       ? 2
                                                         : 0.5;
        offer(listing,
              (Move){VERB_TELL, .key = belief->key, .value = belief_value(world, belief),
                     .answers = answers, .rank = juice * real(belief->strength) + 4 * answers});
    }
}

/* They can pin a crime that they did, or have heard of, on anyone else whom they know. */
static void offer_blame(Listing *listing, Sym crime)
{
    const World *world = listing->world;
    Move move = {VERB_BLAME, .deed = crime, .lie = true,
                 .answers = is_asked_about(listing, crime, NULL), .blocked = bar_to_lying(listing)};
    const Belief *belief = strongest_belief(world, listing->speaker, crime, NOBODY);
    if (gossip_did(world, listing->speaker, crime, &move.value)) {
        move.key = deed_key(world, listing->speaker, crime);
    } else if (belief) {
        move.key = belief->key;
        move.value = belief_value(world, belief);
    } else {
        return;
    }
    EACH (const Relation, relation, *relations_of(world, listing->speaker)) {
        move.about = relation->other;
        move.rank = 4 * move.answers - relation_regard(world, listing->speaker, relation);
        if (!member_of(listing->exchange, move.about) &&
            (!belief || belief_subject(world, belief) != identity(world, move.about)->key))
            offer(listing, move);
    }
}

static void offer_topic(Listing *listing, const Topic *topic)
{
    const Exchange *exchange = listing->exchange;
    Move move = {VERB_TOPIC, .theme = {topic}};
    Remark said = remark_for(listing->world, exchange, listing->speaker, &move);
    if ((topic->romantic &&
         !all_may_be_couples(listing->world, exchange->who.at, exchange->who.count)) ||
        !theme_is_in_mind(listing->world, &said))
        return;
    move.theme = said.theme;
    move.blocked = was_raised(exchange, topic) ? "You have talked about that already." : NULL;
    move.rank = !move.blocked;
    offer(listing, move);
}

static void offer_topics(Listing *listing)
{
    const Exchange *exchange = listing->exchange;
    const Topic *named = exchange->n ? NULL : exchange->theme.topic;
    if (named)
        offer_topic(listing, named);
    const Kind *kind = kind_to_talk_in(listing->world, exchange, listing->speaker);
    EACH (const Topic *const, topic, *topics_for(listing->world, kind))
        if (*topic != named)
            offer_topic(listing, *topic);
}

static void offer_gifts(Listing *listing, const Kind *kind)
{
    const World *world = listing->world;
    Sym last = NULL;
    EACH_STACK (stack, person_at(world, listing->speaker)->inv) {
        if (stack->item == last || !item_to_give(world, listing->speaker, kind, stack->item,
                                                 listing->exchange->who.count - 1))
            continue;
        last = stack->item;
        offer(listing,
              (Move){VERB_GIVE, kind, .item = last, .rank = last == listing->exchange->item});
    }
    if (!last)
        offer(listing, (Move){VERB_GIVE, kind,
                              .blocked = listing->exchange->who.count > 2
                                             ? "You have nothing to give to each of them."
                                             : "You have nothing to give."});
}

static void offer_accusations(Listing *listing, const Kind *kind)
{
    uint32_t before = listing->moves.count;
    EACH (const Belief, belief, *beliefs_of(listing->world, listing->speaker))
        if (is_grounds_against(listing->world, belief, listing->listener))
            offer(listing, (Move){VERB_ACCUSE, kind, .deed = belief_deed(listing->world, belief),
                                  .rank = real(belief->strength)});
    if (listing->moves.count == before)
        offer(listing,
              (Move){VERB_ACCUSE, kind, .blocked = "You know of nothing to accuse them of."});
}

static void offer_confessions(Listing *listing, const Kind *kind)
{
    Syms deeds = misdeeds_of(listing->world, listing->speaker);
    EACH (const Sym, deed, deeds)
        offer(listing, (Move){VERB_ADMIT, kind, .deed = *deed});
    vec_free(&deeds);
}

static void offer_kind(Listing *listing, const Kind *kind)
{
    const World *world = listing->world;
    const Exchange *exchange = listing->exchange;
    Move move = {VERB_KIND, kind, .rank = kind == exchange->kind};
    if (is_fight_kind(world, kind) && exchange->who.count > 2)
        move.blocked = "There are too many of you.";
    if (kind->gives && !item_to_give(world, listing->speaker, kind, NULL, exchange->who.count - 1))
        move.blocked = sym_format(world, "You have no %s to give.", kind->gives->text)->text;
    offer(listing, move);
}

/* As for `bree.start`, a kind's `to` and `if` are not read, since they would give the other away.
 */
static void offer_kinds(Listing *listing)
{
    const Exchange *exchange = listing->exchange;
    bool has_gifts = false;
    EACH (Def *const, row, exchange_state(listing->world)->kinds->all) {
        const Kind *kind = (const Kind *)*row;
        bool begun_as = kind == exchange->kind && !exchange->n;
        if ((!begun_as && !conds_hold(kind->who, &listing->ctx)) || kind->opens == OPENS_NEWS ||
            (kind == exchange->kind && is_conversation(kind) && !begun_as) ||
            (kind->romantic &&
             !all_may_be_couples(listing->world, exchange->who.at, exchange->who.count)))
            continue;
        if (kind->opens == OPENS_ACCUSATION) {
            offer_accusations(listing, kind);
        } else if (kind->opens == OPENS_CONFESSION) {
            offer_confessions(listing, kind);
        } else if (kind->gift && !kind->gives && !has_gifts) {
            has_gifts = true;
            offer_gifts(listing, kind);
        } else {
            offer_kind(listing, kind);
        }
    }
}

bool rule_offered(const Exchange *exchange, const MoveRule *rule, const Ctx *speaking, Move *move)
{
    if (!conds_hold(rule->when, speaking))
        return false;
    Sym failing = rule->needs ? conds_failing(rule->needs, speaking) : NULL;
    *move = (Move){VERB_OWN, .rule = rule,
                   .blocked = failing ? (rule->lacking ? rule->lacking : failing)->text : NULL};
    EACH (const MoveRule *const, made, exchange->made)
        if (*made == rule)
            move->blocked = "You have said that already.";
    return true;
}

static void offer_talk(Listing *listing)
{
    const World *world = listing->world;
    offer_replies(listing);
    offer_questions_on_deeds(listing);
    offer_questions_on_people(listing);
    offer_news(listing);
    EACH (Def *const, crime, rows_of(world, &crime_table)->all)
        offer_blame(listing, (*crime)->id);
    offer_topics(listing);
    offer_kinds(listing);
    Move move;
    EACH (Def *const, rule, rows_of(world, &move_table)->all)
        if (rule_offered(listing->exchange, (const MoveRule *)*rule, &listing->ctx, &move))
            offer(listing, move);
}

/* Lists the moves in no order. */
static Moves list_moves(const World *world, const Exchange *exchange)
{
    PersonId speaker = exchange->awaited, listener = member_after(exchange, speaker);
    TurnStep step = step_next(world, exchange);
    bool replying = step != STEP_OPEN && speaker_next(world, exchange) == speaker;
    /* Conditions that draw must give the same options until a turn is taken. */
    Stream throwaway = stream_open(exchange->luck, 0);
    Listing listing = {world,
                       exchange,
                       speaker,
                       listener,
                       {world, speaker, listener, exchange->place, .stream = &throwaway},
                       replying,
                       replying && step == STEP_REPLY && is_questioned(exchange, speaker)};
    if (is_fight_kind(world, exchange->kind))
        offer(&listing, (Move){VERB_KIND, exchange->kind, .answers = replying});
    else
        offer_talk(&listing);
    offer(&listing, (Move){VERB_LEAVE});
    world_spend(world, listing.moves.count / 4);
    return listing.moves;
}

static int by_verb_and_rank(const void *a, const void *b)
{
    const Move *first = *(const Move *const *)a, *second = *(const Move *const *)b;
    return first->verb != second->verb
               ? (int)first->verb - (int)second->verb
               : (first->rank < second->rank) - (first->rank > second->rank);
}

Moves options_of(const World *world, const Exchange *exchange)
{
    Moves all = list_moves(world, exchange), sorted = {0};
    VEC(const Move *) order = {0};
    EACH (const Move, move, all)
        vec_push(&order, move);
    stable_sort(order.at, order.count, sizeof *order.at, by_verb_and_rank);
    EACH (const Move *const, move, order)
        vec_push(&sorted, **move);
    vec_free(&order);
    vec_free(&all);
    return sorted;
}

bool option_find(const World *world, const Exchange *exchange, Sym id, Move *found)
{
    Moves all = list_moves(world, exchange);
    Writer text = {0};
    bool is_there = false;
    for (uint32_t i = 0; i < all.count && !is_there; i++) {
        *found = all.at[i];
        writer_clear(&text);
        put_option_id(world, found, &text);
        is_there = text.size == id->size && memcmp(text.at, id->text, id->size) == 0;
    }
    writer_free(&text);
    vec_free(&all);
    return is_there;
}
