/* A PLAYER for scenes.sh, in plain C over kith.h. */
#include "core/kith.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 22];

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    Kith *kith;
    KithCode code = kith_open(text, fread(text, 1, sizeof text, file), NULL, &kith);
    fclose(file);
    KithTime end = kith_now(kith) + strtoll(argv[2], NULL, 10) * KITH_MINUTE;
    while (code == KITH_OK && fgets(text, sizeof text, stdin)) {
        char *method;
        kith_advance(kith, strtoll(text, &method, 10), 0);
        char *args = strchr(++method, ' ');
        *args++ = '\0';
        code = kith_input(kith, NULL, method, args);
    }
    if (code == KITH_OK && kith_advance(kith, end, 0) == KITH_OK)
        kith_hash(kith);
    puts(kith_answer(kith, NULL));
    kith_close(kith);
    return code == KITH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
