#include "tests/support/workload.h"
#include "server/generator/reference.h"
#include "tests/support/test.h"

json_t *town_definition(int people)
{
    return kept(reference_town(people));
}
