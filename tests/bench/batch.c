// Mastering at the extremes: one short clip, very many, and one long one.
#include "bench/bench.h"

#include <sndfile.h>

static void time_many(int count) {
  const earshot_clip *clip = dark_noise(44100, 0.1, 400, -20, 1);
  FILE *manifest = fopen("many/audio_manifest.json", "w");
  MUST(manifest);
  for (int i = 0; i < count; i++) {
    char name[64];
    snprintf(name, sizeof name, "many/%d/%d.wav", i / 500, i);
    MUST(earshot_clip_write(clip, name, NULL, NULL));
    fprintf(manifest, "%s{\"id\": \"%d\", \"path\": \"%s\", \"category\": \"sfx\"}",
            i ? ",\n" : "{\"tracks\": [", i, name + 5);
  }
  fputs("]}", manifest);
  fclose(manifest);
  cost first = time_command(1, "rm -rf out; sync", "earshot master many -o out -j2 --json"),
       again = time_command(1, "", "earshot master many -o out -j2 --json");
  printf("%5d clips of 0.1 s: %.2f s (%.0f us each), %.0f MB; with nothing changed %.2f s\n", count,
         first.seconds, first.seconds * 1e6 / count, first.peak_mb, again.seconds);
}

static void time_long(const char *name, const char *command) {
  cost one = time_command(2, "rm -rf out", TEXT("earshot %s -j1", command)),
       two = time_command(2, "rm -rf out", TEXT("earshot %s -j2", command));
  printf("%s: %.2f s with -j 1, %.2f s with -j 2 (%.2fx), in %.0f MB\n", name, one.seconds,
         two.seconds, one.seconds / two.seconds, two.peak_mb);
}

static void synthesise_noise(int seconds) {
  write_json("long.json",
             "{'sounds': [{'id': 'long', 'duration': %d, 'channels': 2, 'lufs': -12, 'layers': "
             "[{'source': 'pink', 'pan': -0.5}, {'source': 'brown', 'pan': 0.5}]}]}",
             seconds);
  MUST(shell("earshot synth long.json -o .").status == 0);
}

void bench_batch(void) {
  write_as("short.ogg", dark_noise(44100, 0.5, 400, -20, 1), SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  printf("one short clip, start-up included: %.1f ms\n",
         time_command(20, "rm -rf out", "earshot master short.ogg -o out").seconds * 1e3);
  shell("mkdir many");
  time_many(2000);
  time_many(20000);
  synthesise_noise(600);
  MUST(shell("earshot master long.wav -o music --rate 96000 --bits 24 && earshot master long.wav "
             "-o music --rate 44100 --format ogg")
           .status == 0);
  time_long("master, ten minutes of 96 kHz 24-bit stereo WAV", "master music/long.wav -o out");
  time_long("master, ten minutes of 44.1 kHz stereo Vorbis", "master music/long.ogg -o out");
  time_long("analyse, the same", "analyse music/long.ogg");
  synthesise_noise(3600);
  time_long("master, an hour of 48 kHz stereo WAV", "master long.wav --material music -o out");
}
