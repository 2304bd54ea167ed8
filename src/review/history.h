// Every request of a run, and what became of it.
#ifndef EARSHOT_REVIEW_HISTORY_H
#define EARSHOT_REVIEW_HISTORY_H

#include "mix/rules.h"

#include <earshot/trace.h>

// A cue, or a track or material that was asked for by name.
typedef struct cue_history {
  const char *id;
  size_t index;
} cue_history;

typedef struct request_record {
  double seconds, stolen_at;
  uint64_t frame;
  const cue_history *cue, *masker; // no masker means that only its own quietness limits it
  const char *resource, *rival, *thief, *source;
  earshot_outcome outcome;
  earshot_handle handle;
  size_t earlier; // one more than the index of the last record in the same bucket
  float cooldown_left;
  float margin_db; // NAN if it was not measured, and -INFINITY if it never sounded
  int masker_bus;
  uint32_t steals; // a loop can lose its voice many times; `thief` took it first
  bool out_of_earshot;
} request_record;

typedef struct steal {
  size_t victim; // its record's index
  const char *thief;
  uint64_t frame;
  double seconds;
} steal;

enum { HISTORY_BUCKETS = 1 << 14, MAX_RECORDS = 5000000 };

typedef struct history {
  arena memory;
  name_index by_id, texts;
  LIST(cue_history *) cues;
  LIST(steal) steals;
  request_record *records;
  size_t count, capacity, *latest; // the latest record for each bucket of handles
  bool overflowed;
} history;

void history_add(history *past, const earshot_trace_entry *entry);
void history_add_steal(history *past, earshot_handle victim, steal theft);
request_record *history_find(const history *past, earshot_handle handle);
void history_free(history *past);

// In words: why it was dropped, who stole it and what masked it.
const char *record_explain(const request_record *record, const mix_rules *mix, char bytes[512]);

#endif
