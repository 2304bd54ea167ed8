#include "check/rules.h"
#include "support/expect.h"
#include "support/stage.h"

TestSuite(check, SANDBOXED);

#define ENTRY(id, file, category, more)                                                            \
  "{'id': '" id "', 'path': '" file ".wav', 'category': '" category "', 'provenance': 'ours'" more \
  "}"

static earshot_clip *soft_hit(double db, double from) {
  return add_tone(silence(48000, 1, 0.5), 200, db, from, 0.4);
}

static void faulty_library(void) {
  const char *plain[] = {"good", "Case", "stray", "stale"};
  for (size_t i = 0; i < COUNT(plain); i++)
    write_clip(TEXT("lib/%s.wav", plain[i]), soft_hit(-20, 0));
  write_json("lib/broken.wav", "junk");
  write_clip("lib/silent.wav", silence(48000, 1, 0.5));
  write_clip("lib/hot.wav", soft_hit(1, 0));
  write_clip("lib/late.wav", soft_hit(-20, 0.1));
  write_clip("lib/cut.wav", add_tone(silence(48000, 1, 0.10125), 200, -20, 0, 0));
  write_clip("lib/bed.wav", add_noise(silence(44100, 1, 1), -15, 1, 0, 0));
  write_clip("lib/faint.wav", soft_hit(-50, 0));
  const char *entries[] = {ENTRY("good", "good", "sfx", ""),
                           ENTRY("gone", "gone", "sfx", ""),
                           ENTRY("broken", "broken", "sfx", ""),
                           ENTRY("case", "case", "sfx", ""),
                           ENTRY("good", "good", "sfx", ""),
                           ENTRY("alias", "good", "sfx", ", 'aliases': ['good']"),
                           ENTRY("silent", "silent", "sfx", ""),
                           ENTRY("lazy", "good", "sfx", ", 'load_policy': 'lazy'"),
                           "{'id': '=bare<&>', 'path': 'good.wav', 'category': 'sfx'}",
                           ENTRY("hot", "hot", "sfx", ""),
                           ENTRY("late", "late", "sfx", ""),
                           ENTRY("cut", "cut", "sfx", ""),
                           ENTRY("faint", "faint", "voice", ""),
                           ENTRY("lumpy", "cut", "music", ""),
                           ENTRY("bed", "bed", "ambience", ", 'tags': {'biome': 'river'}"),
                           ENTRY("stale", "stale", "sfx", ", 'tags': {'source': 'field'}"),
                           NULL};
  write_json("lib/audio_manifest.json", "{'tracks': [%s]}", with_commas(entries));
  write_json(
      "lib/audio_cues.json",
      "{'cues': [{'id': 'typo', 'resources': ['god', 'good']}, {'id': 'empty', 'importance': "
      "'required'}, {'id': 'mute', 'importance': 'required', 'resources': ['silent']},"
      "{'id': 'slow', 'resources': ['lazy']}, {'id': '=odd|one', 'resources': ['good']}]}");
  write_json("code/game.cpp",
             "play('typo'); play(empty); play('mute'); play('slower'); play('=odd|one');");
  write_json("r.json",
             "{'sounds': [{'id': 'stale', 'duration': 1, 'layers': [{'source': 'pink'}]}]}");
  write_json("p.json", "{'engine': {'pcm_budget_mb': 0.1}}");
}

Test(check, every_rule_fires_on_its_own_case) {
  faulty_library();
  const char *culprits[CHECK_RULE_COUNT] = {
      "gone", "broken", "case",     "stray.wav", "good",         "alias", "typo",  "empty",
      "mute", "slow",   "=bare<&>", "hot",       "late",         "cut",   "lumpy", "faint",
      "bed",  "bed",    "library",  "slow",      "screen_music", "stale"};
  ran run = shell("earshot check lib --json --source code --recipes r.json --preset p.json");
  expect_status(run, 1);
  for (int rule = 0; rule < CHECK_RULE_COUNT; rule++)
    cr_expect_str_eq(text_at(run.json, TEXT("problems/rule=%s/id", check_rule_names[rule])),
                     culprits[rule], "%s", check_rule_names[rule]);
}

Test(check, a_clean_library_passes_and_a_preset_changes_severities) {
  write_clip("lib/good.wav", soft_hit(-20, 0));
  write_json("lib/audio_manifest.json", "{'tracks': [" ENTRY("good", "good", "sfx", "") "]}");
  expect_equal(json_array_size(at(shell("earshot check lib --json").json, "problems")), 0);
  write_clip("lib/stray.wav", soft_hit(-20, 0));
  expect_status(shell("earshot check lib"), 0);
  write_json("p.json", "{'check': {'rules': {'unlisted_file': 'error'}}}");
  expect_status(shell("earshot check lib --preset p.json"), 1);
  expect_status(shell("earshot synth %1$s -o demo", in_checkout("recipes")), 0);
  cr_expect_str_eq(shell("earshot check demo --recipes %s", in_checkout("recipes")).out, "");
}

Test(check, its_files_keep_users_text_as_text) {
  faulty_library();
  write_json("run.json", "{'cues': {'typo': {'requests': 2, 'accepted': 0}, '=odd|one': "
                         "{'requests': 1, 'accepted': 1}}}");
  ran run = shell("earshot check lib --summary run.json --github --junit j.xml --wiring w.csv "
                  "--credits c.md; earshot check lib -q --wiring w.md");
  expect_contains(
      run.out,
      "::error file=lib/audio_manifest.json,title=missing_file::gone: gone.wav is missing\n");
  expect_contains(read_bytes("j.xml", NULL), "name=\"=bare&#60;&#38;&#62;\"");
  expect_contains(read_bytes("w.csv", NULL), "\"typo\",\"optional\",\"yes\",\"1 of 2\",\"no\"\r\n");
  expect_contains(read_bytes("w.csv", NULL),
                  "\"'=odd|one\",\"optional\",\"yes\",\"1 of 1\",\"yes\"");
  expect_contains(read_bytes("w.md", NULL), "| =odd\\|one | optional | unknown |");
  expect_contains(read_bytes("c.md", NULL), "## ours\n\n- good.wav");
  expect_failure(shell("ln lib/audio_cues.json cues.xml; earshot check lib --junit cues.xml"), 2,
                 "would replace an input");
}

Test(check, the_corpus_lacks_eight_beds) {
  need_corpus();
  cr_expect_str_eq(shell("earshot check %s | grep '^error' | grep -c 'ambient.*missing_file'",
                         in_corpus("standard-of-iron"))
                       .out,
                   "8\n");
}
