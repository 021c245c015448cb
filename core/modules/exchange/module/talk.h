/* The methods of a conversation that waits, for the table of methods. */
#pragma once
#include "core/modules/exchange/module/looks.h"

extern const Type options_type, option_type, move_args_type, voice_type;
Look look_options;
CheckArgs check_move, check_voice;
void apply_move(World *world, void *args, Writer *result);
void apply_voice(World *world, void *args, Writer *result);
