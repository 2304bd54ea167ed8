/* What became of each request. Any thread but the audio thread may call these. */
#ifndef EARSHOT_TRACE_H
#define EARSHOT_TRACE_H

#include <earshot/sound.h>

EARSHOT_BEGIN

/* Its pointers last only for the call that is given it. */
typedef struct earshot_trace_entry {
  uint64_t frame;
  double seconds;
  const char *cue;      /* what was asked for */
  const char *resource; /* NULL if it was dropped before one was chosen */
  earshot_outcome outcome;
  earshot_handle handle;
  const char *rival;      /* the cue that it evicted, or that it failed to outrank, or NULL */
  earshot_handle evicted; /* 0 if none was */
  double cooldown_left;   /* seconds, after a cooldown drop */
  bool out_of_earshot;    /* distance is what muted it */
  const earshot_listener *listener;
  const char *file, *reason;
  int line;
} earshot_trace_entry;

/* `write` runs inside an engine call, so it must not call the engine. */
typedef struct earshot_trace {
  void (*write)(void *user, const earshot_trace_entry *entry);
  void *user;
} earshot_trace;

EARSHOT_API const char *earshot_outcome_name(earshot_outcome outcome);

/* One line, without its newline. Like snprintf, it returns the length that the whole needs. */
EARSHOT_API size_t earshot_trace_print(const earshot_trace_entry *entry, char *text, size_t size);

typedef struct earshot_stats {
  uint64_t requests, outcomes[EARSHOT_PENDING], stolen, late_commands, budget_overruns;
  size_t voices, virtual_voices, loading, resident_bytes;
} earshot_stats;

EARSHOT_API earshot_stats earshot_get_stats(earshot_engine *engine);

/* The counts for each cue and resource, and the cues never heard, as JSON. The caller frees it. */
EARSHOT_API EARSHOT_CHECKED char *earshot_summary(earshot_engine *engine, earshot_error *error);

EARSHOT_END

#endif
