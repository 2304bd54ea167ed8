// Whatever order music is asked for, loaded and unloaded in, a channel ends on the last wish.
#include "support/expect.h"
#include "support/stage.h"

#define SONG(id, file, volume, more) TRACK(id, file, "music", ", 'volume': " #volume more)

static void set_up(void) {
  enter_sandbox();
  stage_library(
      ITEMS(SONG("a", "level", 1, ", 'max_instances': 1, 'tags': {'screen_context': 'menu'}"),
            SONG("b", "level", 2, ", 'load_policy': 'lazy', 'tags': {'ambient_state': 'peaceful'}"),
            SONG("c", "level", 4, ", 'load_policy': 'lazy'"),
            SONG("bad", "bad", 8, ", 'load_policy': 'lazy'"),
            SONG("won", "level", 1, ", 'tags': {'ambient_state': 'victory'}")),
      "");
  write_json("lib/bad.wav", "junk");
}

TestSuite(music, .init = set_up, .fini = leave_sandbox);

Test(music, nothing_is_orphaned_by_a_load_that_never_lands) {
  const struct {
    const char *events;
    double volume;
  } cases[] = {{"{'at': 1, 'music': 'b'}, {'at': 1.01, 'unload': 'b'}, {'at': 2, 'music': 'c'}", 4},
               {"{'at': 1, 'music': 'bad'}, {'at': 1.02, 'music': 'c'}", 4},
               {"{'at': 1, 'music': 'bad'}", 1},
               {"{'at': 1, 'music': 'b'}, {'at': 1.01, 'music': 'a'}", 1},
               {"{'at': 1, 'music': 'b'}, {'at': 1.01, 'music': null}", 0},
               {"{'at': 1, 'music': 'c', 'fade': 4}, {'at': 2, 'music': null}", 0}};
  for (size_t i = 0; i < COUNT(cases); i++)
    expect_near(gain_at(stage_render("'preload': 'policy', 'duration': 3,",
                                     TEXT("{'music': 'a'}, %s", cases[i].events)),
                        0, 2.5) /
                    0.5,
                cases[i].volume, 1e-4);
}

Test(music, a_missions_end_fades_its_own_music_and_no_other) {
  scene out = stage_render("'preload': 'policy', 'duration': 5,",
                           "{'state': 'peaceful'}, {'at': 3, 'mission': null}");
  expect_near(gain_at(out, 0, 3.5) / 0.5, 2 * M_SQRT1_2, 1e-3);
  expect_equal(gain_at(out, 0, 4.1), 0);
  expect_near(
      gain_at(stage_render(
                  "'duration': 4,",
                  "{'state': 'peaceful'}, {'at': 1, 'screen': 'menu'}, {'at': 1, 'mission': null}"),
              0, 3.5) /
          0.5,
      1, 1e-4);
}

Test(music, a_fanfare_always_starts_from_the_top) {
  scene out = stage_render(
      "'duration': 12,",
      "{'state': 'victory'}, {'at': 3, 'screen': 'battle'}, {'at': 6, 'state': 'victory'}");
  expect_near(gain_at(out, 0, 9.9) / 0.5, 1, 1e-4);
}

Test(music, a_capture_with_no_duration_is_refused) {
  write_json(
      "s.json",
      "{'library': 'lib', 'preload': 'captured', 'events': [{'music': 'b', 'loop': false}]}");
  expect_failure(shell("earshot render s.json"), 2, "needs its \"duration\"");
}
