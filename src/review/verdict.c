#include "review/verdict.h"

#include "base/text.h"

enum { EXAMPLES = 3 };

typedef struct finding {
  double lowest, highest;
  size_t culprits;
  const request_record *examples[EXAMPLES];
} finding;

static bool is_within(bounds range, double value) {
  return !(value < range.min) && !(value > range.max);
}

static void add_culprit(finding *found, const request_record *record) {
  if (found->culprits < EXAMPLES)
    found->examples[found->culprits] = record;
  found->culprits++;
}

static bool concerns(const expectation *hope, const request_record *record, double seconds) {
  return seconds >= hope->from && seconds < hope->to &&
         (!hope->cue || strcmp(hope->cue, record->cue->id) == 0);
}

static size_t counts_as(const request_record *record, int which) {
  if (which == QUANTITY_STOLEN)
    return record->steals;
  if (which == QUANTITY_ACCEPTED || which == QUANTITY_DROPPED)
    return (record->outcome == EARSHOT_ACCEPTED) == (which == QUANTITY_ACCEPTED);
  return which == QUANTITY_REQUESTS || (int)record->outcome == which - QUANTITY_DROPPED_AS;
}

// With too many, those that count are to blame; with too few, those that do not.
static finding count_requests(const review *self, const expectation *hope, int which) {
  finding counted = {0}, others = {0};
  for (const request_record *record = self->past.records;
       record < self->past.records + self->past.count; record++) {
    size_t count = counts_as(record, which);
    if (!concerns(hope, record,
                  which == QUANTITY_STOLEN && count ? record->stolen_at : record->seconds))
      continue;
    add_culprit(count ? &counted : &others, record);
    counted.lowest += (double)count;
  }
  others.lowest = others.highest = counted.highest = counted.lowest;
  return counted.lowest < hope->wanted[which].min ? others : counted;
}

// Every sound has to be within the bounds. With none, there is no margin to meet them.
static finding find_margins(const review *self, const expectation *hope) {
  finding found = {.lowest = NAN, .highest = NAN}, dropped = found;
  for (const request_record *record = self->past.records;
       record < self->past.records + self->past.count; record++) {
    if (!concerns(hope, record, record->seconds))
      continue;
    found.lowest = fmin(found.lowest, record->margin_db);
    found.highest = fmax(found.highest, record->margin_db);
    if (isnan(record->margin_db))
      add_culprit(&dropped, record);
    else if (!is_within(hope->wanted[QUANTITY_MARGIN], record->margin_db))
      add_culprit(&found, record);
  }
  return isnan(found.lowest) ? dropped : found;
}

static finding measure(const review *self, const expectation *hope, int which) {
  if (which == QUANTITY_MARGIN)
    return find_margins(self, hope);
  if (which < QUANTITY_LUFS || which > QUANTITY_TRUE_PEAK)
    return count_requests(self, hope, which);
  const gauge *own = hope->gauge == SIZE_MAX ? NULL : &self->gauges.items[hope->gauge];
  const loudness *heard = own ? &own->loudness : &self->result.loudness;
  double value = which == QUANTITY_LUFS  ? heard->lufs
                 : which == QUANTITY_LRA ? heard->lra
                 : own                   ? own->true_peak_db
                                         : self->result.true_peak_db;
  return (finding){.lowest = value, .highest = value};
}

static void append_claim(text_buffer *text, const expectation *hope, int which, double value) {
  bounds range = hope->wanted[which];
  text_append(text, "%s%s", which > QUANTITY_DROPPED_AS ? "dropped as " : "", quantity_name(which));
  if (hope->from > 0 || isfinite(hope->to))
    text_append(text, isfinite(hope->to) ? " from %g to %g s" : " from %g s", hope->from, hope->to);
  if (isfinite(value))
    text_append(text, " is %.10g", round(value * 100) / 100);
  else
    text_append(text, ": %s",
                which == QUANTITY_MARGIN ? "a sound that never sounded has none" : "it is silent");
  if (range.min == range.max)
    text_append(text, "; expected %g", range.min);
  else if (isnan(range.min) || isnan(range.max))
    text_append(text, "; expected at %s %g", isnan(range.min) ? "most" : "least",
                fmin(range.min, range.max));
  else
    text_append(text, "; expected %g to %g", range.min, range.max);
  if (hope->delivery)
    text_append(text, " for %s delivery", hope->delivery);
}

static void append_reasons(text_buffer *text, const review *self, const expectation *hope,
                           int which, const finding *found) {
  const mix_rules *mix = &self->result.run.engine->mix;
  bounds range = hope->wanted[which];
  for (size_t i = 0; i < MIN(found->culprits, (size_t)EXAMPLES); i++)
    text_append(text, "\n%.3f s  %s %s", found->examples[i]->seconds, found->examples[i]->cue->id,
                record_explain(found->examples[i], mix, (char[512]){0}));
  if (found->culprits > EXAMPLES)
    text_append(text, "\nand %zu more", found->culprits - EXAMPLES);
  if (!found->culprits && hope->cue && count_requests(self, hope, QUANTITY_REQUESTS).lowest == 0)
    text_append(text, "\nit was never asked for");
  if (which == QUANTITY_LUFS && !hope->bus && isfinite(found->lowest)) {
    double aim = isnan(range.min) || isnan(range.max) ? fmin(range.min, range.max)
                                                      : (range.min + range.max) / 2;
    text_append(text, "\nthe output gain, mix.output_gain_db in a preset, should be about %+.1f dB",
                mix->output_gain_db + aim - found->lowest);
  }
}

static json_t *verdict_json(const review *self, const expectation *hope, int which) {
  finding found = measure(self, hope, which);
  bounds range = hope->wanted[which];
  bool passed = is_within(range, found.lowest) && is_within(range, found.highest) &&
                !(isnan(found.lowest) && !isnan(range.min));
  double value = isnan(range.min) || found.highest > range.max ? found.highest : found.lowest;
  char message[4096];
  text_buffer text = {message, sizeof message, 0};
  append_claim(&text, hope, which, value);
  if (!passed)
    append_reasons(&text, self, hope, which, &found);
  const char *subject = hope->cue                                               ? hope->cue
                        : hope->bus                                             ? hope->bus
                        : which >= QUANTITY_LUFS && which <= QUANTITY_TRUE_PEAK ? "the mix"
                                                                                : "all cues";
  return json_pack("{sIsosssosbso}", "expect", (json_int_t)(hope - self->expectations.items),
                   "subject", json_text(subject), "quantity", quantity_name(which), "value",
                   json_rounded(value, 2), "passed", passed, "message", json_text(message));
}

json_t *review_verdicts(const review *self) {
  json_t *verdicts = json_array();
  EACH(hope, self->expectations)
    for (int which = 0; which < QUANTITY_COUNT; which++)
      if (bounds_given(hope->wanted[which]))
        verdicts = json_with_item(verdicts, verdict_json(self, hope, which));
  return verdicts;
}
