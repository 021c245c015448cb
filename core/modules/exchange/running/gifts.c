#include "core/modules/exchange/running/gifts.h"
#include "core/modules/exchange/scoring/nature.h"

static Sym most_carried(const World *world, PersonId person)
{
    Sym best = NULL;
    double most = 0;
    EACH_STACK (stack, person_at(world, person)->inv) {
        double count = holder_count(world, HELD_BY(person), stack->item);
        if (count > most ||
            (count == most && best && wins_lot(world, person, stack->item->hash, best->hash))) {
            best = stack->item;
            most = count;
        }
    }
    return best;
}

Sym item_to_give(const World *world, PersonId giver, const Kind *kind, Sym named, uint32_t count)
{
    Sym item = named ? named : kind->gives;
    if (!item && kind->gift)
        item = most_carried(world, giver);
    return item && item_count(world, giver, item) >= count ? item : NULL;
}

typedef struct {
    PersonId teacher, pupil;
    Sym skill;
    Fixed lead;
} Lesson;

static void offer_lesson(const World *world, Lesson *best, Sym skill)
{
    Fixed lead =
        fixed(skill_level(world, best->teacher, skill) - skill_level(world, best->pupil, skill));
    if (lead > best->lead || (lead == best->lead && best->skill &&
                              wins_lot(world, best->teacher, skill->hash, best->skill->hash))) {
        best->skill = skill;
        best->lead = lead;
    }
}

/* The pupil's skills are tried too: a teacher who never practised one has its `start`, which may be
 * higher. */
Sym skill_to_teach(const World *world, PersonId teacher, PersonId pupil)
{
    Lesson best = {teacher, pupil,
                   .lead = fixed(greater(exchange_settings(world)->teach_over, 1e-6)) - 1};
    const Person *own = person_at(world, teacher);
    EACH_ENTRY (const Practice, practice, own->skills)
        offer_lesson(world, &best, practice->skill);
    EACH_ENTRY (const Practice, practice, person_at(world, pupil)->skills)
        if (!large_find(&own->skills, practice->skill))
            offer_lesson(world, &best, practice->skill);
    return best.skill;
}
