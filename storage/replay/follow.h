/* How a follower keeps up with its leader. */
#pragma once
#include "storage/formats/group.h"

/* Runs the world through the groups, verifying each check and mark, and gives `recorder` all that
 * is to be stored but the marks. After a failure the world is spoilt. */
bool group_replay(GroupReader reader, Sim *world, Recorder recorder, double *speed, Fault *fault);
