#include "base/path.h"
#include "support/expect.h"

#include <sndfile.h>

TestSuite(master, SANDBOXED);

static earshot_clip *some_sound(uint64_t seed) {
  return dark_noise(32000, 0.6, 200, -20, seed);
}

Test(master, folders_give_materials_and_output_paths) {
  const char *files[][2] = {{"in/Music/a.WAV", "music"},
                            {"in/x/ambient/b.oga", "ambience"},
                            {"in/VO/c.flac", "voice"},
                            {"in/music/ui/d.aif", "interface"},
                            {"in/musical/e.wav", "effect"}};
  for (size_t i = 0; i < COUNT(files); i++)
    write_as(files[i][0], some_sound(i), SF_FORMAT_WAV | SF_FORMAT_PCM_16);
  write_json("in/notes.txt", "not audio");
  write_json("in/Music/._a.WAV", "a resource fork");
  ran run = shell("earshot master in -o out --json --rate 44100 --bits 24");
  expect_status(run, 0);
  expect_equal(json_array_size(at(run.json, "files")), COUNT(files));
  for (size_t i = 0; i < COUNT(files); i++) {
    json_t *file = at(run.json, TEXT("files/path=%s", path_name(files[i][0])));
    cr_expect_str_eq(text_at(file, "material"), files[i][1]);
    cr_expect_str_eq(text_at(file, "output"),
                     path_with_extension(scratch(), TEXT("out/%s", files[i][0] + 3), ".wav"));
    const earshot_clip *out = read_clip(text_at(file, "output"));
    expect_equal(out->rate, 44100);
    expect_equal(number_at(file, "result/frames"), out->frames);
    expect_near(number_at(file, "result/lufs"), reference_lufs(out), 0.02);
  }
  cr_expect_str_eq(text_at(shell("cd in/VO && earshot analyse . --json").json, "files/0/material"),
                   "voice");
  cr_expect_str_eq(
      text_at(shell("earshot analyse in/VO --material music --json").json, "files/0/material"),
      "music");
}

Test(master, a_manifest_gives_materials_and_overrides) {
  for (int i = 0; i < 5; i++)
    write_clip(TEXT("lib/%d.wav", i), some_sound(i));
  write_json(
      "lib/audio_manifest.json",
      "{'tracks': [{'id': 'ui.tap', 'path': '0.wav', 'category': 'sfx', 'studio': 1},"
      "{'id': 'a', 'path': '1.wav', 'category': 'music', 'loop': false, 'mastering': "
      "{'target_lufs': -20}, 'studio': 2},"
      "{'id': 'b', 'path': '2.wav', 'category': 'sfx', 'loop': true}, {'id': 'c', 'path': '3.wav', "
      "'category': 'sfx', 'material': 'voice'},"
      "{'id': 'd', 'path': 'gone.ogg', 'category': 'ambient'}, {'id': 'e', 'path': '../lib/4.wav', "
      "'category': 'sfx'}, {'id': 'f', 'path': '.\\\\2.wav', 'category': 'sfx', 'loop': true}]}");
  ran run = shell("earshot master lib -o out --json");
  expect_failure(run, 1, "gone.ogg: No such file");
  cr_expect(strstr(run.err, "studio") && !strstr(strstr(run.err, "studio") + 1, "studio"),
            "one warning a key");
  cr_expect_str_eq(text_at(run.json, "files/0/material"), "interface");
  expect_near(reference_lufs(read_clip("out/1.wav")), -20, 0.1);
  cr_expect(!read_clip("out/1.wav")->loop.end && read_clip("out/2.wav")->loop.end);
  cr_expect_str_eq(text_at(run.json, "files/3/material"), "voice");
  cr_expect_str_eq(text_at(run.json, "files/4/status"), "failed");
  expect_contains(text_at(run.json, "files/5/error"), "leads out of the library");
  cr_expect_str_eq(text_at(run.json, "files/6/status"), "ok");
  write_json("lib/audio_manifest.json",
             "{'tracks': [{'id': 'a', 'path': '0.wav', 'category': 'musik'}]}");
  expect_failure(shell("earshot master lib -o out"), 2, "tracks[0].category: expected one of");
}

Test(master, bad_files_fail_alone) {
  write_clip("in/good \xE9.wav", some_sound(1));
  write_json("in/bad.wav", "version https://git-lfs.github.com/spec/v1");
  shell("ln -s . in/again");
  ran run = shell("earshot master in -o out --json");
  expect_failure(run, 1, "bad.wav: it is a Git LFS pointer");
  expect_contains(run.err, "in/again: Too many levels of symbolic links");
  expect_equal(json_array_size(at(run.json, "files")), 3);
  cr_expect(path_exists("out/good \xE9.wav") && !path_exists("out/bad.wav"));
}

Test(master, never_replaces_an_input_or_another_output) {
  write_clip("in/a.wav", some_sound(1));
  write_clip("in/sub/a.wav", some_sound(2));
  shell("cp -r in copy; ln -s in link");
  expect_failure(shell("earshot master in -o in"), 1, "would replace the input");
  expect_failure(shell("earshot master in/a.wav -o link"), 1, "would replace the input");
  for (int round = 0; round < 2; round++)
    expect_failure(shell("earshot master in -o in/sub"), 1, "would replace the input in/sub/a.wav");
  cr_expect(same_bytes("in/a.wav", "copy/a.wav") && same_bytes("in/sub/a.wav", "copy/sub/a.wav"));
  expect_failure(shell("earshot master in/a.wav in/sub/a.wav -o out"), 1, "would collide");
  cr_expect_not(path_exists("out/a.wav"));
}

