/* A plot under way: how it begins, moves from stage to stage, and ends. Each has one timer, for
 * the next time that a branch falls due or it expires. */
#include "core/modules/plots/internal.h"
#include "core/modules/town/person.h"

static bool is_sifting(const Run *run)
{
    return run->id > SIFT_IDS;
}

/* Luck is keyed by the plot, the time and the people, and never by a count that others move. */
static Stream luck_to_begin(const World *world, const Plot *plot, uint64_t people)
{
    return keyed_stream(world, plot->def.id->hash + people, (uint64_t)world->now);
}

static PlotScene scene_of_run(const World *world, Run *run)
{
    PlotScene scene = scene_open(world, run->plot, &run->cast, &run->kept,
                                 stream_open(run->luck, (uint64_t)run->draws++));
    scene.since = run->since;
    scene.seq = run->seq;
    return scene;
}

/* Time */

/* `t` if it is within the setting `hours`, and else a moment within the next such hours. */
static Fixed in_daytime(const World *world, Fixed t, Stream *stream)
{
    Range hours = plot_settings(world)->hours;
    double hour = hour_of(t);
    if (hour >= hours.lo && hour <= hours.hi)
        return t;
    double wait = draw_range(stream, hours) - hour + (hour > hours.hi ? 24 : 0);
    return fixed_add(t, fixed(wait * 60));
}

/* One draw serves all the branches of a stage, so those with the same range fall due together. */
static Fixed branch_opens(const World *world, const Run *run, const Branch *branch)
{
    Stream stream = stream_open(~run->luck, (uint64_t)run->steps);
    Fixed t = fixed_add(run->since, fixed(draw_range(&stream, branch->after)));
    return run->plot->by_day && branch->after.hi >= 60 ? in_daytime(world, t, &stream) : t;
}

/* The first time from `run->pending` on at which time alone tries the branch. */
static Fixed branch_due(const World *world, const Run *run, const Branch *branch)
{
    if (branch->gate.type)
        return NEVER;
    Fixed first = branch_opens(world, run, branch);
    if (!branch->gate.on.each)
        return first >= run->pending ? first : NEVER;
    first = first < run->since + MINUTE ? run->since + DAY : first;
    return first >= run->pending ? first : first + (run->pending - first + DAY - 1) / DAY * DAY;
}

static Fixed run_expiry(const Run *run)
{
    double minutes = run->plot->expires;
    EACH (const Branch, branch, run->at->next) {
        bool opens_a_wait = branch->has_after && (branch->gate.type || branch->gate.on.each);
        double latest = branch->after.hi + (run->plot->by_day ? 2 * 1440 : 0);
        minutes = greater(minutes, latest + (opens_a_wait ? run->plot->expires : 0));
    }
    return fixed_add(run->since, fixed(minutes));
}

static void wake_at(World *world, Run *run, Fixed t)
{
    run->timer = world_schedule(world, t, &wake_timer, NOBODY, run->id);
}

static void wait_on(World *world, Run *run)
{
    Fixed t = run_expiry(run);
    EACH (const Branch, branch, run->at->next) {
        Fixed due = branch_due(world, run, branch);
        t = due < t ? due : t;
    }
    wake_at(world, run, t);
}

/* Stages */

/* Takes it out of the state, which it must not be indexed in. The caller owns what it returns. */
static Run run_take(World *world, Run *run)
{
    PlotsState *state = plots_state(world);
    Run taken = *run;
    *run = state->runs.at[--state->runs.count];
    index_put(&state->positions, (uint64_t)run->id, (uint64_t)(run - state->runs.at) + 1);
    index_remove(&state->positions, (uint64_t)taken.id);
    return taken;
}

static int64_t announce(World *world, const Run *run, PlotStaged staged, int64_t because)
{
    if (is_sifting(run))
        return because;
    staged.id = run->id;
    staged.plot = run->plot;
    staged.title = run->title;
    staged.cast = run->cast;
    staged.ended = staged.why != ENDING_NONE;
    staged.follows = run->beats.count ? run->seq : 0;
    Because before = because_enter(world, (Because){because});
    int64_t seq = emit(world, &plot_stage_event, &staged);
    because_enter(world, before);
    return seq;
}

void run_cut_off(World *world, Run *run, PlotEnding why, int64_t because)
{
    run_index(world, run, false);
    Run ended = run_take(world, run);
    announce(world, &ended, (PlotStaged){.why = why}, because);
    struct_free(&run_type, &ended);
}

