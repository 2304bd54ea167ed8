#include "base/name_index.h"
#include "base/path.h"
#include "base/text.h"
#include "support/expect.h"

Test(paths, tidying_resolves_dots_and_backslashes) {
  const char *cases[][2] = {{"a\\b\\c.wav", "a/b/c.wav"}, {"./a//b/../c", "a/c"},
                            {"a/../../b", "../b"},        {"/a/../b", "/b"},
                            {"../../a", "../../a"},       {"a/..", ""}};
  for (size_t i = 0; i < COUNT(cases); i++)
    cr_expect_str_eq(path_tidy(scratch(), cases[i][0]), cases[i][1]);
  cr_expect(path_escapes("../b") && path_escapes("/b") && !path_escapes("..b/c"));
  cr_expect_str_eq(path_with_extension(scratch(), "v1.2/take", ".wav"), "v1.2/take.wav");
}

Test(text, bytes_that_are_not_utf8_are_replaced) {
  char text[] = "caf\xC3\xA9 caf\xE9 \xC0\x80 \xED\xA0\x80 \xF0\x9F\x8E\xB5";
  text_make_utf8(text);
  cr_expect_str_eq(text, "caf\xC3\xA9 caf? ?? ??? \xF0\x9F\x8E\xB5");
}

Test(name_index, finds_every_name_and_the_nearest_to_a_typo) {
  name_index index = {0};
  for (int i = 0; i < 500; i++) {
    char *name = TEXT("combat.hit.%d", i);
    cr_assert(name_index_add(&index, scratch(), name, name));
  }
  for (int i = 0; i < 500; i++)
    cr_expect_str_eq(name_index_find(&index, TEXT("combat.hit.%d", i)), TEXT("combat.hit.%d", i));
  cr_expect_null(name_index_find(&index, "combat.hit"));
  cr_expect_str_eq(name_index_nearest(&index, "combt.hit.417"), "combat.hit.417");
}
