// A minute of 256 voices through a private sound server, while the library loads over and over.
#include "bench/bench.h"
#include "device/device.h"
#include "device/transport.h"

#include <stdlib.h>
#include <unistd.h>

void bench_live(void) {
  if (shell("command -v pulseaudio").status) {
    puts("PulseAudio is not installed");
    return;
  }
  const char *here = getcwd(arena_alloc(scratch(), PATH_MAX, 1), PATH_MAX);
  const char *const settings[][2] = {{"HOME", here},
                                     {"XDG_RUNTIME_DIR", here},
                                     {"XDG_CONFIG_HOME", here},
                                     {"PULSE_SERVER", TEXT("unix:%s/socket", here)},
                                     {"SDL_AUDIODRIVER", "pulseaudio"},
                                     {"DBUS_SESSION_BUS_ADDRESS", "disabled:"}};
  for (size_t i = 0; i < COUNT(settings); i++)
    setenv(settings[i][0], settings[i][1], 1);
  shell("timeout 90 pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no "
        "--disable-shm -L 'module-null-sink rate=48000 norewinds=1' -L "
        "'module-native-protocol-unix auth-anonymous=1 socket=%s/socket' &"
        "echo $! >server; for i in $(seq 100); do pactl info && break; sleep 0.1; done",
        here);
  write_json("s.json",
             "{'library': '%s', 'duration': 60, 'limits': {'voices': 256, 'sfx': 256}, 'events': "
             "[{'sound': 'loop', 'loop': true, 'count': 256, 'jitter': 0.5, 'pitch': 1.1}]}",
             "lib");
  write_clip("lib/loop.wav", dark_noise(48000, 3, 500, -20, 1));
  write_json("lib/audio_manifest.json",
             "{'tracks': [{'id': 'loop', 'path': 'loop.wav', 'category': 'sfx'}]}");
  scenario story;
  MUST(scenario_load(&story, "s.json", NULL));
  deck *playing = deck_open(&story, &(playback_options){.seed = -1}, NULL);
  static transport tape;
  device card = {.rate = 48000,
                 .rate_is_fixed = true,
                 .buffer = 256,
                 .render = transport_render,
                 .user = &tape};
  MUST(playing && deck_start(playing, 4800, NULL) && device_open(&card, NULL));
  transport_init(&tape, playing, card.rate);
  device_start(&card);
  int loads = 0;
  for (uint32_t voices = 0; playing->position < playing->end; loads++) {
    earshot_engine *loading =
        earshot_engine_create(&(earshot_config){.library = bench_library()}, NULL);
    EACH(entry, loading->source.files.tracks)
      earshot_load(loading, entry->id);
    while (earshot_get_stats(loading).loading)
      usleep(10000);
    earshot_engine_destroy(loading);
    voices = MAX(voices, playing->meters.voices);
    MUST(playing->position < 48000 || voices == 256);
  }
  device_close(&card);
  shell("kill $(cat server)");
  printf("256 pitched voices, 256-frame buffer, 60 s, the library loaded %d times: %llu underruns, "
         "%llu late commands, worst callback %.2f ms of 5.33\n",
         loads, (unsigned long long)tape.underruns,
         (unsigned long long)playing->run.engine->mixer->late_commands,
         (double)tape.slowest_nanoseconds / 1e6);
  deck_close(playing);
}
