// Files as people save them, and a machine that refuses things.
#include "support/expect.h"
#include "support/stage.h"

TestSuite(hardship, SANDBOXED);

Test(hardship, json_from_a_windows_editor_gives_the_same_mix) {
  stage_library(SFX("a", ", 'priority': 1"), CUE("c", "'a'", ", 'cooldown_ms': 10"));
  const earshot_clip *clean = stage_render("'duration': 1, 'seed': 3,",
                                           "{'cue': 'c', 'count': 3, 'every': 0.1, 'jitter': 0.1}")
                                  .mix;
  shell("mkdir -p 'caf\xC3\xA9 lib/sub dir'; cp lib/level.wav 'caf\xC3\xA9 lib/sub "
        "dir/n\xC3\xADvel 1.WAV'");
  write_json("caf\xC3\xA9 lib/audio_manifest.json",
             "\xEF\xBB\xBF{'tracks':\r\n[{'id': 'a', 'path': '.\\\\sub dir\\\\n\\u00edvel 1.WAV', "
             "'category': 'sfx', 'mastered': true, 'priority': 1.0, 'tags': null}]}\r\n");
  write_json("caf\xC3\xA9 lib/audio_cues.json",
             "\xEF\xBB\xBF{'cues': [{'id': 'c', 'resources': ['a'], 'cooldown_ms': 1e1}]}\r\n\r\n");
  write_json("runs/s.json",
             "\xEF\xBB\xBF{'version': 1.0,\r\n'library': '..\\\\caf\xC3\xA9 lib\\\\', 'duration': "
             "1.0, 'seed': 3.0, 'listening': 'headphones', 'sliders': {'master': 1.0},\r\n"
             "'events': [{'cue': 'c', 'count': 3.0, 'every': 0.1, 'jitter': 0.1}]}");
  expect_status(shell("earshot render runs/s.json -o saved.wav --bits 32"), 0);
  cr_expect(same_samples(read_clip("saved.wav"), clean));
  write_json("s.json", "{\n  // why\n}");
  expect_failure(shell("earshot render s.json"), 2, "s.json:2:3: not valid JSON");
}

Test(hardship, what_is_past_a_limit_is_refused_at_once) {
  stage_library(SFX("a", ""), "");
  write_json("r.json", "{'sounds': [{'id': 'a', 'duration': 3600, 'layers': [{'source': 'pink', "
                       "'length': 1, 'grains': {'per_second': 5000}}]}]}");
  write_json("s.json", "{'library': 'lib', 'duration': 1e9, 'events': []}");
  shell("truncate -s 200M big.json; printf '%%100000s' | tr ' ' '[' >deep.json");
  // The header of 65 hours at 8 kHz.
  static const char header[] =
      "RIFF\x24\0\0\x70WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\x08\0data\0\0\0\x70";
  write_bytes("long.wav", header, sizeof header - 1);
  const char *cases[][2] = {{"synth r.json -o x", "the limit is 100000 s"},
                            {"render s.json", "duration: expected a number from"},
                            {"render big.json", "limit of 128 MB"},
                            {"render deep.json", "depth"},
                            {"analyse long.wav", "the limit is 4 hours"}};
#ifdef __SANITIZE_ADDRESS__
  const char *cap = "";
#else
  const char *cap = "ulimit -v 200000;";
#endif
  for (size_t i = 0; i < COUNT(cases); i++)
    expect_contains(
        shell("truncate -s $((0x70000000 + 44)) long.wav; %s earshot %s", cap, cases[i][0]).err,
        cases[i][1]);
}

Test(hardship, a_closed_pipe_or_a_full_device_is_an_error_that_loses_nothing) {
  write_clip("in/a.wav", dark_noise(48000, 0.2, 300, -20, 1));
  expect_failure(shell("earshot master in -o out --json >/dev/full"), 1,
                 "cannot write to standard output");
  expect_failure(shell("mkfifo pipe; : <pipe & exec 3>pipe; wait; earshot master in -o piped >&3"),
                 1, "cannot write to standard output");
  cr_expect(same_bytes("out/a.wav", "piped/a.wav"));
}

Test(hardship, a_link_that_leads_to_itself_is_named_wherever_it_stands) {
  stage_library(ITEMS(SFX("a", ""), TRACK("b", "knot", "sfx", "")), "");
  shell("ln -s knot knot; ln -s knot.json knot.json; ln -s knot.wav lib/knot.wav");
  const char *commands[] = {"master lib -o out",
                            "master lib/level.wav -o knot",
                            "analyse knot",
                            "check lib",
                            "render knot.json",
                            "synth knot -o out",
                            "analyse lib --preset knot.json"};
  for (size_t i = 0; i < COUNT(commands); i++) {
    ran run = shell("earshot %s 2>&1", commands[i]);
    expect_between(run.status, 1, 2);
    cr_expect(strstr(run.out, "knot") && strstr(run.out, "symbolic links"), "%s: %s", commands[i],
              run.out);
  }
  expect_status(shell("test -s out/level.wav"), 0);
  expect_failure(shell("rm lib/knot.wav lib/audio_cues.json; cp lib/level.wav lib/knot.wav; ln -s "
                       "audio_cues.json lib; earshot check lib"),
                 2, "audio_cues.json: Too many levels");
}

// Root may read and write anything, so it gives that right up first.
#define UNPRIVILEGED                                                                               \
  "$([ $(id -u) != 0 ] || echo setpriv --bounding-set -dac_override,-dac_read_search) "

Test(hardship, unreadable_files_and_read_only_folders_are_named) {
  write_clip("in/a.wav", dark_noise(48000, 0.2, 300, -20, 1));
  if (shell("cp in/a.wav in/b.wav; mkdir in/shut locked; chmod 0 in/b.wav in/shut; chmod 555 "
            "locked; " UNPRIVILEGED "test ! -r in/b.wav")
          .status)
    cr_skip_test("permissions are not enforced here");
  ran run = shell(UNPRIVILEGED "earshot master in -o out");
  expect_failure(run, 1, "cannot open in/b.wav: Permission denied");
  expect_contains(run.err, "cannot read the folder in/shut: Permission denied");
  expect_contains(run.err, "1 mastered, 2 failed");
  expect_failure(
      shell(UNPRIVILEGED
            "earshot master in/a.wav -o locked; status=$?; chmod 755 in/shut; exit $status"),
      1, "Permission denied");
}
