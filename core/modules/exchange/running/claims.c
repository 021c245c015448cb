#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/events/events.h"

const Belief *strongest_belief(const World *world, PersonId person, Sym deed, PersonId about)
{
    const Belief *best = NULL;
    double most = 0;
    EACH (const Belief, belief, *beliefs_of(world, person)) {
        if (belief_deed(world, belief) != deed || belief_denies(world, belief) ||
            (about && belief_subject(world, belief) != identity(world, about)->key))
            continue;
        double strength =
            real(belief->strength) + !!person_find(world, belief_subject(world, belief));
        if (!best || strength > most) {
            best = belief;
            most = strength;
        }
    }
    return best;
}

bool is_grounds_against(const World *world, const Belief *belief, PersonId accused)
{
    Sym deed = belief_deed(world, belief);
    return deed && belief_subject(world, belief) == identity(world, accused)->key &&
           !belief_denies(world, belief) &&
           (deed == exchange_words(world)->lied_to || crime_named(world, deed));
}

Syms misdeeds_of(const World *world, PersonId person)
{
    Syms deeds = {0};
    EACH (Def *const, crime, rows_of(world, &crime_table)->all)
        if (gossip_did(world, person, (*crime)->id, NULL))
            vec_push(&deeds, (*crime)->id);
    Sym lied_to = exchange_words(world)->lied_to;
    if (!syms_have(&deeds, lied_to) && gossip_did(world, person, lied_to, NULL))
        vec_push(&deeds, lied_to);
    return deeds;
}

static Sym latest_charge(const World *world, PersonId accuser, PersonId accused)
{
    const Belief *latest = NULL;
    EACH (const Belief, belief, *beliefs_of(world, accuser))
        if (is_grounds_against(world, belief, accused) &&
            (!latest || belief->t > latest->t ||
             (belief->t == latest->t && belief->strength > latest->strength)))
            latest = belief;
    return latest ? belief_deed(world, latest) : NULL;
}

/* The gravest thing that they did. */
static Sym worst_misdeed(const World *world, PersonId person)
{
    Syms deeds = misdeeds_of(world, person);
    Sym worst = NULL;
    double gravest = -1;
    EACH (const Sym, deed, deeds) {
        const Crime *crime = crime_named(world, *deed);
        if ((crime ? crime->severity : 0) > gravest) {
            worst = *deed;
            gravest = crime ? crime->severity : 0;
        }
    }
    vec_free(&deeds);
    return worst;
}

bool choose_opening(World *world, const Exchange *exchange, const Remark *said, Move *move)
{
    const Kind *kind = exchange->kind;
    if (kind->opens == OPENS_ACCUSATION) {
        *move =
            (Move){VERB_ACCUSE, kind, .deed = latest_charge(world, said->speaker, said->listener)};
    } else if (kind->opens == OPENS_CONFESSION) {
        *move = (Move){VERB_ADMIT, kind, .deed = worst_misdeed(world, said->speaker)};
    } else {
        const Belief *news = gossip_pick(world, said->speaker, said->listener);
        *move = news ? (Move){VERB_TELL, kind, .key = news->key, .value = belief_value(world, news)}
                     : (Move){VERB_AGREE};
        return news != NULL;
    }
    return true;
}

/* The guilty own up if honesty + the strength of the accuser's belief reaches `admitAt`. */
static Move plead_to(const World *world, const Exchange *exchange, PersonId accused)
{
    Sym deed = exchange->question.deed;
    bool guilty = gossip_did(world, accused, deed, NULL);
    const Belief *grounds = strongest_belief(world, exchange->opener, deed, accused);
    double pressure = gossip_honesty(world, accused) + (grounds ? real(grounds->strength) : 0);
    if (guilty &&
        (is_child(world, accused) || fixed(pressure) >= fixed(exchange_settings(world)->admit_at)))
        return (Move){VERB_ADMIT, .deed = deed};
    return (Move){VERB_DENY, .deed = deed, .lie = guilty};
}

/* A liar shifts the blame from themselves or a friend, if they have anyone to shift it to. Anyone
 * else who did it, or will not tell, sounds just like one who does not know. */
