// The default rule set, on a library with a track for each of its branches.
#include "support/expect.h"
#include "support/stage.h"

#define MUSIC(id, tags) TRACK(id, "level", "music", ", 'load_policy': 'lazy', 'tags': {" tags "}")
#define BED(id, tags) TRACK(id, "level", "ambience", ", 'tags': {" tags "}")
#define LINE(id, fields) TRACK(id, "blip", "voice", fields)
#define SHOT(id) CUE(id, "'shot'", ", 'spatial': true")

static const char *const track_list[] = {
    MUSIC("menu1", "'screen_context': 'menu'"),
    MUSIC("menu2", "'screen_context': 'menu'"),
    MUSIC("map", "'screen_context': 'campaign'"),
    MUSIC("calm1", "'ambient_state': 'peaceful'"),
    MUSIC("calm2", "'ambient_state': 'peaceful'"),
    MUSIC("fight", "'ambient_state': 'combat'"),
    MUSIC("legion", "'ambient_state': 'combat', 'faction': 'roman'"),
    MUSIC("won", "'ambient_state': 'victory'"),
    BED("harbor", "'biome': 'harbor'"),
    BED("village", "'biome': 'village'"),
    BED("siege", "'biome': 'camp', 'context': 'siege'"),
    BED("road", "'biome': 'plains', 'context': 'road', 'faction': 'roman'"),
    BED("desert", "'biome': 'plains', 'faction': 'carthage'"),
    BED("tents", "'biome': 'camp', 'faction': 'roman'"),
    BED("river", "'biome': 'river'"),
    BED("peak", "'biome': 'mountain'"),
    BED("wood", "'biome': 'forest'"),
    BED("field1", "'biome': 'battlefield'"),
    BED("field2", "'biome': 'battlefield'"),
    BED("ambient.weather_rain", ""),
    BED("storm", "'layer': 'weather', 'weather': 'storm'"),
    TRACK("city", "gone", "ambience", ", 'tags': {'biome': 'city'}"),
    LINE("scipio", ", 'tags': {'unit_def': 'consul'}"),
    LINE("other_bow", ", 'tags': {'unit': 'archer'}"),
    LINE("roman_bow", ", 'tags': {'faction': 'roman', 'unit': 'archer'}"),
    LINE("voice.roman.cook", ""),
    LINE("old", ", 'aliases': ['mule_voice'], 'load_policy': 'lazy'"),
    TRACK("horn", "blip", "sfx", ", 'tags': {'state': ['combat', 'victory']}"),
    TRACK("shot", "blip", "sfx", ""),
    NULL};

static const char *tracks;

static void set_up(void) {
  enter_sandbox();
  tracks = with_commas(track_list);
  stage_library(tracks,
                ITEMS(SHOT("state.victory"), SHOT("combat.charge"), SHOT("combat.charge_cavalry"),
                      SHOT("combat.charge_elephant"), SHOT("order.move"),
                      SHOT("order.move_mounted"), SHOT("combat.heal"), SHOT("combat.heal_bind"),
                      SHOT("combat.hit.sword"), SHOT("combat.distant_battle")));
}

TestSuite(director, .init = set_up, .fini = leave_sandbox);

static const char *heard(const char *events) {
  return resources(stage_render("'duration': 200, 'rate': 8000,", events));
}

#define ROMAN "{'mission': {'faction': 'roman', 'lakes': 2}}"

Test(director, screens_rotate_by_context_and_battle_stops_the_music) {
  scene out = stage_render(
      "'duration': 7,", "{'screen': 'menu'}, {'at': 1, 'screen': 'campaign'}, {'at': 2, 'screen': "
                        "'menu'}, {'at': 3, 'screen': 'menu'}, {'at': 5, 'screen': 'battle'}");
  cr_expect_str_eq(resources(out), "menu1 map menu2 menu1");
  expect_contains(out.trace, "(s.json events[0] rule screen_music choice 2)");
  cr_expect(gain_at(out, 0, 4.9) > 0.49 && gain_at(out, 0, 6.1) == 0);
}

