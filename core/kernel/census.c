/* The census: the population, and each module's gauges. */
#include "core/kernel/internal.h"

void world_write_census(const World *world, Writer *out)
{
    Reading reading = reading_begin(world);
    put_object(out);
    put_int(put_key(out, "people"), world_population(world));
    EACH_MODULE (m)
        for (const Gauge *gauge = module_at(m)->gauges; gauge && gauge->name; gauge++)
            put_real(put_key(out, gauge->name), gauge->measure(world));
    put_object_end(out);
    reading_end(world, reading);
}
