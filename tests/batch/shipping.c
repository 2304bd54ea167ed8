#include "base/path.h"
#include "support/expect.h"
#include "support/mastering.h"
#include "support/stage.h"

TestSuite(shipping, SANDBOXED);

static const char *const formats[] = {"wav", "flac", "ogg", "opus"};

static void source_library(const char *more) {
  earshot_clip *song = add_tone(dark_noise(44100, 2, 200, -20, 1), 220, -16, 0, 0);
  song->loop = (earshot_loop){4410, 88200};
  snprintf(song->tags[TAG_COPYRIGHT], CLIP_TAG_SIZE, "\xC2\xA9 The studio %0300d", 7);
  write_clip("lib/song.wav", song);
  write_clip("lib/hit.wav", add_noise(silence(48000, 2, 0.31), 6, 2, 0.1, 0.105));
  write_clip("lib/line.wav", add_noise(dark_noise(32000, 1, 300, -24, 3), -4, 4, 0.5, 0.52));
  write_clip("lib/soft.wav", dark_noise(48000, 1, 300, -30, 5));
  write_json("lib/audio_manifest.json",
             "{'studio': 1, 'tracks': [{'id': 'song', 'path': 'song.wav', 'category': 'music', "
             "'mine': [1]}, {'id': 'hit', 'path': 'hit.wav', 'category': 'sfx'},"
             "{'id': 'line', 'path': 'line.wav', 'category': 'voice' %s}, {'id': 'soft', 'path': "
             "'soft.wav', 'category': 'voice' %s}]}",
             more, more);
  write_json("lib/audio_cues.json", "{'cues': [{'id': 'say', 'resources': ['line', 'soft']}]}");
}

static const char *statuses(const char *arguments) {
  const char *list = "";
  json_t *files = at(shell("earshot master lib -o out --json %s", arguments).json, "files");
  for (size_t i = 0; i < json_array_size(files); i++)
    list = TEXT("%s%c", list, text_at(json_array_get(files, i), "status")[0]);
  return list;
}

Test(shipping, every_format_decodes_to_its_length_ceiling_loudness_loop_and_tags) {
  source_library("");
  for (size_t i = 0; i < COUNT(formats); i++) {
    const char *format = formats[i];
    expect_status(
        shell("earshot master lib -o %1$s --format %1$s --quality 3 && earshot master lib -o again "
              "--format %1$s --quality 3 -j1 && diff -r %1$s again && rm -r again",
              format),
        0);
    const earshot_clip *song = read_clip(TEXT("%1$s/song.%1$s", format)),
                       *hit = read_clip(TEXT("%1$s/hit.%1$s", format)),
                       *line = read_clip(TEXT("%1$s/line.%1$s", format));
    cr_expect(song->frames == 96000 && hit->frames == 14880 && song->loop.start == 4800 &&
                  song->loop.end == 96000,
              "%s", format);
    expect_equal(strlen(song->tags[TAG_COPYRIGHT]), 314);
    expect_at_most(reference_seam(song), 1.5);
    expect_near(reference_lufs(song), -15, 0.1);
    expect_near(reference_lufs(line), -15.5, 0.1);
    expect_between(reference_true_peak_db(hit, false), -4, -0.98);
    expect_at_most(reference_true_peak_db(line, false), -0.98);
    if (shell("command -v ffmpeg").status == 0)
      cr_expect_str_eq(shell("ffmpeg -v error -i %1$s/song.%1$s -f null - 2>&1", format).out, "");
  }
  expect_equal(read_bytes("wav/hit.wav", NULL)[20], 1);
  expect_failure(shell("earshot master lib -o x --format opus --rate 44100"), 2, "Opus takes");
}

Test(shipping, a_lossy_tonal_loop_neither_clicks_nor_dips_unannounced) {
  for (int i = 0; i < 6; i++) {
    write_clip("music/tone.wav",
               add_tone(silence(48000, 1, 0.5), (double[]){30, 220, 440}[i / 2], -10, 0, 0));
    ran run = shell("earshot master music -o out --format %s", formats[2 + i % 2]);
    if (run.status) {
      expect_failure(run, 1, "its loop clicks once decoded");
      continue;
    }
    const earshot_clip *out = read_clip(TEXT("out/tone.%s", formats[2 + i % 2]));
    expect_at_most(reference_seam(out), 1.5);
    cr_expect(strstr(run.err, "faded briefly") ||
                  fabs(rms_db(out, 0, 0, 0.001) - rms_db(out, 0, 0.1, 0.101)) < 3,
              "case %d", i);
  }
}

