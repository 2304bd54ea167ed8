#include "scenario/render.h"

#include "base/path.h"
#include "codec/codec.h"
#include "dsp/true_peak.h"
#include "engine/tally.h"
#include "schema/document.h"

enum { PIECE = 4096 };

typedef struct recording {
  output_file file;
  wav_writer *writer;
} recording;

typedef struct recorder {
  const render_options *options;
  playback *run;
  earshot_clip piece, stem;
  recording mix, *stems;
  size_t stem_count;
  output_file trace;
  loudness_meter *meter;
  peak_meter peaks;
  bool failed; // in a callback
  earshot_error *error;
} recorder;

static bool record(recorder *state, recording *out, const earshot_clip *piece) {
  return !out->writer || wav_append(out->writer, piece, state->error) ||
         output_blame(&out->file, state->error);
}

static bool finish(recording *out, bool keep, earshot_error *error) {
  wav_close(out->writer);
  return out->file.stream ? output_close(&out->file, keep, error) : keep;
}

static void write_trace(void *user, const earshot_trace_entry *entry) {
  recorder *state = user;
  if (state->options->observer.request)
    state->options->observer.request(state->options->observer.user, entry);
  if (!state->trace.stream)
    return;
  char line[2 * PATH_MAX];
  earshot_trace_print(entry, line, sizeof line);
  fprintf(state->trace.stream, "%s\n", line);
}

static void write_stems(void *user, const mixer *mixed) {
  recorder *state = user;
  if (state->options->observer.block)
    state->options->observer.block(state->options->observer.user, mixed);
  size_t skipped, count = mixer_ready_span(mixed, state->run->end, &skipped);
  for (size_t bus = 0; count && bus < state->stem_count && !state->failed; bus++) {
    for (size_t c = 0; c < 2; c++)
      memcpy(state->stem.plane[c], mixed->output.ready[2 + 2 * bus + c] + skipped,
             count * sizeof(float));
    clip_set_frames(&state->stem, count);
    state->failed = !record(state, &state->stems[bus], &state->stem);
  }
}

static void pass_on_start(void *user, const voice *started, uint64_t frame) {
  const render_observer *observer = &((recorder *)user)->options->observer;
  observer->start(observer->user, started, frame);
}

static void pass_on_steal(void *user, earshot_handle victim, const char *thief, uint64_t frame) {
  const render_observer *observer = &((recorder *)user)->options->observer;
  observer->steal(observer->user, victim, thief, frame);
}

static bool uses_reverb(const scenario *story) {
  bool uses = story->boxes.count;
  EACH(step, story->events)
    uses = uses || step->kind == EVENT_REVERB;
  return uses;
}

static bool open_wav(recorder *state, const char *path, recording *out) {
  size_t frames = state->run->end == NEVER ? 0 : state->run->end;
  return playback_may_write(state->run, path, state->error) &&
         output_open(&out->file, path, state->error) &&
         ((out->writer = wav_open(out->file.stream, &state->piece, frames, state->options->bits,
                                  state->error)) ||
          output_blame(&out->file, state->error));
}

static bool open_outputs(recorder *state) {
  const render_options *options = state->options;
  const earshot_engine *engine = state->run->engine;
  earshot_error *error = state->error;
  if (!clip_reset(&state->piece, 2, engine->rules.rate, error) ||
      !clip_reserve(&state->piece, PIECE, error) ||
      !clip_reset(&state->stem, 2, engine->rules.rate, error) ||
      !clip_reserve(&state->stem, BLOCK, error) ||
      !(state->meter = loudness_open(&state->piece, (loudness_options){0}, error)))
    return false;
  if (options->output && !open_wav(state, options->output, &state->mix))
    return false;
  size_t stems = options->stems ? engine->mix.buses.count + uses_reverb(state->run->story) : 0;
  if (!(state->stems = arena_alloc(&state->run->memory, stems, sizeof *state->stems)))
    return fail_memory(error);
  state->stem_count = stems;
  for (size_t bus = 0; bus < state->stem_count; bus++)
    if (!open_wav(state,
                  arena_print(&state->run->memory, "%s/%s.wav", options->stems,
                              bus < engine->mix.buses.count ? engine->mix.buses.items[bus].name
                                                            : REVERB_STEM),
                  &state->stems[bus]))
      return false;
  return !options->trace || (playback_may_write(state->run, options->trace, error) &&
                             output_open(&state->trace, options->trace, error));
}

