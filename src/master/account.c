// A plan, and what came of it, in words.
#include "master/account.h"

const char *limit_name(earshot_limit limit) {
  return (const char *[]){NULL, "authority", "headroom", "fixed_gain"}[limit];
}

const char *seal_name(earshot_seal seal) {
  return (const char *[]){NULL, "authored", "clean", "ending", "crossfade"}[seal];
}

static void append_filters(text_buffer *text, const earshot_plan *plan) {
  static const char *const cuts[] = {"presence bell", "air shelf", "notch"};
  if (plan->dc_corner_hz > 0)
    text_append(text, "dc: offset removed below %g Hz\n", plan->dc_corner_hz);
  for (const earshot_cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++) {
    text_append(text, "%s: -%.1f dB at %.0f Hz", cuts[cut->kind], cut->cut_db, cut->hz);
    if (cut->kind == EARSHOT_CUT_NOTCH)
      text_append(text, ", Q %.1f (a resonance %.1f dB over its neighbours)\n", cut->q,
                  cut->excess_db);
    else if (cut->excess_db < 100)
      text_append(text, " (the band is %.1f dB over its target)\n", cut->excess_db);
    else
      text_append(text, " (there is no body to balance the band)\n");
  }
}

static void append_seal(text_buffer *text, earshot_seal seal) {
  static const char *const seals[] = {NULL, "loop points and length kept",
                                      "length kept (it already wraps cleanly)",
                                      "length kept, edges faded (the piece ends)",
                                      "tail crossfaded into head (the wrap was not clean)"};
  if (seal)
    text_append(text, "seal: %s\n", seals[seal]);
}

size_t earshot_plan_print(const earshot_plan *plan, char *text, size_t size) {
  text_buffer out = {.size = size};
  out.bytes = text;
  append_filters(&out, plan);
  if (plan->harshness.depth_db > 0)
    text_append(&out, "harshness: up to -%g dB where a band stands %g dB over its own level\n",
                plan->harshness.depth_db, plan->harshness.threshold_db);
  text_append(&out, "gain: %s %g LUFS, by at most +%g or -%g dB, under %g dBTP\n",
              plan->level.target_is_cap ? "no louder than" : "to", plan->level.target_lufs,
              plan->level.max_lift_db, plan->level.max_cut_db, plan->level.ceiling_db);
  append_seal(&out, plan->seal);
  return out.length;
}

static void append_gain(text_buffer *text, const earshot_level_goal *goal,
                        const earshot_report *report) {
  if (!isfinite(report->lufs)) {
    text_append(text, "gain: none (it is silent)\n");
    return;
  }
  text_append(text, "gain: %+.1f dB ", report->gain_db);
  if (!isnan(goal->gain_db))
    text_append(text, "(fixed: by its group, by its profile, or because it is mastered already)\n");
  else if (report->limited_by == EARSHOT_LIMIT_HEADROOM)
    text_append(text, "(headroom: its peaks allow no more; the target is %g LUFS)\n",
                goal->target_lufs);
  else if (report->limited_by)
    text_append(text, "(authority: the most that its material allows; the target is %g LUFS)\n",
                goal->target_lufs);
  else if (report->lufs > goal->target_lufs - 0.1)
    text_append(text, "(to %g LUFS)\n", goal->target_lufs);
  else
    text_append(text, "(%s, and it is under %g LUFS)\n",
                goal->max_lift_db > 0 ? "its material's lift" : "its material is never lifted",
                goal->target_lufs);
}

void account_append(text_buffer *text, const earshot_analysis *input, const earshot_plan *plan,
                    const earshot_report *report) {
  if (input->info.channels > 2)
    text_append(text, "channels: %d folded to stereo\n", input->info.channels);
  if (input->info.channels > 1 && report->info.channels == 1)
    text_append(text, "channels: one kept (both were the same)\n");
  if (input->info.rate != report->info.rate)
    text_append(text, "resample: %d to %d Hz\n", input->info.rate, report->info.rate);
  append_filters(text, plan);
  if (report->harshness_db >= 0.05)
    text_append(text, "harshness: up to -%.1f dB (bursts stand over the band's own level)\n",
                report->harshness_db);
  append_gain(text, &plan->level, report);
  if (report->limiter_db >= 0.05)
    text_append(text, "limiter: up to -%.1f dB (to hold %g dBTP)\n", report->limiter_db,
                plan->level.ceiling_db);
  append_seal(text, plan->seal);
  if (report->wrap_faded)
    text_append(
        text,
        "seal: faded over %g ms on each side of the wrap (nothing gentler stopped the click)\n",
        plan->seal_rules.edge_fade_ms);
  if (report->encodings > 1)
    text_append(text,
                "encode: %d times (until the decoded file met its ceiling, loudness and seam)\n",
                report->encodings);
}
