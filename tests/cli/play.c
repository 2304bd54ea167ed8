// No test here can reach the user's own device: each names a driver, or a server of its own.
#include "support/expect.h"
#include "support/stage.h"

#define TO_DISK "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=live.raw "

// Defines `await CONDITION`, which gives the shell condition half a minute to come true.
#define AWAIT                                                                                      \
  "await() { for i in $(seq 600); do eval \"$1\" && return; sleep 0.05; done; echo \"never: $1\" " \
  ">&2; kill $! 2>/dev/null; exit 9; }; "

static void set_up(void) {
  enter_sandbox();
  stage_library(
      ITEMS(TRACK("ui.tone", "tone", "sfx", ""), TRACK("song", "wheel", "music", ""),
            TRACK("ui.blip", "blip", "sfx", "")),
      ITEMS(CUE("ui.c", "'ui.blip'", ""), CUE("ui.t", "'ui.tone'", ", 'random_pitch': [0.5, 2]")));
}

TestSuite(play, .init = set_up, .fini = leave_sandbox);

static earshot_clip *raw_clip(const char *path) {
  size_t size;
  const void *bytes = read_bytes(path, &size);
  return keep(earshot_clip_create(
      &(earshot_clip_info){.rate = 48000, .channels = 2, .frames = size / 8}, bytes, NULL));
}

static size_t first_sound(const earshot_clip *clip) {
  size_t frame = 0;
  while (frame < clip->frames && clip->plane[0][frame] == 0)
    frame++;
  return frame;
}

Test(play, live_output_is_the_offline_render) {
  const earshot_clip *offline =
      stage_render("'duration': 1.5,",
                   "{'music': 'song'}, {'cue': 'ui.t', 'every': 0.013, 'jitter': 0.1, 'volume': "
                   "9}, {'at': 0.2, 'contact': 'glass'}")
          .mix;
  const char *ways[] = {"--buffer 256", "--buffer 1000", "--buffer 64"};
  for (size_t i = 0; i < COUNT(ways); i++) {
    ran run = shell("%s" TO_DISK "earshot play s.json --json %s", i ? "SDL_DISKAUDIODELAY=1 " : "",
                    ways[i]);
    expect_equal(number_at(run.json, "late_commands"), 0);
    const earshot_clip *live = raw_clip("live.raw");
    size_t lead = first_sound(live) - first_sound(offline);
    cr_assert_geq(live->frames, lead + offline->frames);
    for (int c = 0; c < 2; c++)
      cr_expect_arr_eq(live->plane[c] + lead, offline->plane[c], offline->frames * sizeof(float),
                       "%s", ways[i]);
  }
}

Test(play, a_file_plays_as_mastered_and_a_loop_loops_until_it_is_faded_out) {
  write_clip("take.wav", add_tone(silence(44100, 1, 0.2), 500, -3, 0, 0));
  expect_status(shell("earshot master take.wav -o out && " TO_DISK "earshot play take.wav"), 0);
  const earshot_clip *file = read_clip("out/take.wav"), *live = raw_clip("live.raw");
  cr_expect_arr_eq(live->plane[1] + first_sound(live) - first_sound(file), file->plane[0],
                   file->frames * sizeof(float));
  expect_status(shell(AWAIT "rm live.raw; " TO_DISK
                            "earshot play lib/wheel.wav & await '[ $(wc -c <live.raw) -gt 900000 "
                            "]' 2>/dev/null; kill -INT $!; wait $!"),
                0);
  live = raw_clip("live.raw");
  expect_near(tone_db(live, 0, 200, 0.8, 2.2), gain_to_db(LEVEL), 0.05);
  expect_at_most(largest_kink(live, 0.5, 0), 2e-4);
  expect_equal(live->plane[0][live->frames - 1], 0);
}