Test(director, states_try_the_faction_first_and_add_a_stinger_or_a_cue) {
  cr_expect_str_eq(
      heard(ROMAN
            ",{'state': 'combat'}, {'at': 5, 'state': 'combat'}, {'at': 9, 'state': 'victory'}"),
      "river legion horn won shot");
  cr_expect_str_eq(heard("{'state': 'combat'}"), "fight horn");
  cr_expect_str_eq(
      outcomes(stage_render(
          "'duration': 3,",
          "{'state': 'combat'}, {'at': 1, 'state': 'peaceful'}, {'at': 1.9, 'state': 'combat'}")),
      "accepted accepted accepted accepted cue_cooldown");
}

Test(director, a_state_resumes_within_ninety_seconds_and_rotates_after) {
  cr_expect_str_eq(
      heard("{'state': 'peaceful'}, {'at': 1, 'state': 'combat'}, {'at': 90, 'state': 'peaceful'}, "
            "{'at': 100, 'state': 'combat'}, {'at': 191, 'state': 'peaceful'}"),
      "calm1 fight horn calm1 fight horn calm2");
  write_clip("lib/level.wav",
             add_tone(add_tone(silence(48000, 1, 10), 300, -20, 0, 3), 500, -20, 3, 0));
  const earshot_clip *mix =
      stage_render(
          "'duration': 9,",
          "{'state': 'peaceful'}, {'at': 3, 'screen': 'battle'}, {'at': 5, 'state': 'peaceful'}")
          .mix;
  expect_near(tone_db(mix, 0, 500, 7, 7.9), -26.02, 0.05);
}

Test(director, the_bed_goes_by_whole_words_then_biome_then_fallback) {
  const char *cases[][2] = {{"'map': 'maps/old_port.json'", "harbor"},
                            {"'title': 'Support the flank'", "wood"},
                            {"'id': 'BurntHamlet'", "village"},
                            {"'summary': 'A SIEGE.'", "siege"},
                            {"'title': 'The road', 'faction': 'roman', 'lakes': 1", "road"},
                            {"'title': 'The road', 'faction': 'carthage', 'lakes': 1", "river"},
                            {"'title': 'Zama'", "desert"},
                            {"'title': 'The city', 'ground': 'AlpineMix'", "peak"},
                            {"'terrain': 'Mountain', 'rivers': 3", "peak"},
                            {"'terrain': 'AlpineMix', 'rivers': 3", "peak"},
                            {"'ground': 'SoilFertile', 'faction': 'roman'", "tents"},
                            {"'ground': 'GrassDry', 'faction': 'carthage', 'rivers': 0", "desert"}};
  for (size_t i = 0; i < COUNT(cases); i++)
    cr_expect_str_eq(
        resources(stage_render("'duration': 0.1,", TEXT("{'mission': {%s}}", cases[i][0]))),
        cases[i][1], "%s", cases[i][0]);
  const char *missions = "{'screen': ''}";
  for (int i = 0; i < 12; i++)
    missions = TEXT("%s, {'at': %d, 'mission': {'id': 'm%d', 'terrain': 'moon'}}, {'at': %d.5, "
                    "'mission': null}",
                    missions, i, i % 6, i);
  char beds[128];
  snprintf(beds, sizeof beds, "%s", heard(missions));
  cr_expect(strlen(beds) == 83 && strcmp(beds, TEXT("%.41s %.41s", beds, beds)) == 0 &&
                strstr(beds, "field1") && strstr(beds, "field2"),
            "%s", beds);
  stage_library(ITEMS(BED("ambient.battlefield_dry_wind_distant_march_01", ""), SFX("x", "")), "");
  cr_expect_str_eq(heard("{'mission': {}}"), "ambient.battlefield_dry_wind_distant_march_01");
}

