#include "support/stage.h"

#include <string.h>

const char *with_commas(const char *const *items) {
  const char *list = *items;
  while (*++items)
    list = TEXT("%s, %s", list, *items);
  return list;
}

void stage_library(const char *tracks, const char *cues) {
  write_clip("lib/level.wav", add_offset(silence(48000, 1, 4), LEVEL));
  write_clip("lib/blip.wav", add_offset(silence(48000, 1, 0.1), LEVEL));
  earshot_clip *tone = add_tone(silence(48000, 1, 1), 200, gain_to_db(LEVEL), 0, 0),
               *wheel = copy_of(tone);
  wheel->loop.end = wheel->frames;
  write_clip("lib/wheel.wav", wheel);
  for (size_t i = 0; i < 480; i++) {
    tone->plane[0][i] *= (float)i / 480;
    tone->plane[0][tone->frames - 1 - i] *= (float)i / 480;
  }
  write_clip("lib/tone.wav", tone);
  write_json("lib/audio_manifest.json", "{'tracks': [%s]}", tracks);
  write_json("lib/audio_cues.json", "{'cues': [%s]}", cues);
}

scene stage_render(const char *settings, const char *events) {
  write_json("s.json", "{'library': 'lib', %s %s %s 'events': [%s]}", settings,
             strstr(settings, "'listening'") ? "" : "'listening': 'headphones',",
             strstr(settings, "'sliders'") ? ""
                                           : "'sliders': {'master': 1, 'music': 1, 'ambience': 1},",
             events);
  ran run = shell("earshot render s.json -o mix.wav --bits 32 --json --trace trace.txt");
  if (run.status)
    give_up(run.err, __FILE__, __LINE__);
  return (scene){run, run.json, read_clip("mix.wav"), read_bytes("trace.txt", NULL)};
}

double gain_at(scene rendered, int channel, double seconds) {
  return rendered.mix->plane[channel][seconds_to_frames(seconds, rendered.mix->rate)] / LEVEL;
}

static const char *words_after(const char *trace, const char *mark, const char *ends) {
  const char *list = "";
  for (const char *line = trace; *line; line = strchr(line, '\n') + 1) {
    const char *word = strstr(line, mark) + strlen(mark);
    list = TEXT("%s%s%.*s", list, *list ? " " : "", (int)strcspn(word, ends), word);
  }
  return list;
}

const char *outcomes(scene rendered) {
  return words_after(rendered.trace, ": ", " ");
}

const char *resources(scene rendered) {
  return words_after(rendered.trace, "-> ", ":");
}

earshot_engine *stage_engine(earshot_config config) {
  config.library = config.library ? config.library : "lib";
  earshot_error error;
  earshot_engine *engine = earshot_engine_create(&config, &error);
  if (!engine)
    give_up(error.message, __FILE__, __LINE__);
  earshot_wait_for_loads(engine);
  return engine;
}

earshot_clip *pull(earshot_engine *engine, double seconds) {
  earshot_clip_info info = {
      .rate = 48000, .channels = 2, .frames = seconds_to_frames(seconds, 48000)};
  float *samples = arena_alloc(scratch(), 2 * info.frames, sizeof *samples);
  earshot_render(engine, samples, info.frames);
  return keep(earshot_clip_create(&info, samples, NULL));
}
