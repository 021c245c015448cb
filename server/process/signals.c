#include "server/process/signals.h"
#include <signal.h>
#include <stddef.h>
#include <sys/signalfd.h>

/* SIGHUP, SIGINT and SIGQUIT are left alone: nohup and shells ignore them on purpose. */
void signals_reset(void)
{
    signal(SIGCHLD, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* With SIGPIPE and SIGXFSZ ignored, a closed socket or an oversized file is an ordinary error. */
int signals_catch_stop(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    return signalfd(-1, &stops, SFD_CLOEXEC);
}