Test(play, each_repeat_of_a_cue_keeps_its_attack_and_prints_a_line) {
  ran run = shell(AWAIT TO_DISK "earshot play --library lib --cue ui.c --loop >lines & await '[ "
                                "$(wc -l <lines) -ge 4 ]'; kill $!; wait $!; cat lines");
  expect_contains(run.out, "ui.c -> ui.blip: accepted");
  const earshot_clip *live = raw_clip("live.raw");
  int starts = 0;
  for (size_t i = 1; i < live->frames; i++)
    starts += live->plane[0][i - 1] == 0 && fabs(live->plane[0][i] / LEVEL - 0.7 * 0.63) < 1e-4;
  expect_at_least(starts, 3);
  expect_failure(shell("SDL_AUDIODRIVER=dummy earshot play --library lib --cue ui.x"), 2,
                 "error: there is no cue \"ui.x\"");
}

Test(play, watching_survives_bad_saves_and_takes_good_ones) {
  write_json("s.json", "{'library': 'lib', 'duration': 1, 'events': [{'music': 'song'}]}");
  write_json("louder.json", "{'library': 'lib', 'duration': 1, 'preset': 'p.json', 'events': "
                            "[{'music': 'song', 'volume': 4}]}");
  write_clip("higher.wav", add_tone(silence(48000, 1, 1), 600, gain_to_db(LEVEL), 0, 0));
  expect_status(
      shell(AWAIT TO_DISK
            "earshot play s.json --watch --loop >lines 2>log & await 'grep -q song lines'; echo "
            "'{' >s.json; await 'grep -q \"not valid JSON\" log';"
            "passes=$(wc -l <lines); await '[ $(wc -l <lines) -gt $passes ]'; cp louder.json "
            "s.json; await 'grep -q p.json log'; echo '{}' >p.json; await 'grep -q reloaded log';"
            "echo junk >lib/wheel.wav; await 'grep -q \"did not load\" log'; cp higher.wav "
            "lib/wheel.wav; await '[ $(grep -c reloaded log) = 2 ]';"
            "passes=$(wc -l <lines); await '[ $(wc -l <lines) -gt $((passes + 1)) ]'; kill $!; "
            "wait $!"),
      0);
  const earshot_clip *live = raw_clip("live.raw");
  double loudest = -INFINITY, quiet = gain_to_db(LEVEL * 0.7 * 0.45 * 0.5);
  for (int fifth = 0; fifth + 1 < (int)(live->frames / 9600); fifth++)
    loudest = fmax(loudest, tone_db(live, 0, 600, fifth * 0.2, fifth * 0.2 + 0.2));
  expect_near(loudest, quiet + 12.04, 0.1);
}

Test(play, a_stall_counts_as_an_underrun_and_no_device_points_to_render) {
  write_json("s.json", "{'library': 'lib', 'duration': 4, 'events': [{'music': 'song'}]}");
  ran run =
      shell(AWAIT TO_DISK "earshot play s.json --json & await '[ $(wc -c <live.raw) -gt 150000 ]' "
                          "2>/dev/null; kill -STOP $!; sleep 0.3; kill -CONT $!; wait $!");
  expect_at_least(number_at(run.json, "underruns"), 1);
  expect_failure(shell("SDL_AUDIODRIVER=none earshot play s.json"), 1, "earshot render");
  write_json("s.json", "{'library': 'lib', 'events': [{'music': 'song'}]}");
  expect_failure(shell("SDL_AUDIODRIVER=dummy earshot play s.json"), 2, "needs a \"duration\"");
}

