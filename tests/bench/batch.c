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

void bench_batch(void) {
  write_as("short.ogg", dark_noise(44100, 0.5, 400, -20, 1), SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  printf("one short clip, start-up included: %.1f ms\n",
         time_command(20, "rm -rf out", "earshot master short.ogg -o out").seconds * 1e3);
  shell("mkdir many");
  time_many(2000);
  time_many(20000);
  write_json("long.json",
             "{'sounds': [{'id': 'long', 'duration': 600, 'channels': 2, 'lufs': -12, 'layers': "
             "[{'source': 'pink', 'pan': -0.5}, {'source': 'brown', 'pan': 0.5}]}]}");
  MUST(
      shell(
          "earshot synth long.json -o . && earshot master long.wav -o music --rate 96000 --bits 24")
          .status == 0);
  cost one = time_command(2, "rm -rf out", "earshot master music -o out -j1"),
       two = time_command(2, "rm -rf out", "earshot master music -o out -j2");
  printf("ten minutes of 96 kHz 24-bit stereo: %.2f s with -j 1, %.2f s with -j 2 (%.2fx); %.0f MB "
         "for %d MB of float samples\n",
         one.seconds, two.seconds, one.seconds / two.seconds, two.peak_mb,
         600 * 96000 / 1024 * 8 / 1024);
}
