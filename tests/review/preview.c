#include "support/expect.h"

TestSuite(preview, SANDBOXED);

Test(preview, holds_the_source_and_what_master_writes) {
  earshot_clip *source = dark_noise(44100, 2, 200, -6, 1);
  write_clip("in/music/<!--a #1.wav", source);
  expect_status(shell("earshot preview in -o page && earshot master in -o out"), 0);
  cr_expect(same_samples(read_clip("page/before/music/<!--a #1.wav"), source));
  cr_expect(same_bytes("page/after/music/<!--a #1.wav", "out/music/<!--a #1.wav"));
  const earshot_clip *after = read_clip("out/music/<!--a #1.wav"),
                     *wrap = read_clip("page/after-wrap/music/<!--a #1.wav");
  expect_near(wrap->plane[0][71999], after->plane[0][after->frames - 1], 1e-4);
  expect_near(wrap->plane[0][72000], after->plane[0][0], 1e-4);
  const char *page = read_bytes("page/index.html", NULL);
  expect_contains(page, "after/music/%3C%21--a%20%231.wav");
  cr_expect(!strstr(page, "<!--a") && !strstr(page, "http") && !strstr(page, "/*@"));
}
