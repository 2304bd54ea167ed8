#include "support/expect.h"

TestSuite(presets, SANDBOXED);

Test(presets, an_override_changes_only_what_it_names) {
  write_json("p.json", "\xEF\xBB\xBF{'mastering': {'common': {'rate': 44100.0},\r\n'materials': "
                       "{'music': {'target_lufs': -20, 'tilt': {'air_db': -30}}}}}");
  earshot_preset *preset = earshot_preset_load("p.json", NULL);
  earshot_profile music;
  cr_assert(preset && earshot_profile_get(preset, EARSHOT_MATERIAL_MUSIC, &music, NULL));
  cr_expect(music.rate == 44100 && music.level.target_lufs == -20 && music.tilt.air_db == -30 &&
            music.tilt.presence_db == -17);
  earshot_preset_destroy(preset);
}

Test(presets, a_mistake_is_named_with_its_place) {
  const char *cases[][2] = {
      {"{'masterin': {}}", "p.json: masterin: unknown key; the nearest is \"mastering\""},
      {"{'mastering': {'materials': {'music': {'target_luf': 1}}}}",
       "mastering.materials.music.target_luf: unknown key; the nearest is \"target_lufs\""},
      {"{'mastering': {'common': {'ceiling_db': 3}}}",
       "mastering.common.ceiling_db: expected a number from -40 to 0, found 3"},
      {"{'mastering': {'common': {'rate': '48k'}}}",
       "expected a whole number from 8000 to 192000, found \"48k\""},
      {"{'mastering': {'folders': {'bgm': 'musik'}}}", "expected one of \"music\""},
      {"{'version': 2}", "reads version 1"},
      {"{\n'mastering': {},\n}", "p.json:3:1: not valid JSON"},
      {"{'version': 1, 'version': 1}", "duplicate"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_json("p.json", "%s", cases[i][0]);
    expect_failure(shell("earshot analyse x.wav --preset p.json"), 2, cases[i][1]);
  }
}
