// Assertions that print what they found.
#ifndef EARSHOT_TESTS_SUPPORT_EXPECT_H
#define EARSHOT_TESTS_SUPPORT_EXPECT_H

#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

#define expect_between(value, low, high)                                                           \
  do {                                                                                             \
    const __auto_type given_low_ = (low);                                                          \
    const __auto_type given_high_ = (high);                                                        \
    const __auto_type value_ = (value);                                                            \
    const double found_ = (double)value_, low_ = (double)given_low_, high_ = (double)given_high_;  \
    cr_expect(found_ >= low_ && found_ <= high_, "%s is %.9g, not %.9g to %.9g", #value, found_,   \
              low_, high_);                                                                        \
  } while (0)
#define expect_near(value, wanted, within)                                                         \
  expect_between(value, (wanted) - (within), (wanted) + (within))
#define expect_equal(value, wanted) expect_between(value, wanted, wanted)
#define expect_at_most(value, high) expect_between(value, -INFINITY, high)
#define expect_at_least(value, low) expect_between(value, low, INFINITY)
#define expect_contains(text, part)                                                                \
  do {                                                                                             \
    const char *text_ = (text);                                                                    \
    cr_expect(strstr(text_, part), "\"%s\" is not in: %s", part, text_);                           \
  } while (0)
#define expect_status(run, wanted)                                                                 \
  do {                                                                                             \
    ran run_ = (run);                                                                              \
    cr_expect(run_.status == (wanted), "status %d, not %d: %s", run_.status, wanted, run_.err);    \
  } while (0)
#define expect_failure(run, wanted, part)                                                          \
  do {                                                                                             \
    ran failed_ = (run);                                                                           \
    expect_status(failed_, wanted);                                                                \
    expect_contains(failed_.err, part);                                                            \
  } while (0)
#define need_corpus()                                                                              \
  do {                                                                                             \
    if (!in_corpus(""))                                                                            \
      cr_skip_test("../shared/corpus is not here");                                                \
  } while (0)

#endif
