/* A screen is a cheap proof that someone with many statements has no conflict. Whether a conflict
 * exists does not depend on trust, so the statements go into a model oldest first, and the model is
 * kept and extended as they learn more. A kept model takes the same steps as a new one, so keeping
 * it changes no result. */
#include "core/modules/knowledge/internal.h"
#include <stdlib.h>

enum { TIMES_KEPT = 32 };

typedef struct {
    int32_t time;
    Numbers dated; /* Their places in Screen.bearing. */
} DatedStatements;

/* The model for one time, and how many undated and dated statements have been added to it. */
typedef struct {
    Model model;
    uint32_t undated, dated;
} ScreenModel;

typedef struct {
    uint32_t seen;      /* How many of their statements it has read. */
    Index wanted;       /* See predicates_wanted. */
    Statements bearing; /* Oldest first. They are borrowed. */
    Numbers undated;
    VEC(DatedStatements) moments; /* Every time that a conflict or one of `bearing` names. */
    Index moment_of;              /* By time_key: its place, plus 1. */
    VEC(ScreenModel) models;
} Screen;

static DatedStatements *moment_at(const Screen *screen, int32_t time)
{
    uint64_t place = index_get(&screen->moment_of, time_key(time));
    return place ? &screen->moments.at[place - 1] : NULL;
}

static void note_times(Screen *screen, const Clause *clause)
{
    for (const Pattern *at = clause->patterns; at < clause->patterns + clause->count; at++) {
        if (!pattern_is_time(at) || moment_at(screen, at->time))
            continue;
        vec_push(&screen->moments, (DatedStatements){at->time});
        index_put(&screen->moment_of, time_key(at->time), screen->moments.count);
    }
}

static void note_statement(Screen *screen, const Statement *statement)
{
    const Clause *clause = statement->clause;
    if (!is_wanted(&screen->wanted, clause->head))
        return;
    note_times(screen, clause);
    Numbers *list =
        clause->date == UNDATED ? &screen->undated : &moment_at(screen, clause->date)->dated;
    vec_push(list, screen->bearing.count);
    vec_push(&screen->bearing, statement);
}

static void close_models(Screen *screen)
{
    EACH (ScreenModel, progress, screen->models)
        model_close(&progress->model);
    vec_free(&screen->models);
}

static void screen_free(void *object)
{
    Screen *screen = object;
    close_models(screen);
    EACH (DatedStatements, moment, screen->moments)
        vec_free(&moment->dated);
    vec_free(&screen->moments);
    vec_free(&screen->bearing);
    vec_free(&screen->undated);
    index_free(&screen->wanted);
    index_free(&screen->moment_of);
    free(screen);
}

void screen_forget(const World *world, PersonId person)
{
    recent_cache_drop(&knowledge_state(world)->screens, person);
}

static Screen *screen_new(const World *world, PersonId person)
{
    const Clauses *conflicts = &knowledge_declarations(world)->conflicts;
    Screen *screen = mem_new(sizeof *screen);
    Premises premises = {0};
    premises_gather(world, person, NULL, ANY_TIME, &premises, &(int64_t){0});
    screen->seen = knower(world, person)->held.count;
    screen->wanted = predicates_wanted(&premises, conflicts);
    EACH (const Clause *const, conflict, *conflicts)
        note_times(screen, *conflict);
    EACH (const Premise, premise, premises)
        note_statement(screen, premise->statement);
    vec_free(&premises);
    return screen;
}

/* Reads the statements learned since the last call. False if a new rule makes older statements
 * relevant to a conflict: the screen must then be rebuilt. */
static bool catch_up(Screen *screen, const Knower *self)
{
    for (; screen->seen < self->held.count; screen->seen++) {
        const Statement *statement = self->held.at[screen->seen].statement;
        const Clause *clause = statement->clause;
        bool bears = is_wanted(&screen->wanted, clause->head);
        for (uint32_t i = 0; bears && !clause_is_fact(clause) && i < clause->atom_count; i++)
            if (!is_wanted(&screen->wanted, &clause->patterns[clause->atoms[i]]))
                return false;
        note_statement(screen, statement);
    }
    return true;
}

bool screen_is_kept(const World *world, PersonId person)
{
    return recent_cache_find(&knowledge_state(world)->screens, person) != NULL;
}

static Screen *screen_of(const World *world, PersonId person)
{
    RecentCache *kept = &knowledge_state(world)->screens;
    Screen *screen = recent_cache_find(kept, person);
    if (screen && catch_up(screen, knower(world, person)))
        return screen;
    return recent_cache_put(kept, person, screen_new(world, person), screen_free);
}

/* The kept models are bounded in number, and in the steps that they have taken together. */
static ScreenModel *progress_at(const World *world, Screen *screen, int32_t time)
{
    int64_t effort = knowledge_settings(world)->effort, spent = 0;
    EACH (ScreenModel, progress, screen->models) {
        if (progress->model.time == time)
            return progress;
        spent += effort - progress->model.effort;
    }
    if (screen->models.count == TIMES_KEPT || spent > effort)
        close_models(screen);
    ScreenModel *progress = vec_add(&screen->models);
    model_open_watching(&progress->model, world, time, effort);
    return progress;
}

static uint32_t next_place(const Numbers *places, uint32_t done)
{
    return done < places->count ? places->at[done] : UINT32_MAX;
}

/* Subtracts from `left` every step that this time's model has taken, including those of earlier
 * calls. */
static bool is_clear_at(const World *world, Screen *screen, int32_t time, int64_t *left)
{
    const DatedStatements *moment = moment_at(screen, time);
    const Numbers none = {0}, *dated = moment ? &moment->dated : &none;
    ScreenModel *progress = progress_at(world, screen, time);
    while (progress->model.effort >= 0) {
        uint32_t lasting = next_place(&screen->undated, progress->undated);
        uint32_t passing = next_place(dated, progress->dated);
        if (lasting == passing)
            break;
        ++*(lasting < passing ? &progress->undated : &progress->dated);
        if (!model_add(&progress->model, screen->bearing.at[lasting < passing ? lasting : passing]))
            return false;
    }
    *left -= knowledge_settings(world)->effort - progress->model.effort;
    return *left >= 0;
}

static bool is_always_clear(const World *world, Screen *screen, int64_t *left)
{
    int32_t now = knowledge_time(world);
    spend_on_statements(world, screen->moments.count);
    EACH (const DatedStatements, moment, screen->moments)
        if (!is_clear_at(world, screen, moment->time, left))
            return false;
    return moment_at(screen, now) || is_clear_at(world, screen, now, left);
}

bool screen_clears(const World *world, PersonId person, uint32_t fresh, int32_t only)
{
    const Knower *self = knower(world, person);
    if (!knows_much(world, person))
        return false;
    Screen *screen = screen_of(world, person);
    bool bears = !fresh;
    for (uint32_t i = self->held.count - fresh; !bears && i < self->held.count; i++)
        bears = is_wanted(&screen->wanted, self->held.at[i].statement->clause->head);
    int64_t left = knowledge_settings(world)->effort;
    if (!bears || (only == ANY_TIME ? is_always_clear(world, screen, &left)
                                    : is_clear_at(world, screen, only, &left)))
        return true;
    screen_forget(world, person);
    return false;
}
