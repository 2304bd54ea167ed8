// Random scenarios, run in this process so that the mixer can be watched.
#include "scenario/playback.h"
#include "support/expect.h"
#include "support/stage.h"

TestSuite(random_scenarios, SANDBOXED);

static void write_random_scenario(uint64_t seed) {
  random_stream random = {seed};
  const char *events =
      "{'listener': {'position': [0, 0, 0]}}, {'sound': 'bed', 'loop': true, 'as': 'l0'}, "
      "{'sound': 'hum', 'loop': true, 'as': 'l1'}, {'cue': 'hit', 'as': 'l2'}";
  for (int i = 0; i < 60; i++) {
    double a = random_between(&random, 0, 1), b = random_between(&random, 0, 1);
    int label = (int)(random_next(&random) % 3), priority = (int)(random_next(&random) % 9);
    const char *choices[] = {
        TEXT("'cue': 'hit', 'priority': %d, 'count': 8, 'every': %f, 'jitter': 0.01, 'spread': "
             "120, 'as': 'l%d'",
             priority, a / 20, label),
        TEXT("'sound': 'line', 'priority': %d, 'pitch': %f", priority, 0.5 + a),
        TEXT("'sound': '%s', 'loop': true, 'priority': %d, 'offset': %f, 'as': 'l%d'",
             a < 0.5 ? "bed" : "hum", priority, b, label),
        TEXT("'set': 'l%d', 'volume': %f", label, b < 0.3 ? 0 : a),
        TEXT("'set': 'l%d', 'pitch': %f, 'fade': %f", label, 0.5 + a, b / 4),
        TEXT("'stop': 'l%d', 'fade': %f", label, b < 0.5 ? 0 : a),
        TEXT("'listener': {'position': [%f, 0, 0]}", 200 * a - 100),
        TEXT("'music': '%s', 'fade': %f", a < 0.5 ? "song" : "tune", b < 0.3 ? 0 : b),
        TEXT("'sliders': {'sfx': %d}", a < 0.7),
        a < 0.2   ? "'stop_all': true"
        : a < 0.5 ? "'unload': 'hum'"
                  : "'load': 'hum'"};
    events = TEXT("%s, {'at': %f, %s}", events, random_between(&random, 0, 3),
                  choices[random_next(&random) % COUNT(choices)]);
  }
  write_json("s.json",
             "{'library': 'lib', 'duration': 3.2, 'seed': %d, 'preload': '%s', 'limits': "
             "{'voices': 6, 'sfx': 4, 'voice': 1, 'ambience': 2, 'music': 1},"
             "'preset': {'engine': {'equals_steal': %s}}, 'events': [%s]}",
             (int)seed, seed % 2 ? "all" : "policy", seed % 3 ? "false" : "true", events);
}

static void random_library(void) {
  stage_library(
      ITEMS(TRACK("a", "tone", "sfx", ", 'cooldown_ms': 20"),
            TRACK("b", "tone", "sfx", ", 'max_instances': 2, 'load_policy': 'transient'"),
            TRACK("hum", "wheel", "sfx", ""), TRACK("line", "tone", "voice", ""),
            TRACK("bed", "raw", "ambience", ", 'load_policy': 'lazy'"),
            TRACK("song", "wheel", "music", ""),
            TRACK("tune", "raw", "music", ", 'load_policy': 'lazy'")),
      CUE("hit", "'a', 'b'", ", 'spatial': true, 'cooldown_ms': 5, 'random_pitch': [0.8, 1.25]"));
  write_clip("lib/raw.wav", add_tone(silence(48000, 1, 0.30125), 200, gain_to_db(LEVEL), 0, 0));
}

static void watch_caps(void *exceeded, const mixer *state) {
  int by_bus[MAX_BUSES] = {0}, total = 0;
  for (uint32_t i = 0; i < state->active_count; i++) {
    const voice *each = &state->slots[state->active[i]].voice;
    if (each->stopping && each->fade.frames <= 240)
      continue;
    by_bus[each->bus]++;
    total += each->bus != bus_named(state->rules, "music");
  }
  *(int *)exceeded += total > 6 || by_bus[bus_named(state->rules, "combat")] > 4 ||
                      by_bus[bus_named(state->rules, "voice")] > 1 ||
                      by_bus[bus_named(state->rules, "ambience")] > 2;
}

static earshot_clip *run_in_pieces(size_t piece, int *exceeded, earshot_stats *stats) {
  scenario story;
  playback run;
  earshot_error error;
  cr_assert(
      scenario_load(&story, "s.json", &error) &&
          playback_open(&run, &story,
                        &(playback_options){.seed = -1, .tap = {watch_caps, exceeded, false, NULL}},
                        &error),
      "%s", error.message);
  float *samples = arena_alloc(scratch(), 2 * run.end, sizeof *samples);
  for (size_t done = 0; done < run.end; done += piece) {
    playback_schedule(&run, done + piece);
    earshot_render(run.engine, samples + 2 * done, MIN(piece, run.end - done));
  }
  *stats = earshot_get_stats(run.engine);
  // This refuses a NaN.
  earshot_clip *mix = keep(earshot_clip_create(
      &(earshot_clip_info){.rate = 48000, .channels = 2, .frames = run.end}, samples, NULL));
  playback_close(&run);
  scenario_free(&story);
  return mix;
}