static void note_seen(World *world, PersonId person, PlotSeen latest)
{
    PlotPerson *self = plot_person(world, person);
    uint32_t old = 0;
    while (old < self->seen.count && self->seen.at[old].id != latest.id)
        old++;
    if (old < self->seen.count || self->seen.count == SEEN_LIMIT)
        vec_remove(&self->seen, old < self->seen.count ? old : 0);
    vec_push(&self->seen, latest);
}

static void tell_stage(World *world, Run *run, PlotScene *scene, int64_t because)
{
    const PlotStage *stage = run->at;
    PlotStaged staged = {.stage = stage->id,
                         .text = scene_tell(scene, stage->tell),
                         .why = stage->next.count ? ENDING_NONE : ENDING_FINISHED,
                         .weight = stage->tell ? fixed(stage->weight) : 0};
    EACH (const Sym, role, stage->seen_by) {
        PersonId person = cast_as(&run->cast, *role);
        if (is_sifting(run) || !person_lives(world, person) || people_have(&staged.seen_by, person))
            continue;
        vec_push(&staged.seen_by, person);
        note_seen(world, person, (PlotSeen){run->id, world->now, staged.text, !stage->next.count});
    }
    run->seq = announce(world, run, staged, because);
    vec_free(&staged.seen_by);
    if (run->beats.count == BEAT_LIMIT)
        vec_remove(&run->beats, 1);
    vec_push(&run->beats, (PlotBeat){world->now, stage->id, staged.text, run->seq});
}

static void finish(World *world, Run *run)
{
    PlotsState *state = plots_state(world);
    Run ended = run_take(world, run);
    if (is_sifting(&ended) && state->found_count++ < FOUND_LIMIT &&
        state->found.count < FOUND_LIMIT)
        vec_push(&state->found, ended);
    else
        struct_free(&run_type, &ended);
}

/* Enters the stage with the scene's cast and kept values. The run is indexed for what it waits for
 * before the effects run, so that it can wait for what they start. */
static void enter_stage(World *world, Run *run, const PlotStage *stage, PlotScene *scene,
                        int64_t because)
{
    run_index(world, run, false);
    PlotScene own = scene_open(world, run->plot, &scene->cast, &scene->kept, scene->luck);
    vec_free(&run->cast);
    vec_free(&run->kept);
    run->cast = own.cast;
    run->kept = own.kept;
    run->at = stage;
    run->stage = stage->id;
    run->since = run->pending = world->now;
    if (!run->steps++)
        run->title = scene_tell(scene, run->plot->title);
    ((PlotStage *)stage)->entered++;
    tell_stage(world, run, scene, because);

    *scene = (PlotScene){world,
                         run->plot,
                         scene->cast,
                         scene->kept,
                         .person = own.person,
                         .luck = scene->luck,
                         .seq = run->seq,
                         .since = scene->since};
    Because cause = {run->seq, stage->then.count ? scene_tell(scene, run->plot->about) : NULL};
    if (stage->next.count) {
        run_index(world, run, true);
        wait_on(world, run);
    } else {
        finish(world, run);
    }
    Because before = because_enter(world, cause);
    EACH (const Clause, effect, stage->then)
        scene_act(world, scene, effect);
    because_enter(world, before);
}

/* A plot that only sifts emits nothing, so it cannot loop, and must not lengthen others' chains. */
static bool may_step(World *world, const Plot *plot)
{
    return plot->sift || chain_step(world, plot->def.id);
}

/* A stage that is someone's own choice is entered for a player only by a branch that waited for
 * an event of theirs. */
static Miss check_chooser(const PlotScene *scene, const Gate *gate, const PlotStage *stage)
{
    EACH (const Sym, role, stage->by) {
        PersonId by = cast_as(&scene->cast, *role);
        bool theirs = gate != &scene->plot->gate && scene->cue && people_have(&scene->cue->who, by);
        if (!theirs && person_lives(scene->world, by) && person_at(scene->world, by)->player)
            return (Miss){MISS_PLAYER, *role};
    }
    return (Miss){0};
}

static bool gate_opens(PlotScene *scene, const Gate *gate, const PlotStage *stage)
{
    Miss miss = gate_try(scene, gate, false);
    if (!miss.kind)
        miss = check_chooser(scene, gate, stage);
    gate_note_miss(gate, miss);
    return !miss.kind;
}

/* Tries the branches whose bits are set. The first to hold is taken; if it has a weight, one is
 * drawn from all the weighted ones that hold. False if the run stays where it is. */
