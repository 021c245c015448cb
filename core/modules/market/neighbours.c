/* Finding who chats at a tick. Everyone who could is shuffled, and filed by squares of the map
 * that are `reach` + 1 tiles wide, so that their neighbours are in one of nine. Those who are off
 * the tiles are filed by root. Then each in turn looks for a partner, until the region has had its
 * chats. */
#include "core/base/sort.h"
#include "core/modules/market/internal.h"
#include <stdlib.h>

typedef struct {
    Bystander is;
    uint64_t lot;    /* Their place in this tick's shuffle. */
    uint64_t square; /* Its key. */
    uint32_t next;   /* 1 + the next in the same square, or 0. */
    bool chatted, full;
} Candidate;

/* One region's candidates. */
typedef struct {
    Candidate *all;
    uint32_t count;
    Index squares; /* Key -> 1 + the first in it. */
    int32_t chats_left;
} Crowd;

/* Keys are laid out so that no square or neighbour of one has the key 0, and roots' keys are far
 * from tiles'. */
#define SQUARE_ROW (UINT64_C(1) << 16)
#define ROOT_SQUARES (UINT64_C(1) << 40)

static uint64_t square_of(const World *world, Tile tile, const Place *root)
{
    if (!tile.region)
        return ROOT_SQUARES + root->def.index;
    int32_t width = market_settings(world)->reach + 1;
    return (uint64_t)(tile.y / width + 2) * SQUARE_ROW + (uint64_t)(tile.x / width + 2);
}

static bool could_chat(const World *world, PersonId person, Stream *stream)
{
    if (!chooses_freely(world, person) || !person_can(world, person, ABLE_TO_SPEAK) ||
        person_is_held(world, person))
        return false;
    Ctx ctx = {world, person, .place = person_place(world, person), .stream = stream};
    return conds_hold(market_declarations(world)->who, &ctx);
}

/* False if they are in no state to chat, or nowhere. */
static bool read_candidate(const World *world, PersonId person, Candidate *candidate)
{
    Stream stream = keyed_stream(world, luck_mix(identity(world, person)->luck, MODULE_MARKET),
                                 (uint64_t)world->now);
    if (!could_chat(world, person, &stream))
        return false;
    Tile tile = person_tile(world, person);
    const Place *root = person_root(world, person);
    if (!tile.region && !root)
        return false;
    *candidate = (Candidate){
        .is = {person, tile.region ? tile.region->def.id : place_region(world, root), tile},
        .lot = draw_bits(&stream),
        .square = square_of(world, tile, root),
        .full = !has_room_to_chat(world, person),
    };
    return true;
}

static int by_region_and_lot(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    if (a->is.region != b->is.region)
        return sym_compare(a->is.region, b->is.region);
    if (a->lot != b->lot)
        return a->lot < b->lot ? -1 : 1;
    return (a->is.person > b->is.person) - (a->is.person < b->is.person);
}

static bool can_pair(const World *world, const Candidate *a, const Candidate *b)
{
    int32_t reach = market_settings(world)->reach;
    return a != b && !b->full && abs(a->is.tile.x - b->is.tile.x) <= reach &&
           abs(a->is.tile.y - b->is.tile.y) <= reach &&
           person_can(world, b->is.person, ABLE_TO_SPEAK) &&
           !pair_is_cooling(world, a->is.person, b->is.person) &&
           !kept_apart(world, a->is.person, b->is.person);
}

/* Tries the squares around the seeker, starting from a random one, and returns the first who can
 * pair. */
static Candidate *find_partner(const World *world, const Crowd *crowd, const Candidate *seeker,
                               bool again)
{
    for (uint64_t i = 0; i < (seeker->is.tile.region ? 9 : 1); i++) {
        uint64_t around = seeker->is.tile.region ? (seeker->lot % 9 + i) % 9 : 4;
        uint64_t square =
            seeker->square + (around / 3 * SQUARE_ROW + around % 3) - (SQUARE_ROW + 1);
        for (uint64_t at = index_get(&crowd->squares, square); at; at = crowd->all[at - 1].next) {
            Candidate *other = &crowd->all[at - 1];
            if ((again || !other->chatted) && can_pair(world, seeker, other))
                return other;
        }
    }
    return NULL;
}

static void mark_chatted(const World *world, Candidate *candidate)
{
    PersonId person = candidate->is.person;
    candidate->chatted = true;
    candidate->full = !person_lives(world, person) || !has_room_to_chat(world, person);
}

/* Gives each candidate one turn. Those who have chatted in this tick take part only with `again`.
 * True if anyone chatted. */
static bool take_turns(World *world, Crowd *crowd, bool again)
{
    int32_t before = crowd->chats_left;
    for (uint32_t i = 0; i < crowd->count && crowd->chats_left > 0; i++) {
        Candidate *seeker = &crowd->all[i];
        if (seeker->full || (seeker->chatted && !again) ||
            !person_can(world, seeker->is.person, ABLE_TO_SPEAK))
            continue;
        Candidate *partner = find_partner(world, crowd, seeker, again);
        if (!partner)
            continue;
        chat(world, &seeker->is, &partner->is);
        mark_chatted(world, seeker);
        mark_chatted(world, partner);
        crowd->chats_left--;
    }
    return crowd->chats_left < before;
}

static void pair_crowd(World *world, Candidate *all, uint32_t count)
{
    Crowd crowd = {all, count, .chats_left = market_settings(world)->max_per_tick};
    for (uint32_t i = count; i-- > 0;) {
        all[i].next = (uint32_t)index_get(&crowd.squares, all[i].square);
        index_put(&crowd.squares, all[i].square, i + 1);
    }
    for (bool again = false; take_turns(world, &crowd, again);)
        again = true;
    index_free(&crowd.squares);
}

void pair_neighbours(World *world)
{
    VEC(Candidate) candidates = {0};
    vec_reserve(&candidates, world->living.count);
    EACH (const PersonId, person, world->living)
        candidates.count += read_candidate(world, *person, &candidates.at[candidates.count]);
    if (candidates.count)
        stable_sort(candidates.at, candidates.count, sizeof(Candidate), by_region_and_lot);
    for (uint32_t first = 0, end = 0; first < candidates.count; first = end) {
        while (end < candidates.count &&
               candidates.at[end].is.region == candidates.at[first].is.region)
            end++;
        pair_crowd(world, candidates.at + first, end - first);
    }
    vec_free(&candidates);
}
