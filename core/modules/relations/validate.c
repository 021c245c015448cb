/* What restored ties must be like, beyond what their tables say. */
#include "core/modules/relations/internal.h"

static bool refuse_pair(Reader *reader, const char *field, PersonId holder, PersonId other,
                        const char *why)
{
    return refuse_state(reader, MODULE_RELATIONS, field, NOBODY, "\"%s|%s\" %s",
                        identity(reader->world, holder)->key->text,
                        identity(reader->world, other)->key->text, why);
}

static bool validate_ties(Reader *reader, PersonId person)
{
    const Ties *ties = ties_of(reader->world, person);
    if (find_by_person(&ties->known.entries, person))
        return refuse_pair(reader, "pairs", person, person, "must name two different people");
    EACH (const Reasons, reasons, ties->reasons)
        if (!find_by_person(&ties->known.entries, reasons->other))
            return refuse_pair(reader, "reasons", person, reasons->other, "is not in `pairs`");
    EACH (const SentimentsAbout, about, ties->sentiments)
        if (!find_by_person(&ties->known.entries, about->other))
            return refuse_pair(reader, "sentiments", person, about->other, "is not in `pairs`");
    if (ties->partner &&
        (ties->partner == person || ties_of(reader->world, ties->partner)->partner != person))
        return refuse_state(reader, MODULE_RELATIONS, "partner", person,
                            "must be another person, whose partner they are in turn");
    return true;
}

void ties_validate(Reader *reader)
{
    EACH (const PersonId, person, reader->world->living)
        if (!validate_ties(reader, *person))
            return;
}
