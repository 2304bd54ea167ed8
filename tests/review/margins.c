#include "support/expect.h"
#include "support/stage.h"

static void set_up(void) {
  enter_sandbox();
  stage_library(ITEMS(TRACK("ui.beep", "beep", "sfx", ""), TRACK("ui.tick", "tick", "sfx", ""),
                      TRACK("same", "same", "music", ""), TRACK("bass", "bass", "music", ""),
                      TRACK("combat.near", "near", "sfx", ""), TRACK("line", "level", "voice", "")),
                ITEMS(CUE("ui.beep", "'ui.beep'", ", 'cooldown_ms': 100, 'spatial': true"),
                      CUE("<img src=x onerror=alert(1)></script>", "", "")));
  const char *names[] = {"beep", "tick", "same", "bass", "near"};
  const double hz[] = {1000, 1000, 1000, 100, 500}, seconds[] = {0.3, 0.004, 1, 1, 4};
  for (size_t i = 0; i < COUNT(names); i++)
    write_clip(TEXT("lib/%s.wav", names[i]),
               add_tone(silence(48000, 1, seconds[i]), hz[i], -30, 0, 0));
}

TestSuite(review, .init = set_up, .fini = leave_sandbox);

static json_t *standing(const char *id, const char *events) {
  stage_render("'duration': 2,", events);
  return at(shell("earshot render s.json --audibility --json").json, TEXT("cues/%s", id));
}

// The interface bus is at 0.63 and the music bus at 0.5, so these volumes make them equal.
#define BEEP "{'at': 1, 'cue': 'ui.beep', 'volume': 0.79365}"

Test(review, a_beep_under_the_same_tone_has_their_difference_in_level) {
  for (int db = -10; db <= 20; db += 10) {
    json_t *beep =
        standing("ui.beep", TEXT("{'music': 'same', 'volume': %f}," BEEP, db_to_gain(db)));
    expect_near(number_at(beep, "margin_db"), -db, 0.3);
    cr_expect(strcmp(text_at(beep, "masker/cue"), "same") == 0 &&
              strcmp(text_at(beep, "masker/bus"), "music") == 0);
  }
}

Test(review, bass_does_not_mask_it_and_the_masker_is_the_nearest_not_the_loudest) {
  expect_at_least(
      number_at(standing("ui.beep", "{'music': 'bass', 'volume': 10}," BEEP), "margin_db"), 25);
  json_t *beep = standing("ui.beep", "{'music': 'bass', 'volume': 10}, {'sound': 'combat.near', "
                                     "'pitch': 2, 'volume': 1.25}," BEEP);
  expect_near(number_at(beep, "margin_db"), 0, 0.3);
  cr_expect_str_eq(text_at(beep, "masker/bus"), "combat");
  json_t *alone = standing("ui.beep", BEEP);
  cr_expect(number_at(alone, "margin_db") > 50 && json_is_null(at(alone, "masker")));
}

Test(review, only_what_overlaps_counts_and_the_better_ear_hears) {
  expect_at_least(
      number_at(
          standing("ui.beep", "{'music': 'same', 'volume': 10}, {'at': 0.9, 'music': null}," BEEP),
          "margin_db"),
      50);
  // Hard right leaves cos(0.85 x 90 degrees) of the masker in the left ear.
  json_t *beep =
      standing("ui.beep", "{'listener': {'position': [0, 0, 0]}}, {'sound': 'combat.near', "
                          "'pitch': 2, 'volume': 1.25, 'acoustics': {'pan': 0.85}}," BEEP);
  expect_near(number_at(beep, "margin_db"), -gain_to_db(cos(0.85 * M_PI / 2)), 0.3);
  // Its 4 ms are 3 dB short of the half of a 21 ms window that the tone fills.
  expect_between(number_at(standing("ui.tick", "{'music': 'same'}, {'sound': 'ui.tick', 'volume': "
                                               "0.79365, 'at': 0.5, 'every': 0.0513, 'count': 20}"),
                           "median_margin_db"),
                 -6, 2);
  cr_expect_str_eq(
      text_at(standing("ui.beep",
                       BEEP ", {'at': 0.9, 'contact': 'steel', 'impulse': 4, 'size': 1.187}"),
              "masker/cue"),
      "contact.steel");
}

