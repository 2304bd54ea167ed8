/* Errors and warnings. The library never prints and never exits. */
#ifndef EARSHOT_ERROR_H
#define EARSHOT_ERROR_H

#include <earshot/api.h>

EARSHOT_BEGIN

typedef enum earshot_status {
  EARSHOT_OK,
  EARSHOT_ERROR_INVALID, /* a bad argument, catalogue, scenario, preset or recipe */
  EARSHOT_ERROR_AUDIO,   /* an audio file that is damaged, unsupported or past a limit */
  EARSHOT_ERROR_SYSTEM,  /* a file, thread or device that the system refused */
  EARSHOT_ERROR_MEMORY
} earshot_status;

/* A call that can fail returns false or NULL and fills this in. It may be given as NULL. */
typedef struct earshot_error {
  earshot_status status;
  char message[1024];
} earshot_error;

/* Receives warnings, one line each. With no `write` they are discarded. */
typedef struct earshot_log {
  void (*write)(void *user, const char *message);
  void *user;
} earshot_log;

EARSHOT_END

#endif
