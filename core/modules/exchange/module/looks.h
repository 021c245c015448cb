/* The looks of `bree`, for its table of methods. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* Null for NULL. */
void put_exchange_view(const Exchange *exchange, Writer *out);
/* Refuses the argument `key` if it names the same person as `first_key`. */
bool check_two(PersonId first, PersonId second, const char *key, const char *first_key,
               Errors *errors);

/* The arguments of `exchange_name_type` are one Sym. */
extern const Type exchange_name_type, history_type, weigh_type, weighed_type, score_type, two_type,
    holder_type, someone_type, nature_type, subject_type, knob_type;

typedef bool CheckArgs(const World *world, const void *args, Errors *errors);
CheckArgs check_exchange_id, check_weigh;

typedef void Look(const World *world, const void *args, Writer *result);
Look look_exchange, look_exchanges, look_history, look_weigh, look_outcome, look_grudge,
    look_grudges, look_feud_between, look_feuds, look_animosity, look_bond, look_manner,
    look_nature, look_subject, look_knob, look_kinds, look_topics, look_manners, look_config;