static bool try_branches(World *world, Run *run, uint32_t bits, const Cue *cue)
{
    const Branch *chosen = NULL;
    PlotScene best = {0};
    double total = 0;
    EACH (const Branch, branch, run->at->next) {
        bool weighted = clause_given(&branch->weight);
        if (!(bits >> (branch - run->at->next.at) & 1) || (chosen && !weighted) ||
            world->now < branch_opens(world, run, branch))
            continue;
        PlotScene scene = scene_of_run(world, run);
        scene.cue = cue;
        if (gate_is_lucky(&branch->gate, 1, &scene.luck) &&
            gate_opens(&scene, &branch->gate, branch->stage)) {
            double weight = scene_factor(&scene, &branch->weight);
            total += weight;
            gate_note_miss(&branch->gate, (Miss){MISS_OUTWEIGHED});
            if (weight > 0 && draw_chance(&scene.luck, weight / total)) {
                PlotScene beaten = best;
                best = scene;
                scene = beaten;
                chosen = branch;
            }
        }
        scene_close(&scene);
        if (chosen == branch && !weighted)
            break;
    }
    bool moves = chosen && may_step(world, run->plot);
    if (moves)
        enter_stage(world, run, chosen->stage, &best, cue ? cue->seq : run->seq);
    scene_close(&best);
    return moves;
}

/* Beginning */

static void start_cooldown(World *world, const Plot *plot, PersonId lead)
{
    PlotPerson *self = plot_person(world, lead);
    for (uint32_t i = self->cooldowns.count; i-- > 0;)
        if (self->cooldowns.at[i].until <= world->now)
            vec_remove(&self->cooldowns, i);
    ((PlotCooldown *)put_by_def(&self->cooldowns, plot))->until = minutes_on(world, plot->cooldown);
}

static Run *run_add(World *world, PlotScene *scene, int64_t because)
{
    PlotsState *state = plots_state(world);
    const Plot *plot = scene->plot;
    PlotScene own = scene_open(world, plot, &scene->cast, &scene->kept, scene->luck);
    Run *run = vec_add(&state->runs);
    *run = (Run){.id = plot->sift ? SIFT_IDS + ++state->sifted : ++state->begun,
                 .plot = plot,
                 .cast = own.cast,
                 .kept = own.kept,
                 .since = world->now,
                 .seq = because,
                 .luck = draw_bits(&scene->luck)};
    index_put(&state->positions, (uint64_t)run->id, state->runs.count);
    run_index(world, run, true);
    if (plot->cooldown > 0)
        start_cooldown(world, plot, own.person);
    return run;
}

static void try_beginning(World *world, const Cue *cue)
{
    const Plot *plot = cue->plot;
    uint64_t people = 0;
    EACH (const PersonId, person, cue->who)
        people = hash_step(people, identity(world, *person)->luck);
    Stream luck = luck_to_begin(world, plot, people);
    if (!gate_is_lucky(&plot->gate, plot->gate.on.each ? plot_settings(world)->pace : 1, &luck))
        return;
    PlotScene scene = {world, plot, .cue = cue, .luck = luck, .since = world->now};
    if (gate_opens(&scene, &plot->gate, plot->stages.at) && may_step(world, plot))
        enter_stage(world, run_add(world, &scene, cue->seq), plot->stages.at, &scene, cue->seq);
    scene_close(&scene);
}

PlotScene scene_to_begin(const World *world, const Plot *plot, const Cast *cast,
                         const NamedValues *kept)
{
    uint64_t people = 0;
    EACH (const Casting, part, *cast)
        people = hash_step(people, identity(world, part->person)->luck);
    return scene_open(world, plot, cast, kept, luck_to_begin(world, plot, people));
}

int64_t plot_begin(World *world, const Plot *plot, const Cast *cast, const NamedValues *kept,
                   int64_t because)
{
    PlotScene scene = scene_to_begin(world, plot, cast, kept);
    Run *run = !cast_repeats(cast) && !gate_try(&scene, &plot->gate, true).kind
                   ? run_add(world, &scene, because)
                   : NULL;
    if (run)
        wake_at(world, run, world->now);
    scene_close(&scene);
    return run ? run->id : 0;
}

/* Timers */