Test(director, weather_follows_its_intensity_on_its_own_bus) {
  scene out = stage_render("'duration': 10,",
                           "{'weather': 'rain', 'intensity': 0.6}, {'at': 2, 'weather': 'rain', "
                           "'intensity': 0.2}, {'at': 4, 'weather': 'rain', 'intensity': 0.019},"
                           "{'at': 6, 'weather': 'storm'}, {'at': 8, 'weather': 'clear'}");
  const double intensity[] = {0.6, 0.2, 0, 1, 0};
  for (int i = 0; i < 5; i++)
    expect_near(gain_at(out, 0, 2 * i + 1.5), intensity[i] * 0.85 * 0.32, 1e-4);
  cr_expect_str_eq(resources(out), "ambient.weather_rain storm");
}

#define SELECT(at, facts) "{'at': " #at ", 'action': 'select', 'facts': {" facts "}}"

Test(director, voices_fall_back_in_order_and_keep_their_distance) {
  cr_expect_str_eq(
      heard(ITEMS(ROMAN, SELECT(1, "'unit': 'archer', 'unit_def': 'consul'"),
                  SELECT(2, "'unit': 'archer'"), SELECT(3, "'unit': 'archer', 'faction': 'gaul'"),
                  SELECT(4, "'unit': 'cook'"), SELECT(5, "'unit': 'mule'"))),
      "river scipio roman_bow other_bow voice.roman.cook old");
  scene out = stage_render(
      "",
      ITEMS(SELECT(0, "'unit': 'mule'"), SELECT(0.11, "'unit_def': 'consul'"),
            SELECT(0.12, "'unit_def': 'consul'"), SELECT(0.41, "'unit_def': 'consul'"),
            SELECT(0.42, "'unit_def': 'consul'"),
            "{'at': 1, 'action': 'spawn', 'facts': {'unit': 'mule'}, 'every': 0.75, 'count': 3}"));
  cr_expect_str_eq(
      outcomes(out),
      "accepted cue_cooldown accepted cue_cooldown accepted accepted cue_cooldown accepted");
}

Test(director, cues_follow_who_acts_and_fall_through_when_absent) {
  const char *cases[][3] = {
      {"charge", "'elephants': 1, 'cavalry': 4", "combat.charge_elephant"},
      {"charge", "'elephants': 0, 'cavalry': 4, 'foot': 9", "combat.charge_cavalry"},
      {"charge", "'foot': 9", "combat.charge"},
      {"move", "'cavalry': 4", "order.move_mounted"},
      {"move", "'cavalry': 4, 'foot': 1", "order.move"},
      {"heal", "'faction': 'roman'", "combat.heal_bind"},
      {"heal", "'faction': 'carthage'", "combat.heal"},
      {"line", "'voice_cue': 'order.move'", "order.move"}};
  for (size_t i = 0; i < COUNT(cases); i++)
    expect_contains(
        stage_render("", TEXT("{'action': '%s', 'facts': {%s}}", cases[i][0], cases[i][1])).trace,
        TEXT("] %s -> shot: accepted", cases[i][2]));
  scene quiet = stage_render("'duration': 1,", "{'action': 'line', 'facts': {'text': 'Hold!'}}");
  cr_expect(!*quiet.trace && !*quiet.run.err);
  stage_library(tracks, SHOT("combat.charge"));
  scene out =
      stage_render("", "{'action': 'charge', 'facts': {'elephants': 1}}, {'action': 'heal'}");
  expect_contains(out.trace, "combat.charge -> shot");
  expect_contains(out.run.err, "the rule heal matches nothing");
}