Test(random_scenarios, counts_add_up_caps_hold_and_nothing_clicks) {
  random_library();
  uint64_t stolen = 0;
  for (uint64_t seed = 0; seed < 60; seed++) {
    write_random_scenario(seed);
    int exceeded = 0;
    earshot_stats stats;
    const earshot_clip *mix = run_in_pieces(512, &exceeded, &stats);
    uint64_t sum = 0;
    for (int i = 0; i < EARSHOT_PENDING; i++)
      sum += stats.outcomes[i];
    cr_expect(sum == stats.requests && !exceeded && !stats.late_commands, "seed %d", (int)seed);
    // One voice cut dead would kink by a quarter of LEVEL or more.
    cr_expect_lt(largest_kink(mix, 0, 0), 0.03 * LEVEL, "seed %d kinks by %g", (int)seed,
                 largest_kink(mix, 0, 0) / LEVEL);
    stolen += stats.stolen;
  }
  expect_at_least(stolen, 100);
}

Test(random_scenarios, samples_do_not_depend_on_callback_size_or_instruction_set) {
  random_library();
  const size_t pieces[] = {1, 7, 255, 256, 1000, 4096};
  for (uint64_t seed = 0; seed < COUNT(pieces); seed++) {
    write_random_scenario(seed);
    expect_status(shell("earshot render s.json -o a.wav --bits 32 && EARSHOT_CPU=baseline earshot "
                        "render s.json -o b.wav --bits 32 -j1 && "
                        "EARSHOT_CPU=avx2 earshot render s.json -o c.wav --bits 32 && cmp a.wav "
                        "b.wav && cmp a.wav c.wav"),
                  0);
    cr_expect(same_samples(run_in_pieces(pieces[seed], &(int){0}, &(earshot_stats){0}),
                           read_clip("a.wav")),
              "pieces of %zu", pieces[seed]);
  }
}

static void game_frame(earshot_engine *engine, earshot_director *director, random_stream *random,
                       earshot_handle handles[4]) {
  earshot_options options = earshot_default_options();
  float a = (float)random_between(random, 0, 1);
  earshot_handle *handle = &handles[random_next(random) % 4];
  options.priority = (int)(random_next(random) % 5);
  options.has_position = a < 0.6F;
  options.position.x = 200 * a;
  options.loop = a < 0.2F;
  switch (random_next(random) % 14) {
  case 0:
    earshot_set_volume(engine, *handle, a < 0.3F ? 0 : a, a / 10);
    break;
  case 1:
    earshot_set_pitch(engine, *handle, 0.5F + a, a);
    break;
  case 2:
    earshot_stop(engine, *handle, a < 0.5F ? 0 : a);
    break;
  case 3:
    earshot_set_listener(engine,
                         a < 0.1F ? NULL : &(earshot_listener){{100 * a, 0, 3}, {a, 0, 1}, "rts"});
    break;
  case 4:
    earshot_play_music(engine, a < 0.5F ? "song" : "tune", NULL);
    break;
  case 5:
    earshot_unload(engine, a < 0.5F ? "bed" : "b");
    break;
  case 6:
    earshot_set_position(engine, *handle, options.position);
    break;
  case 7:
    earshot_set_slider(engine, EARSHOT_SLIDER_SFX, a);
    break;
  case 8:
    earshot_is_playing(engine, *handle);
    break;
  case 9:
    earshot_direct(director, "line", (&(earshot_pair){"voice_cue", "hit"}), 1, NULL);
    break;
  case 10:
    *handle = earshot_play_sound(engine, a < 0.1F ? "bed" : "line", &options).handle;
    break;
  default:
    *handle = earshot_play_cue(engine, a < 0.95F ? "hit" : "typo", &options).handle;
  }
}

// Loads land whenever the workers finish, so no two runs are alike; each must match its own replay.
Test(random_scenarios, a_captured_game_replays_to_the_same_samples) {
  random_library();
  write_json("p.json",
             "{'engine': {'transient_grace_seconds': 0.05}, 'mix': {'output_gain_db': 20}}");
  earshot_preset *preset = earshot_preset_load("p.json", NULL);
  for (uint64_t seed = 0; seed < 16; seed++) {
    earshot_engine *engine = earshot_engine_create(&(earshot_config){.library = "lib",
                                                                     .preset = preset,
                                                                     .seed = UINT64_MAX - seed,
                                                                     .limits = {.sfx = 4},
                                                                     .capture = "runs/game.json"},
                                                   NULL);
    earshot_director *director = earshot_director_create(engine, NULL);
    random_stream random = {seed};
    earshot_handle handles[4] = {0};
    enum { CALLBACK = 480, CALLBACKS = 400 };
    static float samples[2 * CALLBACK * CALLBACKS];
    for (size_t i = 0; i < CALLBACKS; i++) {
      for (uint64_t calls = random_next(&random) % 4; calls; calls--)
        game_frame(engine, director, &random, handles);
      if (i == CALLBACKS / 8)
        earshot_wait_for_loads(engine);
      earshot_render(engine, samples + i * 2 * CALLBACK, CALLBACK);
    }
    earshot_director_destroy(director);
    earshot_engine_destroy(engine);
    expect_status(shell("earshot render runs/game.json -o replay.wav --bits 32"), 0);
    earshot_clip *replay = read_clip("replay.wav"),
                 *live = keep(earshot_clip_create(
                     &(earshot_clip_info){
                         .rate = 48000, .channels = 2, .frames = COUNT(samples) / 2},
                     samples, NULL));
    cr_assert_geq(replay->frames, live->frames);
    replay->frames = live->frames;
    cr_expect(same_samples(replay, live) && rms_db(live, 0, 0, 0) > -40, "seed %d", (int)seed);
  }
  earshot_preset_destroy(preset);
}