Test(shipping, a_mastered_library_renders_like_its_source_and_is_not_mastered_twice) {
  source_library(", 'group': 'lines'");
  const earshot_clip *source =
      stage_render(
          "'duration': 3,",
          "{'music': 'song'}, {'cue': 'say', 'every': 1}, {'at': 1, 'sound': 'hit', 'loop': true}")
          .mix;
  for (size_t i = 0; i < COUNT(formats) + 1; i++) {
    const char *how = i < COUNT(formats) ? TEXT("--format %s", formats[i]) : "--bits 24";
    expect_status(shell("rm -rf once twice; earshot master lib -o once %1$s && earshot master once "
                        "-o twice %1$s && diff -r -x .earshot-cache once twice &&"
                        "earshot render s.json --library once -o shipped.wav --bits 32",
                        how),
                  0);
    if (i < 2)
      cr_expect(same_samples(read_clip("shipped.wav"), source));
    expect_equal(number_at(read_json("once/audio_manifest.json"), "tracks/0/mine/0"), 1);
  }
  expect_failure(shell("earshot master once -o lib"), 2, "library of sources");
}

Test(shipping, only_what_changed_is_redone) {
  source_library("");
  cr_expect_str_eq(statuses(""), "oooo");
  shell("touch lib/*");
  ran cached = shell("earshot master lib -o out --json");
  expect_near(number_at(cached.json, "files/0/result/lufs"), -15, 0.02);
  cr_expect_str_eq(statuses(""), "cccc");
  shell("cp -p lib/hit.wav old; cp lib/soft.wav lib/hit.wav; touch -r old lib/hit.wav");
  cr_expect_str_eq(statuses(""), "cocc");
  shell("rm out/song.wav; printf x | dd of=out/soft.wav bs=1 seek=999 conv=notrunc");
  cr_expect_str_eq(statuses(""), "occo");
  write_json("p.json", "{'mastering': {'materials': {'voice': {'target_lufs': -20}}}}");
  cr_expect_str_eq(statuses("--preset p.json"), "ccoo");
  cr_expect_str_eq(statuses("--preset p.json --bits 24"), "oooo");
  cr_expect_str_eq(statuses("--preset p.json --bits 24 --force"), "oooo");
}

Test(shipping, shards_kills_and_rival_runs_all_come_to_one_run) {
  source_library(", 'group': 'lines'");
  expect_status(shell("earshot master lib -o whole && for i in 1 2 3; do earshot master lib -o "
                      "part$i --shard $i/3 && mkdir -p joined && cp -r part$i/. joined || exit; "
                      "done && diff -r whole joined &&"
                      "[ $(find part? -name '*.wav' | wc -l) = 4 ]"),
                0);
  expect_status(shell("for ms in 4 7 10 13 16 20 30; do timeout -s KILL 0.$(printf %%03d $ms) "
                      "earshot master lib -o killed; for f in killed/*.wav; do [ ! -e $f ] || cmp "
                      "$f whole/${f#*/} || exit; done; done;"
                      "earshot master lib -o killed && diff -r whole killed"),
                0);
  expect_status(shell("earshot master lib -o both & earshot master lib -o both && wait $! && diff "
                      "-r whole both"),
                0);
}

Test(shipping, the_c_api_delivers_the_same_bytes_as_the_tool) {
  source_library("");
  earshot_material voice = EARSHOT_MATERIAL_VOICE;
  expect_status(shell("earshot master lib/line.wav -o out --format ogg --material %s",
                      earshot_material_name(voice)),
                0);
  mastered line = master_as(read_clip("lib/line.wav"), voice);
  cr_assert(earshot_deliver(&line.plan, line.clip, "line.ogg",
                            &(earshot_encoding){.format = EARSHOT_FORMAT_OGG}, &line.report, NULL));
  cr_expect(same_bytes("line.ogg", "out/line.ogg"));
  expect_near(line.report.lufs, reference_lufs(read_clip("line.ogg")), 0.02);
}

Test(shipping, a_group_keeps_its_balance_and_fails_together) {
  source_library(", 'group': 'lines'");
  json_t *files = at(shell("earshot master lib -o out --json").json, "files");
  expect_near(reference_lufs(read_clip("out/line.wav")), -15.5, 0.1);
  expect_equal(number_at(files, "3/result/gain_db"), number_at(files, "2/result/gain_db"));
  expect_at_most(reference_lufs(read_clip("out/soft.wav")), -19);
  cr_expect_str_eq(statuses(""), "cccc");
  shell("echo junk >lib/line.wav");
  cr_expect_str_eq(statuses(""), "ccff");
}

Test(shipping, layered_stems_add_up_to_the_target_and_keep_one_length) {
  for (int i = 0; i < 2; i++)
    write_clip(TEXT("lib/%d.wav", i), add_tone(silence(48000, 1, 2), i ? 300.1 : 500, -16, 0, 0));
  write_json(
      "lib/audio_manifest.json",
      "{'tracks': [{'id': 'a', 'path': '0.wav', 'category': 'music', 'group': 'g', 'layered': "
      "true}, {'id': 'b', 'path': '1.wav', 'category': 'music', 'group': 'g', 'layered': true}]}");
  expect_status(shell("earshot master lib -o out"), 0);
  earshot_clip *sum = read_clip("out/0.wav"), *other = read_clip("out/1.wav");
  cr_assert(sum->frames == 96000 && other->frames == 96000);
  for (size_t i = 0; i < sum->frames; i++)
    sum->plane[0][i] += other->plane[0][i];
  expect_near(reference_lufs(sum), -15, 0.1);
  expect_at_most(reference_seam(other), 1.5);
}
