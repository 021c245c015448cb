/* Money. A person's own is their variable `money`. Members of a household that keeps a purse
 * spend from, and are paid into, that purse instead. "world" is an endless source and sink, and
 * any other id that is not a person's has a purse. A payment never fails, so a balance may go
 * below zero. The ledger lists the latest payments. */
#pragma once
#include "core/kernel/kernel.h"

/* What a living person can spend: their household's purse if it keeps one, else their own. */
double money_spendable(const World *world, PersonId person);

/* A payment between two living people. NOBODY stands for "world". */
void money_pay(World *world, PersonId from, PersonId to, double amount, Sym why);

/* Passes on `estate`, of the own money of someone who is about to leave, to the millionth. Heirs
 * get equal shares as their own money; with no heirs, it goes to the household's purse. Debts are
 * not passed on. */
void money_bequeath(World *world, PersonId from, Fixed estate, const People *heirs);
