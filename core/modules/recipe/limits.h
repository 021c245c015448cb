/* Limits that a program which writes recipes must keep to. */
#pragma once

/* The most that one `draw` deals, and that one deck holds. */
enum { DECK_LIMIT = 1000 };
/* The most slots that one situation has open. */
enum { SLOT_LIMIT = 16 };