Test(review, a_click_has_one_margin_wherever_it_falls_and_however_it_is_padded) {
  // With a coarse hop, it may fall into one look or be shared by two, which adds 3 dB.
  const struct {
    int rate, pitch;
    double spread_db;
  } cases[] = {{44100, 1, 0.5}, {48000, 1, 0.5}, {96000, 1, 0.5}, {48000, 4, 3.5}, {8000, 1, 3.5}};
  for (size_t r = 0; r < COUNT(cases); r++) {
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 8; i++) {
      write_clip("lib/tick.wav",
                 add_tone(silence(48000, 1, i % 2 ? 0.1 : 0.004), 1000, -30, 0, 0.004));
      write_json("s.json",
                 "{'library': 'lib', 'duration': 0.7, 'rate': %1$d, 'events': [{'music': 'same', "
                 "'pitch': %2$d}, {'at': %3$f, 'sound': 'ui.tick', 'pitch': %2$d}]}",
                 cases[r].rate, cases[r].pitch, 0.5 + 0.0041 * i);
      double margin = number_at(shell("earshot render s.json --audibility --json").json,
                                "cues/ui.tick/margin_db");
      cr_expect(isfinite(margin));
      lowest = fmin(lowest, margin);
      highest = fmax(highest, margin);
    }
    expect_at_most(highest - lowest, cases[r].spread_db);
  }
}

Test(review, a_sound_that_is_cut_short_still_has_a_margin) {
  const char *cases[] = {"{'at': 1.999, 'cue': 'ui.beep'}",
                         "{'at': 1.003, 'cue': 'ui.beep', 'as': 'a'}, {'at': 1.004, 'stop': 'a'}"};
  for (size_t i = 0; i < COUNT(cases); i++)
    expect_at_least(number_at(standing("ui.beep", cases[i]), "margin_db"), 40);
}

Test(review, the_masker_is_named_with_the_bus_that_it_was_on) {
  json_t *beep = standing("ui.beep", "{'sound': 'same', 'at': 0.5, 'bus': 'alert'}, {'sound': "
                                     "'same', 'at': 1.6, 'bus': 'economy'}," BEEP);
  cr_expect_str_eq(text_at(beep, "masker/bus"), "alert");
}

// The values of a scenario's expectations.
static json_t *verdicts(const char *settings, const char *events, const char *expectations) {
  stage_render(TEXT("%s 'expect': [%s],", settings, expectations), events);
  return at(shell("earshot test s.json --json").json, "runs/0/expectations");
}

Test(review, a_window_holds_only_its_own_part_of_a_sound) {
  json_t *found =
      verdicts("'duration': 4,",
               ITEMS("{'sound': 'combat.near', 'pitch': 2, 'loop': true, 'volume': 1.25}",
                     "{'at': 2, 'music': 'same', 'volume': 2}", "{'at': 0.7, 'contact': 'steel'}"),
               ITEMS("{'cue': 'combat.near', 'to': 0.6, 'margin_db': {'min': 0}}",
                     "{'cue': 'combat.near', 'from': 3, 'margin_db': {'min': 0}}",
                     "{'cue': 'contact.steel', 'from': 1.2, 'margin_db': {'min': -99}}"));
  expect_at_least(number_at(found, "0/value"), 50);
  expect_near(number_at(found, "1/value"), -6.02, 0.3);
  expect_contains(text_at(found, "2/message"), "never asked for in that time");
}