Test(play, a_sound_server_hears_it_and_again_after_it_restarts) {
  if (shell("command -v pulseaudio && command -v parec").status)
    cr_skip_test("PulseAudio is not installed");
  ran run = shell(
      AWAIT
      "export HOME=$PWD XDG_RUNTIME_DIR=$PWD XDG_CONFIG_HOME=$PWD PULSE_SERVER=unix:$PWD/socket "
      "SDL_AUDIODRIVER=pulseaudio DBUS_SESSION_BUS_ADDRESS=disabled:;"
      "serve() { pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm "
      "-L 'module-null-sink sink_name=void format=float32le rate=48000 norewinds=1' "
      "-L \"module-native-protocol-unix auth-anonymous=1 socket=$PWD/socket\" 2>>server.log & "
      "server=$!; await 'pactl info >/dev/null 2>&1'; };"
      "record() { await 'pactl list short sink-inputs | grep -q .'; parec -d void.monitor "
      "--format=float32le --rate=48000 --latency-msec=50 | head -c 768000 >$1; };"
      "trap 'kill $server $player' EXIT; serve; earshot play --list-devices; earshot play "
      "lib/wheel.wav -q & player=$!; record first.raw;"
      "kill $server; wait $server; serve; record second.raw; kill $player; wait $player");
  expect_status(run, 0);
  expect_contains(run.out, "Null Output");
  for (int i = 0; i < 2; i++) {
    const earshot_clip *heard = raw_clip(i ? "second.raw" : "first.raw");
    double loudest = -INFINITY;
    for (int tenth = 0; tenth < 20; tenth++)
      loudest = fmax(loudest, tone_db(heard, 0, 200, tenth * 0.1, tenth * 0.1 + 0.1));
    expect_near(loudest, gain_to_db(LEVEL), 0.2);
  }
}

Test(play, the_terminal_view_answers_its_keys_and_restores_the_terminal) {
  if (shell("command -v tmux").status)
    cr_skip_test("tmux is not installed");
  write_json("s.json", "{'library': 'lib', 'duration': 600, 'events': [{'music': 'song', 'volume': "
                       "8}, {'cue': 'ui.c', 'every': 0.5}]}");
  expect_status(
      shell(AWAIT "t() { tmux -S $PWD/tmux -f /dev/null \"$@\"; }; see() { await \"t capture-pane "
                  "-p | grep -qE '$1'\"; }; trap 't kill-server' EXIT;"
                  "t new -d -x 90 -y 28 \"stty -g >before; SDL_AUDIODRIVER=dummy earshot play "
                  "s.json; stty -g >after; sleep 60\"; see '/ 10:00.0  playing'; see '> music "
                  "+#+'; see 'accepted +ui.c';"
                  "t send m; see 'music +M +\\.+ +-$'; t send Down s; see '> ambience +S'; t send "
                  "l; see 'listening night'; t send Space; see paused;"
                  "t send Right Right Right Right Right Right Right Right Right Right Right Right; "
                  "see ' 1:[0-9.]+ / '; t send Space; see playing; see 'listening night';"
                  "t send C-c; see 'late commands'; await 'cmp -s before after'"),
      0);
}

Test(play, a_trace_log_becomes_a_scenario_with_the_same_requests) {
  write_json("game.log",
             "\xEF\xBB\xBF"
             "boot\r\n[info] audio cue [0.500s rts -318.9,69.6,-196.4] ui.c -> ui.blip: accepted "
             "(app/core/game.cpp:19)\r\n"
             "audio cue [1.000s none 0.0,0.0,0.0] ui.c -> -: audience_filtered (qml)\naudio cue "
             "[2.000s none 0,0,0] old.cue -> -: unbound (a:1)\n"
             "audio cue [2.100s none 0,0,0] gone -> gone: resource_not_loaded (a:2)\naudio cue "
             "[0.250s commander 1,2,3] ui.c -> -: muted (a:3)\naudio cue [3.0");
  stage_library(ITEMS(TRACK("ui.blip", "blip", "sfx", ""), TRACK("gone", "gone", "sfx", "")),
                CUE("ui.c", "'ui.blip'", ""));
  expect_status(shell("earshot convert game.log --library lib -o runs/game.json && earshot render "
                      "runs/game.json --trace trace.txt"),
                0);
  scene replay = {.trace = read_bytes("trace.txt", NULL)};
  cr_expect_str_eq(outcomes(replay),
                   "accepted audience_filtered unbound resource_not_loaded muted");
  expect_contains(replay.trace, "[0.500s rts -318.9,69.6,-196.4] ui.c");
  expect_contains(replay.trace, "[2.350s commander 1.0,2.0,3.0]");
  write_json("game.log", "\naudio cue [soon] x\n");
  expect_failure(shell("earshot convert game.log --library lib -o runs/game.json"), 2,
                 "game.log:2: expected");
}
