#include "support/expect.h"
#include "support/stage.h"

static void set_up(void) {
  enter_sandbox();
  stage_library(SFX("hum", ""), "");
}

TestSuite(contacts, .init = set_up, .fini = leave_sandbox);

#define LISTENER "{'listener': {'position': [0, 1.5, 0]}}"

Test(contacts, each_mode_of_each_material_rings_at_its_frequency_and_decay) {
  const char *name;
  json_t *material,
      *materials = at(read_json(in_checkout("presets/physical.json")), "physical/materials");
  expect_equal(json_object_size(materials), 5);
  json_object_foreach(materials, name, material) {
    const earshot_clip *mix =
        stage_render("'duration': 2,", TEXT("{'contact': '%s', 'impulse': 2}", name)).mix;
    for (int m = 0; m < 8; m++) {
      double hz = number_at(material, TEXT("modes/%d/hz", m)),
             decay = number_at(material, TEXT("modes/%d/decay", m)), window = decay * 0.6,
             best = hz, loudest = -INFINITY;
      for (int step = -20; step <= 20; step++) {
        double level = tone_db(mix, 0, hz * (1 + step / 2000.0), 0, window);
        best = level > loudest ? hz * (1 + step / 2000.0) : best;
        loudest = fmax(level, loudest);
      }
      expect_near(best / hz, 1, 0.005);
      expect_near(60 * 0.25 / (loudest - tone_db(mix, 0, best, decay / 4, decay / 4 + window)), 1,
                  0.05);
    }
  }
}

Test(contacts, harder_is_brighter_larger_is_lower_and_no_two_are_alike) {
  double brightness[2];
  for (int i = 0; i < 2; i++) {
    const earshot_clip *mix =
        stage_render("'duration': 1,", TEXT("{'contact': 'steel', 'impulse': %g}", i ? 2 : 0.1))
            .mix;
    brightness[i] = tone_db(mix, 0, 6353, 0, 0.02) - tone_db(mix, 0, 523, 0, 0.02);
  }
  expect_at_least(brightness[1] - brightness[0], 10);
  const earshot_clip *both =
      stage_render("'duration': 1,", "{'contact': ['steel', 'glass'], 'size': 2}").mix;
  expect_at_least(fmin(tone_db(both, 0, 523 / 2.0, 0, 0.1), tone_db(both, 0, 2467, 0, 0.05)) -
                      tone_db(both, 0, 380, 0, 0.1),
                  30);
  scene twice =
      stage_render("'duration': 2,", "{'at': 0.1003, 'contact': 'wood', 'every': 1, 'count': 2}");
  cr_expect(twice.mix->plane[0][4814] == 0 && twice.mix->plane[0][4815] != 0 &&
            gain_at(twice, 0, 0.11) != gain_at(twice, 0, 1.11));
  expect_equal(number_at(twice.summary, "cues/contact.wood/accepted"), 2);
}

Test(contacts, contacts_have_their_own_pool_lose_the_quietest_and_obey_space) {
  scene out =
      stage_render("'duration': 1, 'preset': {'physical': {'contacts': {'pool': 2}}},", LISTENER
                   ", {'sound': 'hum', 'count': 16, 'volume': 0.001}, {'contact': 'steel'}, "
                   "{'contact': 'glass', 'impulse': 0.1},"
                   "{'at': 0.1, 'contact': 'wood', 'impulse': 0.003}, {'at': 0.1, 'contact': "
                   "'wood'}, {'at': 0.1, 'contact': 'steel', 'position': [95, 0, 0]}");
  expect_contains(outcomes(out), "accepted accepted category_priority accepted muted");
  cr_expect(number_at(out.summary, "cues/contact.glass/stolen") == 1 &&
            number_at(out.summary, "cues/contact.steel/stolen") == 0);
  expect_at_most(tone_db(out.mix, 0, 1319, 0.4, 0.6), -100);
  out = stage_render(
      "'duration': 1,", LISTENER
      ", {'contact': 'steel', 'position': [13, 1.5, 0]}, {'at': 0.3, 'sliders': {'sfx': 0}}");
  expect_near(rms_db(out.mix, 0, 0, 0.3) - rms_db(out.mix, 1, 0, 0.3),
              gain_to_db(cos(0.425 * M_PI / 2)), 0.01);
  expect_equal(rms_db(out.mix, 1, 0.34, 0), -INFINITY);
  expect_equal(number_at(stage_render("'duration': 0.1,",
                                      "{'contact': 'steel', 'count': 2048, 'impulse': 0.01}")
                             .summary,
                         "accepted"),
               2048);
}

Test(contacts, a_stolen_or_stopped_contact_fades) {
  const char *endings[] = {"'stop_all': true", "'contact': 'drum', 'impulse': 1.1"};
  for (size_t i = 0; i < COUNT(endings); i++) {
    const earshot_clip *mix =
        stage_render("'duration': 1, 'preset': {'physical': {'contacts': {'pool': 1}, 'materials': "
                     "{'drum': {'modes': [{'hz': 50, 'decay': 3}]}}}},",
                     TEXT("{'contact': 'drum'}, {'at': 0.505, %s}", endings[i]))
            .mix;
    expect_at_most(largest_kink(mix, 0.1, 0), 7e-4);
  }
}

Test(contacts, stop_all_fades_them_over_its_time) {
  const earshot_clip *ringing = stage_render("'duration': 1,", "{'contact': 'steel'}").mix,
                     *stopped =
                         stage_render(
                             "'duration': 1,",
                             "{'contact': 'steel'}, {'at': 0.1, 'stop_all': true, 'fade': 0.4}")
                             .mix;
  expect_near(rms_db(stopped, 0, 0.29, 0.31) - rms_db(ringing, 0, 0.29, 0.31), -6, 0.3);
  expect_equal(rms_db(stopped, 0, 0.52, 0), -INFINITY);
}

static void keep_message(void *kept, const char *message) {
  *(const char **)kept = TEXT("%s", message);
}

Test(contacts, a_misspelt_material_or_bus_is_named) {
  const char *said = "";
  earshot_engine *engine = stage_engine((earshot_config){.log = {keep_message, &said}});
  earshot_post_contacts(engine, &(earshot_contact){"steel", "stome", .impulse = 1}, 1);
  expect_contains(said, "there is no material \"stome\"; the nearest is \"stone\"");
  earshot_engine_destroy(engine);
  write_json("s.json", "{'library': 'lib', 'duration': 1, 'events': [], 'preset': {'physical': "
                       "{'contacts': {'bus': 'combbat'}}}}");
  expect_failure(shell("earshot render s.json"), 2, "no bus \"combbat\"");
}