Test(review, a_sound_that_starts_late_in_a_window_counts) {
  json_t *found = verdicts("'duration': 3,",
                           "{'music': 'same'}, {'at': 1.999, 'cue': 'ui.beep', 'volume': 0.079365}",
                           "{'cue': 'ui.beep', 'from': 1, 'to': 2, 'margin_db': {'min': 0}}, "
                           "{'cue': 'ui.beep', 'to': 2.1, 'margin_db': {'min': 0}}");
  expect_between(number_at(found, "0/value"), -30, -19.5);
  expect_near(number_at(found, "1/value"), -20, 0.5);
}

Test(review, each_steal_and_request_counts_on_its_own_frame) {
  json_t *found =
      verdicts("'limits': {'sfx': 1},",
               "{'sound': 'combat.near', 'loop': true}, {'at': 0.7, 'cue': 'ui.beep', 'priority': "
               "9}, {'at': 1.33334, 'cue': 'ui.beep', 'priority': 9}",
               "{'to': 0.7, 'stolen': 0}, {'from': 0.7, 'to': 1, 'stolen': 1}, {'from': 1, "
               "'stolen': 1}, {'from': 1.33334, 'requests': 1}, {'from': 9, 'stolen': 0}");
  for (int i = 0; i < 4; i++)
    cr_expect(json_is_true(at(found, TEXT("%d/passed", i))), "%s",
              text_at(found, TEXT("%d/message", i)));
  cr_expect(json_is_false(at(found, "4/passed")));
  expect_contains(text_at(found, "4/message"), "the run ends before then");
}

Test(review, a_track_is_followed_through_the_cues_that_play_it) {
  stage_library(TRACK("take", "beep", "sfx", ""), CUE("c", "'take'", ""));
  expect_equal(
      number_at(verdicts("", "{'cue': 'c'}, {'sound': 'take'}", "{'cue': 'take', 'accepted': 0}"),
                "0/value"),
      2);
}

static ran test_with(const char *expectations, const char *arguments) {
  stage_render(
      TEXT("'duration': 2, 'expect': [%s],", expectations),
      "{'music': 'same', 'volume': 4}, {'at': 1, 'cue': 'ui.beep', 'every': 0.06, 'count': 2},"
      "{'sound': 'line', 'count': 2, 'volume': 0.001}, {'at': 0.5, 'sound': 'line', 'priority': 1, "
      "'volume': 0.001}");
  return shell("earshot test s.json %s", arguments);
}

Test(review, expectations_that_hold_pass) {
  expect_status(test_with("{'cue': 'ui.beep', 'requests': 2, 'accepted': {'min': 1}, 'dropped': "
                          "{'cue_cooldown': 1, 'muted': 0}, 'margin_db': {'min': -10, 'max': -8}},"
                          "{'cue': 'ui.beep', 'to': 1.05, 'dropped': {'max': 0}}, {'stolen': 1, "
                          "'from': 0.4}, {'lufs': {'min': -30, 'max': -20}, 'lra': {'max': 3}},"
                          "{'bus': 'interface', 'to': 0.9, 'lufs': {'max': -70}}, {'bus': 'music', "
                          "'from': 0.30025, 'to': 1.70025, 'lufs': {'min': -25.5, 'max': -25.3}, "
                          "'true_peak_db': {'min': -25.42, 'max': -25.36}}",
                          ""),
                0);
}

