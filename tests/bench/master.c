#include "bench/bench.h"

#include <sndfile.h>
#include <string.h>

typedef struct decoding {
  double seconds, audio_seconds, largest_mb;
  int files;
} decoding;

// One thread, libsndfile, float samples that are thrown away: the floor for any mastering tool.
static decoding decode_all(const char *list) {
  decoding total = {.seconds = -seconds_now()};
  for (char *rest = TEXT("%s", list), *path; (path = strsep(&rest, "\n")) && *path; total.files++) {
    static float samples[16384];
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file)
      continue;
    while (sf_read_float(file, samples,
                         (sf_count_t)COUNT(samples) / info.channels * info.channels) > 0) {
    }
    sf_close(file);
    total.audio_seconds += (double)info.frames / info.samplerate;
    total.largest_mb = fmax(total.largest_mb, (double)info.frames * info.channels * 4 / (1 << 20));
  }
  total.seconds += seconds_now();
  return total;
}

static void print_row(const char *name, double seconds, double decode_seconds) {
  printf("%-36s %7.3f s %7.2fx decoding\n", name, seconds, seconds / decode_seconds);
}

void bench_master(void) {
  const char *library = bench_library(),
             *list = shell("find '%s' -name '*.ogg' -o -name '*.wav' -o -name '*.flac' | tee list",
                           library)
                         .out;
  decoding decode = decode_all(list);
  for (int run = 0; run < 4; run++)
    decode.seconds = fmin(decode.seconds, decode_all(list).seconds);
  printf("%d files, %.0f s of audio\n", decode.files, decode.audio_seconds);
  print_row("libsndfile decode, one thread", decode.seconds, decode.seconds);
  const char *command = TEXT("earshot master '%s' -o out", library);
  cost two = time_command(5, "rm -rf out", TEXT("%s -j2", command));
  print_row("master -j 2", two.seconds, decode.seconds);
  double rerun = time_command(5, "", TEXT("%s -j2", command)).seconds;
  printf("%-36s %7.3f s %6.1f%% of the first run\n", "master -j 2 with nothing changed", rerun,
         100 * rerun / two.seconds);
  print_row("master -j 2, AVX2 at most",
            time_command(3, "rm -rf out", TEXT("EARSHOT_CPU=avx2 %s -j2", command)).seconds,
            decode.seconds);
  print_row("master -j 2, baseline",
            time_command(3, "rm -rf out", TEXT("EARSHOT_CPU=baseline %s -j2", command)).seconds,
            decode.seconds);
  print_row("master -j 1", time_command(3, "rm -rf out", TEXT("%s -j1", command)).seconds,
            decode.seconds);
  double analysis = time_command(3, "", TEXT("earshot analyse '%s' -j2", library)).seconds;
  print_row("analyse -j 2", analysis, decode.seconds);
  if (shell("command -v loudgain").status == 0) {
    double loudgain =
        time_command(1, "",
                     TEXT("xargs -d '\\n' -P2 -n%d loudgain -q <list", decode.files / 16 + 1))
            .seconds;
    printf("%-36s %7.3f s; analyse is %.1fx faster\n", "loudgain, two jobs", loudgain,
           loudgain / analysis);
  }
  printf("peak memory of master -j 2: %.0f MB; 2 x 1.5 x the largest file + 32 is %.0f MB\n",
         two.peak_mb, 3 * decode.largest_mb + 32);
  if (shell("command -v ffmpeg").status != 0)
    return;
  cost ffmpeg = time_command(1, "rm -rf out; mkdir out",
                             "xargs -d '\\n' -P2 -n1 sh -c 'ffmpeg -nostdin -i \"$0\" -af "
                             "loudnorm=I=-15:TP=-1 -ar 48000 out/$$.wav' <list");
  print_row("ffmpeg loudnorm, one pass, two jobs", ffmpeg.seconds, decode.seconds);
  printf("master -j 2 is %.1fx faster than ffmpeg\n", ffmpeg.seconds / two.seconds);
}
