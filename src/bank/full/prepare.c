#include "bank/prepare.h"

#include <earshot/master.h>

bool prepare_clip(const earshot_profile *profile, earshot_clip *clip, earshot_report *report,
                  earshot_error *error) {
  earshot_analysis_settings settings = profile->analysis;
  settings.scope = EARSHOT_SCOPE_PLAN;
  earshot_analysis analysis;
  if (!earshot_analyse(clip, &settings, &analysis, error))
    return false;
  earshot_plan plan;
  earshot_plan_make(&analysis, profile, &plan);
  return earshot_plan_apply(&plan, clip, report, error);
}
