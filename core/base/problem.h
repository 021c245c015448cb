/* Problem documents (RFC 9457): how every failure is told, by the library and over HTTP. */
#pragma once
#include "core/base/errors.h"

typedef struct {
    int status;
    const char *title, *doc;
} ProblemKind;

/* {0} ends them. */
extern const ProblemKind problem_kinds[];

/* With a detail, and no pointer. */
void put_problem(Writer *out, int status, const char *detail);
/* Lists all the errors, and frees them. Gives the status, which follows from the first's kind. */
int put_problem_of(Writer *out, Errors *errors);
/* The reverse: adds a document's errors. Returns false. */
bool errors_from_problem(Errors *errors, const char *document);
