/* A NATS operator with one account and one user, made afresh for a test. */
#pragma once

/* Writes "operator.conf" for the broker, "user.creds", and "stranger.creds", which has the user's
 * JWT and another's seed. */
void write_credentials(void);
