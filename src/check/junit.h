#ifndef EARSHOT_CHECK_JUNIT_H
#define EARSHOT_CHECK_JUNIT_H

#include "base/arena.h"
#include "base/error.h"

typedef struct junit_case {
  const char *group, *name, *message; // the message may be NULL
  bool failed;
} junit_case;

typedef LIST(junit_case) junit_cases;

bool junit_write(const char *path, const char *suite, junit_cases cases, earshot_error *error);

#endif
