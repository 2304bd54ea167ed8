// A clip of four minutes is worked on as four spans. The joins must not show.
#include "base/split.h"
#include "support/expect.h"
#include "support/mastering.h"

#include <ebur128.h>
#include <ogg/ogg.h>
#include <sndfile.h>

TestSuite(spans, SANDBOXED);

enum { RATE = 8000, SECONDS = 243 };

// Bursts of random level and length, so that a block lost or counted twice moves every figure.
static earshot_clip *restless(int channels, uint64_t seed) {
  earshot_clip *clip = silence(RATE, channels, SECONDS + 0.37);
  random_stream random = {seed};
  for (int second = 0; second < SECONDS; second++)
    add_noise(clip, random_between(&random, -50, -8), seed + second, second,
              second + random_between(&random, 0.2, 1));
  cr_assert(spans_for(clip->frames, RATE) == 4);
  return add_offset(clip, 0.05);
}

static float *interleaved(const earshot_clip *clip) {
  float *samples = arena_alloc(scratch(), clip->frames * clip->channels, sizeof *samples);
  earshot_clip_samples(clip, samples);
  return samples;
}

Test(spans, loudness_is_that_of_one_meter_run_straight_through) {
  for (uint64_t seed = 1; seed <= 3; seed++) {
    // The loudest moment lies across the first join.
    earshot_clip *clip = add_tone(restless(2, seed * 1000), 1000, -6, 58.7, 61.2);
    const float *samples = interleaved(clip);
    ebur128_state *meter = ebur128_init(2, RATE, EBUR128_MODE_I | EBUR128_MODE_LRA);
    double lufs, range, short_term = -INFINITY, now;
    for (size_t first = 0; first < clip->frames; first += 80) {
      ebur128_add_frames_float(meter, samples + 2 * first, MIN(clip->frames - first, (size_t)80));
      if (first / RATE / 5 == 12 && ebur128_loudness_shortterm(meter, &now) == EBUR128_SUCCESS)
        short_term = fmax(short_term, now);
    }
    ebur128_loudness_global(meter, &lufs);
    ebur128_loudness_range(meter, &range);
    ebur128_destroy(&meter);
    earshot_analysis found = analysed(clip);
    expect_near(found.lufs, lufs, 1e-9);
    expect_near(found.lra, range, 1e-9);
    expect_near(found.short_term_max_lufs, short_term, 1e-9);
  }
}

Test(spans, mastering_gives_the_same_samples_on_any_number_of_threads) {
  earshot_clip *clip = add_tone(restless(2, 7), 3400, -4, 121.7, 122.2);
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_MUSIC);
  profile.rate = 11025;
  profile.level.ceiling_db = -9;
  mastered alone = master_with(clip, profile);
  earshot_report report;
  earshot_clip_use_threads(clip, 3);
  cr_assert(earshot_plan_apply(&alone.plan, clip, &report, NULL));
  cr_expect(same_samples(clip, alone.clip));
  expect_at_least(fmin(report.harshness_db, report.limiter_db), 0.5);
  expect_near(report.lufs, reference_lufs(clip), 0.02);
  expect_near(report.true_peak_db, reference_true_peak_db(clip, true), 0.1);
}

static void expect_as_libsndfile_reads(const char *path) {
  const earshot_clip *clip = read_clip(path);
  size_t count = clip->frames * clip->channels;
  float *wanted = arena_alloc(scratch(), count, sizeof *wanted);
  SNDFILE *file = sf_open(path, SFM_READ, &(SF_INFO){0});
  expect_equal(sf_read_float(file, wanted, (sf_count_t)count), count);
  sf_close(file);
  expect_equal(clip->frames, seconds_to_frames(SECONDS + 0.37, RATE));
  cr_expect(memcmp(interleaved(clip), wanted, count * sizeof *wanted) == 0, "%s", path);
}

// Joining files with ffmpeg leaves pages that misstate their position, which would mislead a seek.
static void misstate_positions(const char *from, const char *to) {
  size_t size;
  const char *original = read_bytes(from, &size);
  unsigned char *bytes = memcpy(arena_alloc(scratch(), size, 1), original, size);
  for (size_t at = 0; at < size;) {
    ogg_page page = {bytes + at, 27 + bytes[at + 26], bytes + at + 27 + bytes[at + 26], 0};
    for (long i = 27; i < page.header_len; i++)
      page.body_len += page.header[i];
    int64_t position = ogg_page_granulepos(&page);
    position += position > 30L * RATE && position < 200L * RATE ? 100 : 0;
    memcpy(page.header + 6, &position, sizeof position);
    ogg_page_checksum_set(&page);
    at += page.header_len + page.body_len;
  }
  write_bytes(to, bytes, size);
}

// Frames 20 and 120 are found by their headers, which differ from the first's only in the number.
static void drop_flac_frames(const char *from, const char *to) {
  size_t size;
  const char *bytes = read_bytes(from, &size), *first = memmem(bytes, size, "\xFF\xF8", 2), *cut[2];
  for (int i = 0; i < 2; i++)
    cut[i] = memmem(bytes, size,
                    (char[]){first[0], first[1], first[2], first[3], (char)(20 + 100 * i)}, 5);
  cr_assert(cut[0] && cut[1] > cut[0]);
  expect_status(shell("{ head -c %td %s; tail -c +%td %s; } >%s", cut[0] - bytes, from,
                      cut[1] - bytes + 1, from, to),
                0);
}

Test(spans, decoding_gives_what_reading_straight_through_does) {
  const earshot_clip *clip = restless(1, 9);
  write_as("a.wav", restless(3, 9), SF_FORMAT_WAV | SF_FORMAT_PCM_24);
  write_as("a.flac", clip, SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
  write_as("a.ogg", clip, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  expect_as_libsndfile_reads("a.wav");
  expect_as_libsndfile_reads("a.flac");
  expect_as_libsndfile_reads("a.ogg");
  misstate_positions("a.ogg", "b.ogg");
  cr_expect(same_samples(read_clip("b.ogg"), read_clip("a.ogg")));
  expect_failure(shell("head -c $(($(wc -c <a.flac) * 3 / 5)) a.flac >cut.flac; earshot analyse "
                       "cut.flac -j2"),
                 1, "truncated");
  expect_status(shell("cp a.flac tagged.flac; printf 'TAG%%125s' >>tagged.flac"), 0);
  cr_expect(same_samples(read_clip("tagged.flac"), read_clip("a.flac")));
  drop_flac_frames("a.flac", "gap.flac");
  expect_failure(shell("earshot analyse gap.flac"), 1, "truncated");
}
