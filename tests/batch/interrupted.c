// What is on disk just before a rename is what a kill at that moment would leave. The linker sends
// our renames through the function here, which copies the output folder each time.
#include "batch/master.h"
#include "support/expect.h"
#include "support/stage.h"

static int moments = -1;

int __real_rename(const char *from, const char *to);

int __wrap_rename(const char *from, const char *to) {
  if (moments >= 0)
    shell("cp -r out moment%d", moments++);
  return __real_rename(from, to);
}

static void master_by_force(void) {
  earshot_error error;
  earshot_preset *preset = earshot_preset_load(NULL, &error);
  batch files = {0};
  cr_assert(batch_discover(
                &files, &(batch_options){.preset = preset, .output_folder = "out", .material = -1},
                (const char *[]){"lib"}, 1, &error) &&
                batch_master(&files, &(master_job){.force = true}, &error),
            "%s", error.message);
  batch_free(&files);
  earshot_preset_destroy(preset);
}

Test(interrupted, the_next_run_finishes_the_job_wherever_one_was_killed, SANDBOXED) {
  write_clip("lib/a.wav", dark_noise(48000, 0.1, 300, -20, 1));
  write_clip("lib/b.wav", dark_noise(48000, 0.1, 300, -20, 2));
  write_json("lib/audio_cues.json", "{'cues': []}");
  write_json("lib/audio_manifest.json",
             "{'tracks': [{'id': 'a', 'path': 'a.wav', 'category': 'sfx'},"
             "{'id': 'b', 'path': 'b.wav', 'category': 'sfx', 'group': 'g'}]}");
  moments = 0;
  master_by_force();
  // The second time, everything that it was writing is already there.
  master_by_force();
  expect_at_least(moments, 12);
  for (int i = 0; i < moments; i++) {
    ran run = shell("earshot master lib -o moment%1$d --quiet && diff -r out moment%1$d", i);
    cr_expect(run.status == 0, "%s", run.out);
  }
}
