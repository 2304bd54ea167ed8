/* The version, and the marks that every other header uses. */
#ifndef EARSHOT_API_H
#define EARSHOT_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EARSHOT_VERSION "0.1.0"

#if defined(__GNUC__)
#define EARSHOT_API __attribute__((visibility("default")))
#define EARSHOT_CHECKED __attribute__((warn_unused_result))
#else
#define EARSHOT_API
#define EARSHOT_CHECKED
#endif

/* A track's tag, or a fact about the game. */
typedef struct earshot_pair {
  const char *key, *value;
} earshot_pair;

#ifdef __cplusplus
#define EARSHOT_BEGIN extern "C" {
#define EARSHOT_END }
#else
#define EARSHOT_BEGIN
#define EARSHOT_END
#endif

#endif
