// `import`, and `synth` into a library that holds other things.
#include "base/path.h"
#include "support/expect.h"

#include <sndfile.h>

static void set_up(void) {
  enter_sandbox();
  write_as("lib/hit.ogg", dark_noise(48000, 0.4, 500, -21, 1), SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  write_as("lib/drums.wav", dark_noise(48000, 1, 500, -21, 2), SF_FORMAT_WAV | SF_FORMAT_PCM_24);
  write_json("lib/audio_manifest.json",
             "{\n    'studio': 1,\n 'tracks': [{'zebra': 1, 'id': 'hit', 'path': 'hit.ogg', "
             "'category': 'sfx', 'tags': {'source': 'field', 'k': 'v'}, 'provenance': 'old'},"
             "{'id': 'drums', 'path': 'drums.wav', 'category': 'music', 'layered': true}]}");
  write_json("lib/audio_cues.json", "{'cues': [{'id': 'tap', 'resources': ['hit']}]}");
  write_clip("take.wav",
             add_noise(add_tone(silence(44100, 1, 2), 300, -35, 0.5, 0.8), -12, 3, 0.5, 0.505));
}

TestSuite(assets, .init = set_up, .fini = leave_sandbox);

Test(assets, a_replacement_is_trimmed_matched_and_recorded_only_with_apply) {
  double old_db = rms_db(read_clip("lib/hit.ogg"), 0, 0, 0);
  expect_status(shell("cp -r lib before; earshot import take.wav --library lib --replace hit && "
                      "diff -r lib before"),
                0);
  for (int offset = 0; offset < 2; offset++) {
    write_clip("take.wav", add_offset(read_clip("take.wav"), offset * 0.003));
    expect_status(shell("cp before/* lib; earshot import take.wav --library lib --replace hit "
                        "--licence CC0 --apply"),
                  0);
    const earshot_clip *now = read_clip("lib/hit.ogg");
    expect_near(rms_db(now, 0, 0, 0), old_db, 0.1);
    expect_between(now->frames / 48000.0, 0.3, 0.36);
    expect_at_most(reference_true_peak_db(now, false), -0.98);
  }
  json_t *manifest = read_json("lib/audio_manifest.json");
  cr_expect(json_equal(at(manifest, "tracks/1"),
                       at(read_json("before/audio_manifest.json"), "tracks/1")));
  cr_expect_str_eq(
      shell("tr -d ' \n' <lib/audio_manifest.json | cut -d '}' -f 1-2").out,
      with_double_quotes(
          "{'studio':1,'tracks':[{'zebra':1,'id':'hit','path':'hit.ogg','category':'sfx','tags':{'"
          "source':'import','k':'v'},'provenance':{'file':'take.wav','licence':'CC0'\n"));
}

Test(assets, new_music_and_beds_get_their_own_levels_and_stems_their_length) {
  write_clip("long.wav", add_noise(add_tone(silence(44100, 2, 3), 200, -30, 0, 0), -45, 1, 0, 0));
  expect_status(shell("earshot import long.wav --library lib --add theme --category music --path "
                      "theme.flac --apply && earshot import long.wav --library lib --add wind "
                      "--category ambience --apply &&"
                      "earshot import take.wav --library lib --replace drums --apply"),
                0);
  expect_near(reference_lufs(read_clip("lib/theme.flac")), -14.1, 0.05);
  const earshot_clip *bed = read_clip("lib/ambience/wind.ogg"), *stem = read_clip("lib/drums.wav");
  expect_equal(bed->channels, 1);
  expect_near(reference_lufs(bed) - 3.01, -19.3, 0.1);
  cr_expect(stem->frames == 96000 && stem->bits == 24);
}

Test(assets, imports_refuse_what_would_lose_something_and_wait_their_turn) {
  expect_failure(shell("earshot import lib/hit.ogg --library lib --replace hit --apply"), 2,
                 "would replace the input");
  expect_failure(shell("earshot import take.wav --library lib --replace hti"), 2,
                 "nearest is \"hit\"");
  expect_failure(shell("earshot import take.wav --library lib --add x --path drums.wav"), 2,
                 "already there");
  expect_failure(
      shell("earshot master lib -o out; earshot import take.wav --library out --replace hit"), 2,
      "mastered already");
  shell("for i in 1 2 3 4; do earshot import take.wav --library lib --add new$i --apply & done; "
        "wait");
  expect_equal(json_array_size(at(read_json("lib/audio_manifest.json"), "tracks")), 6);
}

#define NOISE "'duration': 0.2, 'layers': [{'source': 'pink'}]"

Test(assets, synth_keeps_what_is_not_its_own_unless_forced) {
  write_json("r.json",
             "{'sounds': [{'id': 'hit', " NOISE "}, {'id': 'other', 'path': 'drums.wav', " NOISE
             "}, {'id': 'loose', " NOISE "}, {'id': 'tap', 'cue': {}, " NOISE "}]}");
  ran run = shell("cp take.wav lib/loose.wav; cp -r lib before; earshot synth r.json -o lib && cmp "
                  "lib/drums.wav before/drums.wav && cmp lib/loose.wav take.wav");
  expect_failure(run, 0, "1 rendered into lib, 3 kept");
  cr_expect_str_eq(text_at(read_json("lib/audio_cues.json"), "cues/0/resources/0"), "hit");
  expect_failure(shell("earshot synth r.json -o lib --force --only 'h*'"), 0, "1 rendered");
  json_t *entry = at(read_json("lib/audio_manifest.json"), "tracks/0");
  cr_expect(strcmp(text_at(entry, "path"), "hit.wav") == 0 && number_at(entry, "zebra") == 1);
}

Test(assets, an_edited_recipe_gives_what_a_fresh_build_would) {
  write_json("r.json", "{'sounds': [{'id': 'a', 'takes': 3, 'loop': true, 'track': {'volume': "
                       "0.2}, 'cue': {'weights': [1, 2, 3]}, " NOISE "}]}");
  expect_status(shell("earshot synth r.json -o edited"), 0);
  write_json("r.json", "{'sounds': [{'id': 'a', 'takes': 2, 'lufs': -1, 'cue': {}, " NOISE "}]}");
  expect_failure(shell("earshot synth r.json -o edited && earshot synth r.json -o fresh && diff -r "
                       "edited fresh"),
                 0, "its peaks allow no more");
}

Test(assets, a_replaced_corpus_effect_lands_at_the_old_rms) {
  need_corpus();
  expect_status(shell("mkdir corpus; cp -r %1$s/sfx %1$s/*.json corpus; chmod -R u+w corpus",
                      in_corpus("standard-of-iron")),
                0);
  const char *path = "corpus/sfx/combat/soldiers_victory_cheer.ogg";
  double old_db = rms_db(read_clip(path), 0, 0, 0);
  expect_status(shell("earshot import take.wav --library corpus --replace "
                      "sfx.combat.soldiers_victory_cheer --apply"),
                0);
  expect_near(rms_db(read_clip(path), 0, 0, 0), old_db, 0.1);
}