Test(review, a_failure_gives_the_cue_the_time_the_reason_and_a_command) {
  const char *cases[][2] = {
      {"{'cue': 'ui.beep', 'accepted': {'min': 2}}",
       "ui.beep: accepted is 1; expected at least 2\n    1.060 s  ui.beep dropped as cue_cooldown: "
       "the cooldown of ui.beep had 40 ms to run"},
      {"{'cue': 'line', 'stolen': {'max': 0}}", "line stole its voice at 0.500 s"},
      {"{'cue': 'ui.beep', 'margin_db': {'min': 3}}", "masked most by same on the music bus"},
      {"{'cue': 'ui.tick', 'margin_db': {'min': 3}}", "never asked for"},
      {"{'delivery': 'portable'}", "should be about +6.8 dB"},
      {"{'bus': 'alert', 'lufs': {'min': -60}}", "it is silent"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    ran run = test_with(cases[i][0], "--seeds 3 --junit j.xml");
    expect_status(run, 1);
    expect_contains(run.out, cases[i][1]);
    expect_contains(run.out, "to repeat: earshot test s.json --seed 3\n");
    expect_contains(read_bytes("j.xml", NULL), "tests=\"3\" failures=\"3\"");
  }
  write_json("s.json", "{'library': 'lib', 'duration': 1, 'events': [], 'expect': [{'cue': "
                       "'ui.bep', 'accepted': 1}]}");
  expect_failure(shell("earshot test s.json --json"), 2,
                 "expect[0].cue: there is no cue or track \"ui.bep\"");
}

Test(review, mistakes_on_the_command_line_destroy_nothing_and_are_named) {
  test_with("{'requests': {'min': 1}}", "; cp s.json other.json");
  expect_failure(shell("earshot test --junit other.json s.json"), 2, "will not write other.json");
  cr_expect(same_bytes("s.json", "other.json"));
  expect_failure(shell("earshot render s.json -o a.wav --report a.wav"), 2, "will not write");
  expect_failure(shell("earshot render s.json --trace a --report a"), 2, "would both write a");
  expect_failure(shell("ln -s other.json link; earshot render s.json --trace link"), 1,
                 "it is a symbolic link");
  expect_status(shell("test -L link && cmp s.json other.json"), 0);
  expect_contains(shell("earshot test s.json --delivery consol").out, "--delivery: there is no");
  json_t *runs = at(shell("earshot test gone.json s.json --seed 2147483647 --json").json, "runs");
  expect_contains(text_at(runs, "scenario=gone.json/error"), "cannot open");
  expect_equal(number_at(runs, "scenario=s.json/seed"), INT32_MAX);
}

Test(review, the_example_scenarios_meet_their_expectations) {
  ran run = shell("earshot synth %1$s -o demo -q && earshot test %1$s/scenarios/*.json --library "
                  "demo --seeds 2",
                  in_checkout("recipes"));
  expect_status(run, 0);
  cr_expect_null(strstr(run.err, "warning"), "%s", run.err);
}

Test(review, a_diff_lists_the_largest_change_first) {
  stage_render("'duration': 2,", "{'music': 'same', 'volume': 0.1}," BEEP);
  expect_status(shell("cp s.json a.json; earshot diff a.json s.json"), 0);
  stage_render("'duration': 2,", "{'music': 'same', 'volume': 2}," BEEP);
  ran run = shell("earshot diff a.json s.json --json");
  expect_status(run, 1);
  expect_near(
      fabs(number_at(run.json, "changes/0/after") - number_at(run.json, "changes/0/before")), 26,
      0.3);
  expect_near(number_at(run.json, "changes/name=music/after") -
                  number_at(run.json, "changes/name=music/before"),
              26.02, 0.05);
  expect_contains(text_at(run.json, "changes/quantity=masked/note"), "masked most by same");
  write_json("p.json", "{'engine': {'sliders': {'sfx': 0}}}");
  expect_contains(shell("earshot diff s.json --to-preset p.json --markdown").out,
                  "| cue | ui.beep | dropped | 0 | 1 | at 1.000 s it was dropped as muted");
  expect_contains(
      shell("cp -r lib new; cp lib/bass.wav new/same.wav; earshot diff s.json --to-library new")
          .out,
      "cue ui.beep: masked 1 -> 0");
}

Test(review, a_diff_sees_one_sound_in_three_and_a_new_reason_for_a_drop) {
  const char *beeps = "{'cue': 'ui.beep', 'every': 0.5, 'count': 3}";
  stage_render("'duration': 2,", ITEMS(beeps, "{'at': 0.01, 'cue': 'ui.beep'}"));
  shell("cp s.json a.json");
  stage_render("'duration': 2,", ITEMS(beeps, "{'at': 1.5, 'cue': 'ui.beep', 'volume': 0}",
                                       "{'at': 0.9, 'music': 'same', 'volume': 0.1}"));
  json_t *changes = at(shell("earshot diff a.json s.json --json").json, "changes");
  expect_contains(text_at(changes, "quantity=muted/note"), "at 1.500 s it was dropped as muted");
  expect_near(number_at(changes, "quantity=margin_db/after"), 22, 0.3);
}

// Runs `script` at the end of the page. It reports by setting the title, as errors do.
static const char *in_browser(const char *page, const char *script) {
  const char *html = read_bytes(page, NULL), *head = strstr(html, "<head>");
  const char *driven =
      TEXT("%.*s<script>const say = (text) => { document.title += `|${text}`; }; onerror = alert = "
           "console.error = (text) => say(`ERROR ${text}`);</script>%s"
           "<script>onload = () => { %s };</script>",
           (int)(head + 6 - html), html, head + 6, script);
  const char *path = TEXT("%s.driven.html", page);
  write_bytes(path, driven, strlen(driven));
  return shell("chromium --headless --disable-gpu --disable-quic --no-first-run "
               "--disable-background-networking --disable-component-update --disable-sync "
               "--mute-audio --window-size=1300,900 "
               "$([ $(id -u) = 0 ] && echo --no-sandbox) --user-data-dir=$PWD/profile --dump-dom "
               "file://$PWD/%s | grep -o '<title>.*</title>'",
               path)
      .out;
}

#define CLICK                                                                                      \
  "const click = (id, x, y) => { const box = byId(id).getBoundingClientRect(); "                   \
  "byId(id).dispatchEvent(new MouseEvent('click', {clientX: box.left + x(box), clientY: box.top "  \
  "+ y(box)})); };"

Test(review, the_report_explains_and_seeks_on_a_click_even_with_100000_requests) {
  if (shell("chromium --version").status)
    cr_skip_test("Chromium is not installed");
  stage_render("'duration': 20,", "{'cue': '<img src=x onerror=alert(1)></script>'}, {'at': 10, "
                                  "'cue': 'ui.beep', 'every': 0.0001, 'count': 100000}");
  expect_status(shell("earshot render s.json --report r.html"), 0);
  const char *said = in_browser(
      "r.html",
      CLICK "click('timeline', (box) => 250 + (box.width - 258) * 0.75, (box) => box.height - 17);"
            "say(Math.round(byId('player').currentTime)); say(byId('explanation').textContent); "
            "say(document.images.length); say(byId('cues').rows[1].cells[0].textContent);");
  expect_contains(said, "|15|0:15.0");
  expect_contains(said, "ui.beep played ui.beep; margin");
  expect_contains(said, "|0|&lt;img src=x");
  cr_expect_null(strstr(said, "ERROR"), "%s", said);
}

Test(review, the_preview_sorts_seeks_matches_loudness_and_links_scenarios) {
  if (shell("chromium --version").status)
    cr_skip_test("Chromium is not installed");
  stage_render("", BEEP);
  write_clip("music/<img src=x>.wav", add_tone(silence(48000, 1, 4), 1000, -12, 0, 0));
  write_clip("music/z.wav", add_tone(silence(48000, 1, 4), 1000, -18, 0, 0));
  expect_status(shell("earshot preview music --scenarios s.json -o page && test -s "
                      "page/scenarios/s.html && test -s page/scenarios/s.wav"),
                0);
  const char *said = in_browser(
      "page/index.html", CLICK
      "byId('before').click(); say(byId('before-player').volume.toFixed(2)); click('after-wave', "
      "(box) => box.width / 2, () => 9);"
      "say(Math.round(byId('after-player').currentTime)); byId('files').rows[0].cells[2].click(); "
      "say(byId('files').rows[1].cells[0].textContent);"
      "say(document.images.length); say(document.links[0].getAttribute('href'));");
  expect_contains(said, "|0.71|2|z.wav|0|scenarios/s.html<");
  cr_expect_null(strstr(said, "ERROR"), "%s", said);
}