Test(master, outputs_inside_the_input_folder_are_not_taken_for_inputs) {
  write_clip("a.wav", some_sound(1));
  for (int round = 0; round < 2; round++)
    expect_equal(json_array_size(at(shell("earshot master . -o out --json").json, "files")), 1);
}

Test(master, a_write_that_fails_leaves_nothing) {
  write_clip("a.wav", dark_noise(48000, 8, 200, -20, 1));
  for (int blocks = 100; blocks < 1500; blocks += 1300) {
    expect_failure(shell("ulimit -f %d; earshot master a.wav -o out", blocks), 1,
                   "cannot write out/a.wav");
    cr_expect_str_eq(shell("find out -name '*.wav' -o -name '*.part'").out, "");
  }
}

Test(master, bytes_are_the_same_for_any_jobs_and_instruction_set) {
  for (int i = 0; i < 6; i++)
    write_clip(TEXT("in/%s/%d.wav", i % 3 ? "music" : "voice", i),
               add_noise(add_offset(dark_noise(i % 2 ? 44100 : 48000, 1.0 + i, 300, -14, i), 0.01),
                         0, i, 0.5, 0.52));
  expect_status(
      shell("earshot master in -o a -j1 && earshot master in -o b -j5 && EARSHOT_CPU=baseline "
            "earshot master in -o c && EARSHOT_CPU=avx2 earshot master in -o d"
            " && diff -r a b && diff -r a c && diff -r a d"),
      0);
}

Test(master, reports_in_words_and_can_write_nothing) {
  write_clip("voice/a.wav", dark_noise(32000, 1, 200, -50, 1));
  ran run = shell("earshot master voice --report-only");
  expect_contains(run.out, "resample: 32000 to 48000 Hz");
  expect_contains(run.out, "gain: +14.0 dB (authority");
  cr_expect_str_eq(shell("ls").out, "voice\n");
  cr_expect_str_eq(shell("earshot master voice -o out --quiet 2>&1").out, "");
}

Test(master, analyse_lists_outliers_first) {
  const double levels[] = {-20, -21, -40, -19, -12};
  for (size_t i = 0; i < COUNT(levels); i++)
    write_clip(TEXT("in/take%zu.wav", i), add_tone(silence(48000, 1, 1), 1000, levels[i], 0, 0));
  cr_expect_str_eq(shell("earshot analyse in | grep -o 'take.' | head -2").out, "take2\ntake4\n");
  expect_near(
      number_at(shell("earshot analyse in --no-dual-mono --json").json, "files/0/input/lufs"),
      -23.01, 0.05);
}

Test(master, bad_usage_exits_with_two) {
  const char *cases[][2] = {{"mastr", "nearest is 'master'"},
                            {"master", "expected PATH"},
                            {"master a.wav", "-o"},
                            {"master a -o b --bits 12", "16, 24 or 32"},
                            {"master a -o b -j 0", "from 1 to"},
                            {"analyse a --jsno", "nearest is --json"},
                            {"master a -o", "needs a value"}};
  for (size_t i = 0; i < COUNT(cases); i++)
    expect_failure(shell("earshot %s", cases[i][0]), 2, cases[i][1]);
}

Test(master, every_option_is_in_the_manual) {
  ran run =
      shell("for command in $(earshot --help | awk '/^  /{print $1}'); do grep -q \"^.Ss "
            "$command\" %1$s || echo $command;"
            "for option in $(earshot $command --help | sed -n 's/^  ... --\\([a-z-]*\\).*/\\1/p'); "
            "do grep -qE \"Fl -$option( |$)\" %1$s || echo $option; done; done",
            in_checkout("man/earshot.1"));
  cr_expect_str_eq(run.out, "");
}

Test(master, the_corpus_meets_every_target) {
  need_corpus();
  ran run = shell("earshot master %s -o out --json", in_corpus("standard-of-iron"));
  int failed = 0, levelled = 0;
  size_t index;
  json_t *file;
  json_array_foreach(at(run.json, "files"), index, file) {
    failed += !json_is_object(at(file, "result"));
    earshot_clip *out = earshot_clip_read(text_at(file, "output"), NULL);
    if (!out)
      continue;
    char material = text_at(file, "material")[0];
    double target = material == 'm' ? -15 : material == 'a' ? -16.5 : material == 'v' ? -15.5 : 0;
    levelled += target < 0 && fabs(reference_lufs(out) - target) <= 0.1;
    if (material == 'e')
      expect_at_most(reference_lufs(out), number_at(file, "input/lufs") + 0.02);
    if (material != 'm' && material != 'a')
      expect_at_most(reference_true_peak_db(out, false), -0.9);
    expect_at_most(number_at(file, "result/true_peak_db"), material == 'a' ? -1.5 : -1);
    if (out->loop.end)
      expect_at_most(reference_seam(out), 1.5);
    earshot_clip_destroy(out);
  }
  cr_expect(index == 242 && failed == 8 && levelled == 64, "%zu files, %d failed, %d on target",
            index, failed, levelled);
}
