// Whatever goes in, the written file is under its ceiling and its loop does not click.
#include "support/expect.h"
#include "support/mastering.h"

static earshot_clip *random_signal(random_stream *random, int kind) {
  const int rates[] = {8000, 11025, 22050, 32000, 44100, 48000, 48000, 96000};
  int rate = rates[random_next(random) % COUNT(rates)],
      channels = 1 + (int)(random_next(random) % 2);
  double seconds = kind == 0 ? 0 : exp(random_between(random, -7, 0.3)),
         db = random_between(random, -40, 12);
  earshot_clip *clip = silence(rate, channels, seconds);
  switch (kind) {
  case 1:
    return clip;
  case 0:
  case 2:
    return add_offset(clip, random_between(random, -1.5, 1.5));
  case 3:
    add_noise(clip, 20, random_next(random), 0, 0);
    for (size_t i = 0; i < clip->frames * channels; i++)
      clip->plane[i % channels][i / channels] =
          (float)clamp(clip->plane[i % channels][i / channels], -1, 1);
    return clip;
  case 4:
    add_tone(clip, 200, -30, 0, 0);
    clip->plane[0][(size_t)clamp(random_between(random, -0.2, 1.2) * (double)clip->frames, 0,
                                 (double)clip->frames - 1)] =
        (float)db_to_gain(random_between(random, 10, 80));
    return clip;
  case 5:
    return add_tone(clip, exp(random_between(random, 3, log(rate / 2.0))), db, 0, 0);
  case 6:
    return add_noise(add_tone(clip, 90, db, 0, 0), random_between(random, -10, 40),
                     random_next(random), seconds * 0.4, seconds * 0.5);
  default:
    return dark_noise(rate, seconds, 80, db, random_next(random));
  }
}

static void hold_for_seeds(uint64_t first, uint64_t count) {
  for (uint64_t seed = first; seed < first + count; seed++) {
    random_stream random = {seed};
    earshot_clip *clip = random_signal(&random, (int)(seed % 8));
    if (random_next(&random) % 3 == 0 && clip->frames > 8) {
      size_t start = random_next(&random) % 2 ? random_next(&random) % (clip->frames / 2) : 0;
      clip->loop =
          (earshot_loop){start, random_next(&random) % 2
                                    ? clip->frames
                                    : clip->frames - random_next(&random) % (clip->frames / 3)};
    }
    earshot_profile profile = profile_for(random_next(&random) % EARSHOT_MATERIAL_COUNT);
    profile.rate = (int[]){48000, 48000, 44100, 22050}[random_next(&random) % 4];
    mastered out = master_with(clip, profile);
    cr_assert(earshot_clip_write(out.clip, "out.wav", NULL, NULL));
    earshot_clip *written = read_clip("out.wav");
    written->loop = out.clip->loop;
    double peak = fmax(reference_true_peak_db(written, false),
                       written->loop.end ? reference_true_peak_db(written, true) : -INFINITY);
    cr_expect_leq(peak, profile.level.ceiling_db + 0.05, "seed %d: %.3f dBTP", (int)seed, peak);
    cr_expect(!written->loop.end || reference_seam(written) <= 1.5, "seed %d: seam %.2f", (int)seed,
              reference_seam(written));
    double lufs = reference_lufs(written), miss = lufs - profile.level.target_lufs;
    cr_expect(lufs < -69 || out.report.limited_by ||
                  (miss <= 0.1 && (miss >= -0.1 || profile.level.target_is_cap)),
              "seed %d: missed by %.2f LU", (int)seed, miss);
    cr_expect(seed % 8 != 1 || isinf(rms_db(written, 0, 0, 0)), "seed %d: silence was dithered",
              (int)seed);
    cr_expect_leq(out.report.gain_db, profile.level.max_lift_db);
  }
}

Test(properties, ceiling_seam_and_target_hold, SANDBOXED) {
  hold_for_seeds(0, 800);
}
