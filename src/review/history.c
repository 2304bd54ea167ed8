#include "review/history.h"

#include "base/random.h"
#include "base/text.h"
#include "mix/rules.h"

#include <stdlib.h>

static size_t bucket_of(earshot_handle handle) {
  return random_next(&(random_stream){handle}) % HISTORY_BUCKETS;
}

// One copy of each text.
static const char *keep_text(history *past, const char *text) {
  if (!text)
    return NULL;
  size_t size = strlen(text) + 1;
  char *kept = name_index_intern(&past->texts, &past->memory, text, size);
  return kept ? memcpy(kept, text, size) : NULL;
}

static const cue_history *cue_named(history *past, const char *id) {
  cue_history *entry = name_index_intern(&past->by_id, &past->memory, id, sizeof *entry);
  if (!entry || entry->id)
    return entry;
  if (!list_make_room(&past->memory, &past->cues, sizeof(cue_history *)))
    return NULL;
  *entry = (cue_history){id, past->cues.count};
  return past->cues.items[past->cues.count++] = entry;
}

static bool make_room(history *past) {
  if (!past->latest)
    past->latest = arena_alloc(&past->memory, HISTORY_BUCKETS, sizeof *past->latest);
  if (past->count < past->capacity)
    return past->latest;
  size_t capacity = MIN(MAX(2 * past->capacity, (size_t)256), (size_t)MAX_RECORDS);
  request_record *records =
      capacity > past->count ? realloc(past->records, capacity * sizeof *records) : NULL;
  if (!records)
    return false;
  past->records = records;
  past->capacity = capacity;
  return past->latest;
}

// Ids are the engine's own, and last as long as it does.
void history_add(history *past, const earshot_trace_entry *entry) {
  const cue_history *asked = cue_named(past, entry->cue);
  if (!asked || !make_room(past)) {
    past->overflowed = true;
    return;
  }
  size_t *latest = &past->latest[bucket_of(entry->handle)];
  past->records[past->count++] = (request_record){.seconds = entry->seconds,
                                                  .frame = entry->frame,
                                                  .cue = asked,
                                                  .resource = entry->resource,
                                                  .rival = entry->rival,
                                                  .source = keep_text(past, entry->reason),
                                                  .outcome = entry->outcome,
                                                  .handle = entry->handle,
                                                  .earlier = *latest,
                                                  .cooldown_left = (float)entry->cooldown_left,
                                                  .margin_db = NAN,
                                                  .out_of_earshot = entry->out_of_earshot};
  if (entry->handle)
    *latest = past->count;
}

void history_add_steal(history *past, earshot_handle victim, steal theft) {
  request_record *record = history_find(past, victim);
  if (!record)
    return;
  theft.victim = (size_t)(record - past->records);
  steal *added = LIST_ADD(&past->memory, &past->steals);
  past->overflowed |= !added;
  if (added)
    *added = theft;
  if (record->steals++)
    return;
  record->thief = theft.thief;
  record->stolen_at = theft.seconds;
}

// Music that is asked for again plays on under one handle, whose first record is the sound's.
request_record *history_find(const history *past, earshot_handle handle) {
  request_record *found = NULL;
  for (size_t at = past->latest ? past->latest[bucket_of(handle)] : 0; at;
       at = past->records[at - 1].earlier) {
    if (past->records[at - 1].handle == handle)
      found = &past->records[at - 1];
    else if (found)
      break;
  }
  return found;
}

void history_free(history *past) {
  free(past->records);
  arena_free(&past->memory);
}

static void explain_drop(text_buffer *text, const request_record *record) {
  static const char *const plain[] = {
      [EARSHOT_AUDIENCE_FILTERED] = "it is another player's event",
      [EARSHOT_UNBOUND] = "it is bound to nothing",
      [EARSHOT_MUTED] = "its volume is about 0",
      [EARSHOT_NO_LOADED_RESOURCE] = "none of its resources is loaded; check their load_policy",
      [EARSHOT_RESOURCE_NOT_LOADED] = "its resource is not decoded yet, or failed to load",
      [EARSHOT_INSTANCE_LIMIT] = "its resource is at its max_instances",
      [EARSHOT_QUEUE_FULL] = "the mixer's queue is full"};
  earshot_outcome outcome = record->outcome;
  text_append(text, "dropped as %s: ", earshot_outcome_name(outcome));
  if (outcome == EARSHOT_CUE_COOLDOWN || outcome == EARSHOT_RESOURCE_COOLDOWN)
    text_append(text, "the cooldown of %s had %.0f ms to run",
                outcome == EARSHOT_CUE_COOLDOWN ? record->cue->id : record->resource,
                record->cooldown_left * 1000);
  else if (outcome == EARSHOT_GLOBAL_PRIORITY || outcome == EARSHOT_CATEGORY_PRIORITY)
    text_append(text, "%s voice was taken, and it did not outrank %s",
                outcome == EARSHOT_GLOBAL_PRIORITY ? "every" : "in its category every",
                record->rival ? record->rival : "any");
  else
    text_append(text, "%s",
                outcome == EARSHOT_MUTED && record->out_of_earshot ? "it was out of earshot"
                                                                   : plain[outcome]);
}

const char *record_explain(const request_record *record, const mix_rules *mix, char bytes[512]) {
  *bytes = '\0';
  text_buffer text = {bytes, 512, 0};
  if (record->outcome != EARSHOT_ACCEPTED) {
    explain_drop(&text, record);
    return bytes;
  }
  text_append(&text, "played %s", record->resource);
  if (record->thief)
    text_append(&text, "; %s stole its voice at %.3f s", record->thief, record->stolen_at);
  if (isinf(record->margin_db))
    text_append(&text, "; it never sounded");
  else if (record->masker)
    text_append(&text, "; margin %.1f dB, masked most by %s on the %s bus", record->margin_db,
                record->masker->id, mix->buses.items[record->masker_bus].name);
  else if (!isnan(record->margin_db))
    text_append(&text, "; margin %.1f dB, with nothing masking it", record->margin_db);
  return bytes;
}
