#include "server/cli/progress.h"
#include "storage/base/clock.h"
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double redraw_seconds = 0.1;

Progress progress_start(const char *doing, Fixed from, Fixed to)
{
    return (Progress){doing, from, to, .on_terminal = isatty(STDERR_FILENO),
                      .next_draw = seconds_now() + redraw_seconds};
}

Progress progress_count(const char *doing, int64_t count)
{
    Progress progress = progress_start(doing, 0, count);
    progress.counting = true;
    return progress;
}

void progress_show(Progress *progress, Fixed now)
{
    if (progress->from == NEVER)
        progress->from = now;
    if (!progress->on_terminal || seconds_now() < progress->next_draw)
        return;
    progress->next_draw = seconds_now() + redraw_seconds;
    progress->drawn = true;

    char bar[BAR_WIDTH + 16] = "";
    if (progress->to != NEVER && progress->to > progress->from) {
        double done = clamp01(real(now - progress->from) / real(progress->to - progress->from));
        int filled = (int)(done * BAR_WIDTH);
        snprintf(bar, sizeof bar, " [%.*s%*s] %3.0f%%", filled, "##############################",
                 BAR_WIDTH - filled, "", 100 * done);
    }
    fprintf(stderr, "\r%s%s  %s%lld\033[K", progress->doing, bar, progress->counting ? "" : "day ",
            (long long)(progress->counting ? now : now / DAY));
}

void progress_clear(Progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