static void answer_cue(World *world, const Cue *cue)
{
    Run *run = run_find(world, cue->run);
    if (!cue->run)
        try_beginning(world, cue);
    if (!run)
        return;
    bool moved = run->at && run->steps == cue->steps &&
                 try_branches(world, run, (uint32_t)cue->branches, cue);
    if (!moved && cue->departure)
        run_cut_off(world, run, ENDING_DEPARTED, cue->seq);
}

/* Each cue has a timer of its own, which carries on the chain of causes of its event. */
static void run_cue(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref, (void)seq;
    PlotsState *state = plots_state(world);
    if ((uint32_t)state->cues_taken >= state->cues.count)
        return;
    Cue cue = state->cues.at[state->cues_taken];
    state->cues.at[state->cues_taken++] = (Cue){cue.plot};
    if ((uint32_t)state->cues_taken == state->cues.count)
        state->cues.count = (uint32_t)(state->cues_taken = 0);
    answer_cue(world, &cue);
    struct_free(&cue_type, &cue);
}

static void open_run(World *world, Run *run)
{
    if (!may_step(world, run->plot)) {
        run_cut_off(world, run, ENDING_STOPPED, run->seq);
        return;
    }
    PlotScene scene = scene_of_run(world, run);
    enter_stage(world, run, run->plot->stages.at, &scene, run->seq);
    scene_close(&scene);
}

static void follow_time(World *world, Run *run)
{
    uint32_t due = 0;
    for (uint32_t i = 0; i < run->at->next.count; i++)
        due |= (uint32_t)(branch_due(world, run, &run->at->next.at[i]) <= world->now) << i;
    if (try_branches(world, run, due, NULL))
        return;
    run->pending = fixed_add(world->now, 1);
    if (world->now >= run_expiry(run))
        run_cut_off(world, run, ENDING_EXPIRED, run->seq);
    else
        wait_on(world, run);
}

static void run_wake(World *world, PersonId who, int64_t id, int64_t seq)
{
    (void)who;
    Run *run = run_find(world, id);
    if (!run || run->timer != seq)
        return;
    if (is_sifting(run) != run->plot->sift || (run->stage && (!run->at || !run->at->next.count)))
        run_cut_off(world, run, ENDING_REPLACED, run->seq);
    else if (run->stage)
        follow_time(world, run);
    else
        open_run(world, run);
}

/* The plots are tried from a random one on, so that the first declared do not fill everyone up. */
static void run_want(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)ref, (void)seq;
    const PlotList *plots = &plots_state(world)->daily;
    uint32_t own = 0;
    EACH (const Plot *const, plot, *plots)
        own += !(*plot)->sift;
    Stream stream = keyed_stream(world, identity(world, who)->luck, (uint64_t)world->now);
    uint32_t skipped = draw_index(&stream, own), first = 0;
    for (; first < plots->count && (skipped || plots->at[first]->sift); first++)
        skipped -= !plots->at[first]->sift;
    world_spend(world, plots->count / 16);
    for (uint32_t i = 0; i < plots->count && person_is_active(world, who); i++) {
        const Plot *plot = plots->at[(first + i) % plots->count];
        if (plot->sift || !person_at(world, who)->player)
            try_beginning(world, &(Cue){plot, .who = {&who, 1}});
    }
}

const Timer cue_timer = {"plots:cue", run_cue, .who_optional = true};
const Timer wake_timer = {"plots:wake", run_wake, .who_optional = true};
const Timer want_timer = {"plots:want", run_want};

/* Each person has a moment of their own each day. This queues those of the coming hour. */
void plots_hourly(World *world)
{
    Range hours = plot_settings(world)->hours;
    Fixed into_day = world->now % DAY, midnight = world->now - into_day;
    Fixed first = fixed(hours.lo * 60), last = fixed(hours.hi * 60);
    if (!plots_state(world)->daily.count || into_day + HOUR <= first || into_day > last)
        return;
    uint64_t salt = luck_mix(world->seed, (uint64_t)midnight);
    EACH (const PersonId, person, world->living) {
        uint64_t lot = tie_lot(salt, identity(world, *person)->luck);
        Fixed moment = (first + (last > first ? (Fixed)(lot % (uint64_t)(last - first)) : 0)) % DAY;
        if (moment >= into_day && moment < into_day + HOUR)
            world_schedule(world, midnight + moment, &want_timer, *person, 0);
    }
}

/* A plot that has been replaced goes on from the stage of the same id, by its new branches. */
void plots_declared(World *world, const json_t *given)
{
    if (given)
        EACH (Run, run, plots_state(world)->runs)
            if (run->plot->def.fresh)
                wake_at(world, run, world->now);
}
