/* How a follower keeps up with its leader. */
#pragma once
#include "storage/formats/group.h"

/* Runs the world through the groups, verifying each check and mark, and gives `recorder` every
 * record except the marks. After a failure the world must be rebuilt. */
bool group_replay(GroupReader reader, Sim *world, Recorder recorder, double *speed, Fault *fault);