static Move answer_about_deed(World *world, PersonId asked, PersonId asker, Sym deed)
{
    Move lie = {VERB_BLAME, .deed = deed, .lie = true};
    const Belief *known = strongest_belief(world, asked, deed, NOBODY);
    bool guilty = gossip_did(world, asked, deed, &lie.value);
    if (guilty) {
        lie.key = deed_key(world, asked, deed);
    } else if (known && regard_of(world, asked, person_find(world, belief_subject(world, known))) >=
                            exchange_settings(world)->cover_regard) {
        lie.key = known->key;
        lie.value = belief_value(world, known);
    }
    lie.about = lie.key ? gossip_scapegoat(world, asked, asker, lie.key, lie.value) : NOBODY;
    if (lie.about)
        return lie;
    const Belief *told = guilty ? NULL : gossip_answer(world, asked, asker, deed, NOBODY);
    return told ? (Move){VERB_TELL, .key = told->key, .value = belief_value(world, told)}
                : (Move){VERB_UNSURE, .deed = deed};
}

/* Nobody volunteers tales of a friend. */
static Move answer_about_person(World *world, PersonId asked, PersonId asker, PersonId about)
{
    double regard = regard_of(world, asked, about), plain = exchange_settings(world)->opinion_at;
    const Belief *told = regard < exchange_settings(world)->cover_regard
                             ? gossip_answer(world, asked, asker, NULL, about)
                             : NULL;
    if (told)
        return (Move){VERB_TELL, .key = told->key, .value = belief_value(world, told)};
    return (Move){regard >= plain    ? VERB_PRAISE
                  : regard <= -plain ? VERB_SCORN
                                     : VERB_UNSURE,
                  .about = about};
}

bool choose_answer(World *world, const Exchange *exchange, PersonId speaker, Move *move)
{
    const Question *question = &exchange->question;
    bool willing = exchange->landed <= threshold(exchange_settings(world)->answer_at);
    bool questioned = is_questioned(exchange, speaker);
    if (questioned && question->verb == VERB_ACCUSE && question->deed)
        *move = plead_to(world, exchange, speaker);
    else if (exchange->kind->opens)
        return false;
    else if (!questioned)
        *move = (Move){went_well(exchange->landed) ? VERB_AGREE : VERB_DISAGREE};
    else if (!willing || (!question->deed && !question->about))
        *move = (Move){VERB_DEFLECT};
    else if (question->deed)
        *move = answer_about_deed(world, speaker, exchange->opener, question->deed);
    else
        *move = answer_about_person(world, speaker, exchange->opener, question->about);
    move->answers = true;
    return true;
}

static void hear_claim(World *world, const Remark *said, PersonId hearer)
{
    const Move *move = said->move;
    PersonId speaker = said->speaker;
    Statement statement = {move->key, move->value, move->about};
    if (move->verb == VERB_DENY || move->verb == VERB_ADMIT) {
        statement = (Statement){deed_key(world, speaker, move->deed), value_bool(false),
                                move->lie ? speaker : NOBODY, move->verb == VERB_ADMIT};
        if (statement.confessed)
            gossip_did(world, speaker, move->deed, &statement.value);
    }
    if (move->lie) {
        gossip_note_deed(world, speaker, exchange_words(world)->lied_to,
                         identity(world, hearer)->key);
        lie_note(world, hearer,
                 (Lie){speaker, deed_key(world, statement.blame, move->deed), statement.key});
    }
    gossip_say(world, speaker, hearer, &statement);
    lies_weigh(world, hearer);
}

void claim_made(World *world, Exchange *exchange, const Remark *said, Outcome landed)
{
    const Move *move = said->move;
    Verb verb = move->verb;
    bool pleads = (verb == VERB_DENY || verb == VERB_ADMIT) && move->deed;
    if (pleads || (verb == VERB_ACCUSE && move->deed))
        emit(world,
             verb == VERB_ACCUSE  ? &accused_event
             : verb == VERB_ADMIT ? &admitted_event
                                  : &denied_event,
             &(Charge){said->speaker, said->listener, exchange->number, move->deed, move->lie});
    bool heeded = move->answers || move->kind || is_held(exchange, said->listener) ||
                  landed <= threshold(exchange_settings(world)->tell_at);
    if (!pleads && !((verb == VERB_TELL || verb == VERB_BLAME) && heeded))
        return;
    MemberList members = copy_members(exchange);
    for (uint32_t i = 0; i < members.count; i++)
        if (members.at[i] != said->speaker)
            hear_claim(world, said, members.at[i]);
}