Test(director, six_distant_impacts_in_three_seconds_become_one_cue) {
  const struct {
    double every, distance;
    int count, heard;
  } cases[] = {
      {0.5, 100, 6, 1}, {0.5, 100, 5, 0}, {0.61, 100, 20, 0}, {0.1, 100, 17, 2}, {0.1, 80, 12, 0}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    scene out =
        stage_render("'duration': 13, 'rate': 8000,",
                     TEXT("{'listener': {'position': [0, 0, 0]}}, {'cue': 'combat.hit.sword', "
                          "'position': [%g, 0, 0], 'every': %g, 'count': %d}",
                          cases[i].distance, cases[i].every, cases[i].count));
    expect_equal(fmax(number_at(out.summary, "cues/combat.distant_battle/accepted"), 0),
                 cases[i].heard);
  }
}

Test(director, its_own_cues_count_when_distance_silences_them) {
  write_json("p.json", "{'director': {'sets': {'strategy': {'rules': {'hit': {'on': 'hit', "
                       "'choose': [{'cue': 'combat.hit.sword'}]}}}}}}");
  cr_expect_str_eq(outcomes(stage_render("'preset': 'p.json',",
                                         "{'listener': {'position': [0, 0, 0]}}, {'action': 'hit', "
                                         "'position': [100, 0, 0], 'every': 0.1, 'count': 6}")),
                   "muted muted muted muted muted muted accepted");
}

Test(director, the_same_state_starts_its_music_again_after_everything_was_stopped) {
  scene out =
      stage_render("'duration': 6,", "{'state': 'peaceful'}, {'at': 1, 'stop_all': true}, {'at': "
                                     "2, 'state': 'peaceful'}, {'at': 3, 'state': 'peaceful'}");
  cr_expect_str_eq(outcomes(out), "accepted accepted");
  cr_expect(gain_at(out, 0, 1.9) == 0 && gain_at(out, 0, 5.5) > 0.49);
}

Test(director, lazy_tracks_load_when_chosen) {
  scene out = stage_render("'preload': 'policy', 'duration': 3,",
                           ITEMS("{'state': 'peaceful'}", SELECT(2.5, "'unit': 'mule'")));
  cr_expect_str_eq(outcomes(out), "accepted accepted");
  expect_near(gain_at(out, 0, 2.4), 0.5, 1e-4);
  expect_at_least(gain_at(out, 0, 2.6), 1.2);
}

Test(director, the_api_names_rules_that_can_match_nothing) {
  stage_library(tracks, ITEMS(SHOT("state.defeat"), SHOT("combat.charge"), SHOT("order.move"),
                              SHOT("combat.distant_battle")));
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_director *director = earshot_director_create(engine, NULL);
  const char *names[4];
  cr_assert_eq(earshot_director_dead_rules(director, names, 4), 1);
  cr_expect_str_eq(names[0], "heal");
  earshot_pair rain[] = {{"weather", "rain"}, {"intensity", "0.5"}};
  expect_equal(earshot_direct(director, "weather", rain, 2, NULL), 1);
  expect_near(pull(engine, 2)->plane[0][90000], LEVEL * 0.7 * 0.3 * 0.32 * 0.425, 1e-6);
  earshot_director_destroy(director);
  earshot_engine_destroy(engine);
}

Test(director, the_racing_example_in_the_docs_works) {
  stage_library(ITEMS(MUSIC("chase", "'lap': 'last'"), MUSIC("cruise", "'lap': 'any'"),
                      BED("crowd", ""), SFX("x", "")),
                CUE("crowd.gasp", "'x'", ""));
  expect_status(shell("sed -n '/^```json/,/^```$/{/^```$/q;/^```/!p}' %s >racing.json",
                      in_checkout("docs/director.md")),
                0);
  scene out = stage_render(
      "'duration': 9, 'preset': 'racing.json',",
      "{'action': 'lap', 'facts': {'left': 3}}, {'at': 1, 'action': 'lap', 'facts': {'left': 1}},"
      "{'at': 2, 'action': 'stands', 'facts': {'nearness': 0.5}}, {'at': 3, 'action': 'scrape', "
      "'every': 0.5, 'count': 4}");
  cr_expect_str_eq(resources(out), "cruise chase crowd x");
}
