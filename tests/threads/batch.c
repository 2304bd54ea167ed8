// Run under ThreadSanitizer: several workers decode, measure and master at once.
#include "batch/master.h"
#include "support/sandbox.h"

#include <sndfile.h>

int main(void) {
  enter_sandbox();
  const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                         SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
  for (int i = 0; i < 24; i++)
    write_as(TEXT("music/%d.wav", i), dark_noise(i % 2 ? 44100 : 32000, 1, 300, -20, i),
             formats[i % 3]);
  // Long enough for idle workers to help with.
  write_as("music/24.wav", add_noise(silence(8000, 2, 125), -12, 1, 0, 0), formats[1]);
  write_as("music/25.wav", add_noise(silence(8000, 2, 125), -12, 2, 0, 0), formats[2]);
  earshot_preset *preset = earshot_preset_load(NULL, NULL);
  batch files;
  MUST(batch_discover(
      &files, &(batch_options){.preset = preset, .output_folder = "out", .material = -1, .jobs = 4},
      (const char *[]){"music"}, 1, NULL));
  MUST(batch_master(&files, &(master_job){0}, NULL) && files.assets.count == 26 &&
       batch_failures(&files) == 0);
  for (int i = 0; i < 26; i++)
    MUST(fabs(reference_lufs(read_clip(TEXT("out/%d.wav", i))) + 15) < 0.1);
  batch_free(&files);
  earshot_preset_destroy(preset);
  leave_sandbox();
  puts("threads/batch: passed");
}
