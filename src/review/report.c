#include "review/report.h"

#include "codec/codec.h"
#include "review/page.h"
#include "review/verdict.h"

#include <stdlib.h>

static json_t *base64_json(const unsigned char *bytes, size_t size) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  size_t length = (size + 2) / 3 * 4;
  char *text = malloc(length + 1);
  for (size_t i = 0; text && i < length; i++) {
    size_t first = i * 6 / 8;
    unsigned window =
        first < size ? (unsigned)bytes[first] << 8 | (first + 1 < size ? bytes[first + 1] : 0U) : 0;
    text[i] = *(first < size ? &digits[window >> (10 - i * 6 % 8) & 63] : "=");
  }
  json_t *json = text ? json_stringn_nocheck(text, length) : NULL;
  free(text);
  return json;
}

static json_t *audio_json(const earshot_clip *audio, earshot_error *error) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  bool encoded =
      stream &&
      codec_encode(audio, &(earshot_encoding){EARSHOT_FORMAT_OGG, 16, 5}, stream, error) &&
      !ferror(stream);
  json_t *json =
      stream && fclose(stream) == 0 && encoded ? base64_json((unsigned char *)bytes, size) : NULL;
  free(bytes);
  return json;
}

// Many requests share an explanation or a source, so each text is stored once and numbered.
typedef struct phrase_book {
  arena memory;
  name_index numbers;
  json_t *phrases;
} phrase_book;

static json_t *phrase_number(phrase_book *book, const char *text) {
  size_t *number =
      name_index_intern(&book->numbers, &book->memory, text ? text : "", sizeof *number);
  if (number && !*number)
    *number =
        json_array_size(book->phrases = json_with_item(book->phrases, json_text(text ? text : "")));
  return number ? json_integer((json_int_t)*number - 1) : NULL;
}

typedef enum fate { FATE_HEARD, FATE_MASKED, FATE_STOLEN, FATE_DROPPED } fate;

static fate fate_of(const review *self, const request_record *record) {
  if (record->outcome != EARSHOT_ACCEPTED)
    return FATE_DROPPED;
  return record->thief                                     ? FATE_STOLEN
         : record->margin_db < self->rules.masked_below_db ? FATE_MASKED
                                                           : FATE_HEARD;
}

// For each cue, a flat list with four numbers a request: milliseconds, fate, explanation, source.
static json_t *lanes_json(const review *self, phrase_book *book) {
  json_t *lanes = json_object();
  EACH(entry, self->past.cues)
    lanes = json_with(lanes, (*entry)->id, json_array());
  bool complete = lanes;
  for (const request_record *record = self->past.records;
       complete && record < self->past.records + self->past.count; record++) {
    json_t *lane = json_object_get(lanes, record->cue->id);
    json_t *values[] = {
        json_integer(llround(record->seconds * 1000)), json_integer(fate_of(self, record)),
        phrase_number(book, record_explain(record, &self->result.run.engine->mix, (char[512]){0})),
        phrase_number(book, record->source)};
    for (size_t i = 0; i < COUNT(values); i++)
      complete = json_array_append_new(lane, values[i]) == 0 && complete;
  }
  if (complete)
    return lanes;
  json_decref(lanes);
  return NULL;
}

bool report_write(review *self, const char *path, earshot_error *error) {
  const earshot_engine *engine = self->result.run.engine;
  phrase_book book = {.phrases = json_array()};
  json_t *lanes = lanes_json(self, &book);
  json_t *data =
      json_pack("{sosososososososf}", "title", json_text(self->result.run.story->path), "summary",
                review_json(self), "verdicts", review_verdicts(self), "series",
                series_json(&self->lines, &engine->mix, engine->rules.rate), "lanes", lanes,
                "phrases", book.phrases, "audio", audio_json(&self->audio, error), "duration",
                (double)self->result.frames / engine->rules.rate);
  bool written = page_write("report.html", data, path, error);
  json_decref(data);
  arena_free(&book.memory);
  return written;
}