static bool render_pieces(recorder *state, rendering *result) {
  playback *run = state->run;
  earshot_error *error = state->error;
  const render_observer *observer = &state->options->observer;
  float samples[2 * PIECE];
  for (size_t count; playback_schedule(run, result->frames + PIECE),
                     (count = MIN(run->end - result->frames, (uint64_t)PIECE)) > 0;
       result->frames += count) {
    earshot_render(run->engine, samples, count);
    state->piece.frames = 0;
    if (state->failed || !clip_append_interleaved(&state->piece, samples, count, error) ||
        !loudness_add(state->meter, &state->piece, error) ||
        !record(state, &state->mix, &state->piece) ||
        (observer->piece && !observer->piece(observer->user, &state->piece, error)))
      return false;
    peak_meter_add(&state->peaks, &state->piece);
    uint64_t done = result->frames + count;
    if (state->options->progress && run->end != NEVER &&
        (done % (PIECE << 9) == 0 || done == run->end))
      state->options->progress((double)done / (double)run->end, run->story->path);
  }
  if (run->line.out_of_memory)
    return fail_memory(error);
  if (!playback_has_length(run, error))
    return false;
  // This gives any request that is still waiting for a load its outcome.
  earshot_stop_all(run->engine, 0);
  result->true_peak_db = gain_to_db(peak_meter_finish(&state->peaks));
  return true;
}

static void detach(playback *run) {
  if (!run->engine)
    return;
  run->engine->trace = (earshot_trace){0};
  run->engine->mixer->tap.block = NULL;
  run->engine->mixer->tap.start = NULL;
  run->engine->setup.on_steal = NULL;
}

bool render_scenario(const scenario *story, const render_options *options, rendering *result,
                     earshot_error *error) {
  *result = (rendering){0};
  recorder state = {.options = options, .run = &result->run, .error = error};
  playback_options wanted = options->playback;
  const render_observer *observer = &options->observer;
  if (options->trace || observer->request)
    wanted.trace = (earshot_trace){write_trace, &state};
  wanted.tap = (mix_tap){options->stems || observer->block ? write_stems : NULL, &state,
                         options->stems || observer->stems, observer->start ? pass_on_start : NULL};
  wanted.on_steal = observer->steal ? pass_on_steal : NULL;
  bool ok = playback_open(&result->run, story, &wanted, error) &&
            (!observer->opened || observer->opened(observer->user, &result->run, error)) &&
            open_outputs(&state) && render_pieces(&state, result) &&
            (!result->run.engine->ran_out_of_memory || fail_memory(error));
  detach(&result->run);
  ok = loudness_close(state.meter, ok ? &result->loudness : NULL, error);
  for (size_t bus = 0; bus < state.stem_count; bus++)
    ok = finish(&state.stems[bus], ok, error);
  if (state.trace.stream)
    ok = output_close(&state.trace, ok, error);
  ok = finish(&state.mix, ok, error);
  clip_release(&state.piece);
  clip_release(&state.stem);
  return ok;
}

json_t *rendering_json(const rendering *result) {
  return json_with(engine_summary(result->run.engine), "output",
                   json_pack("{sIsisososo}", "frames", (json_int_t)result->frames, "rate",
                             result->run.engine->rules.rate, "lufs",
                             json_rounded(result->loudness.lufs, 2), "lra",
                             json_rounded(result->loudness.lra, 2), "true_peak_db",
                             json_rounded(result->true_peak_db, 2)));
}
