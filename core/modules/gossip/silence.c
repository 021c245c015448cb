/* Buying or frightening a witness into silence. */
#include "core/modules/gossip/internal.h"
#include "core/modules/money/money.h"

const char *const silencing_words[] = {"pay", "scare", NULL};

typedef struct {
    PersonId witness, actor;
    Silencing how;
    bool ok;
} Silenced;

static const Field silenced_fields[] = {
    {FIELD("witness", Silenced, witness, KIND_PERSON), .doc = "Who was approached."},
    {FIELD("actor", Silenced, actor, KIND_PERSON), .doc = "Who wanted their silence."},
    {FIELD("how", Silenced, how, KIND_ENUM), .words = silencing_words, .doc = "By which means."},
    {FIELD("ok", Silenced, ok, KIND_BOOL), .flags = PRIVATE, .doc = "Whether it worked."},
};
const EventType silenced_event = {
    .name = "gossip:silenced",
    .doc = "Someone tried to silence a witness.",
    .data = &(const Type){TYPE(Silenced, silenced_fields)},
    .sight = SEEN_BY_INVOLVED,
    .weight = 0.5,
    .tell = "{actor} tried to {how} {witness} into silence",
    .hears = "witness",
    .acts = "actor",
};

static double bribe_chance(const World *world, PersonId witness, double amount)
{
    const GossipSettings *settings = gossip_settings(world);
    const GossipState *gossip = gossip_state(world);
    return settings->bribe_base +
           settings->bribe_greed * trait_of(world, witness, gossip->words.greed) +
           settings->bribe_money * lesser(1, amount / settings->bribe_full) -
           settings->bribe_honesty * trait_of(world, witness, gossip->words.honesty);
}

static double scare_chance(const World *world, PersonId witness)
{
    const GossipSettings *settings = gossip_settings(world);
    const GossipState *gossip = gossip_state(world);
    return settings->scare_base +
           settings->scare_fear * (1 - trait_of(world, witness, gossip->words.courage)) -
           settings->scare_honesty * trait_of(world, witness, gossip->words.honesty);
}

void silence_witness(World *world, PersonId witness, PersonId actor, Silencing how, double amount)
{
    const GossipState *gossip = gossip_state(world);
    Stream luck = person_stream(world, witness);
    /* Whether to keep quiet is a player's own choice, so no draw makes it for them. */
    bool ok = chooses_freely(world, witness) &&
              draw_chance(&luck, how == SILENCE_PAY ? bribe_chance(world, witness, amount)
                                                    : scare_chance(world, witness));
    emit(world, &silenced_event, &(Silenced){witness, actor, how, ok});
    EACH (const Belief, belief, *beliefs_of(world, witness))
        if (ok && belief_deed(world, belief) &&
            belief_subject(world, belief) == identity(world, actor)->key)
            mind_hush(world, witness, belief->key, true);
    if (how == SILENCE_SCARE) {
        mind_feel(world, witness, feeling_named(world, gossip->words.scared), gossip->words.threat,
                  actor);
        regard_change(world, witness, actor, gossip_settings(world)->scare_regard,
                      gossip->words.threat, (Cause){0});
    } else if (ok && amount > 0) {
        money_pay(world, actor, witness, amount, gossip->words.bribe);
    }
}
