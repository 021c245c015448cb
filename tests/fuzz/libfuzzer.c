/* The way in for libFuzzer. KITH_FUZZ names the target, and KITH_CORPUS a folder for its seeds. */
#include "core/base/memory.h"
#include "tests/fuzz/targets.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const char *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t room, unsigned seed);
/* Weak, since the test program does not link libFuzzer. */
size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t room) __attribute__((weak));

static const Target *target;

static void plant_seeds(const char *corpus)
{
    Seeds seeds = seeds_of(target);
    EACH (Writer, seed, seeds) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed-%td", corpus, seed - seeds.at);
        FILE *file = fopen(path, "w");
        if (!file || fwrite(seed->at, 1, seed->size, file) != seed->size || fclose(file) != 0)
            abort();
        writer_free(seed);
    }
    vec_free(&seeds);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("KITH_FUZZ"), *corpus = getenv("KITH_CORPUS");
    for (target = targets; target->name; target++) {
        if (!name || strcmp(target->name, name) != 0)
            continue;
        if (corpus)
            plant_seeds(corpus);
        return 0;
    }
    fprintf(stderr, "KITH_FUZZ must name a row of tests/fuzz/targets.c\n");
    exit(2);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    char *text = mem_new(size + 1);
    target->run(memcpy(text, bytes, size), size);
    free(text);
    return 0;
}

/* Changes one value of one line, or of the state if the line is a snapshot. */
static bool mutate_line(const char *bytes, size_t size, Stream *luck, Writer *out)
{
    const char *start = bytes + draw_index(luck, (uint32_t)size), *end = start;
    while (start > bytes && start[-1] != '\n')
        start--;
    while (end < bytes + size && *end != '\n')
        end++;
    json_t *line = json_loadb(start, (size_t)(end - start), 0, NULL);
    if (!line)
        return false;
    json_t *state = json_object_get(line, "state");
    mutate_json(state && draw_chance(luck, 0.9) ? state : line, luck);
    put_bytes(out, bytes, (size_t)(start - bytes));
    put_json(out, line);
    put_bytes(out, end, (size_t)(bytes + size - end));
    json_decref(line);
    return true;
}

size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t room, unsigned seed)
{
    Stream luck = stream_open(seed, 0);
    Writer out = {0};
    if (target->is_json && draw_chance(&luck, 0.6) && mutate_line(bytes, size, &luck, &out) &&
        out.size <= room)
        memcpy(bytes, out.at, size = out.size);
    else
        size = LLVMFuzzerMutate(bytes, size, room);
    writer_free(&out);
    return size;
}
