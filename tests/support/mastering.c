#include "support/mastering.h"

earshot_profile profile_for(earshot_material material) {
  earshot_profile profile;
  MUST(earshot_profile_get(NULL, material, &profile, NULL));
  return profile;
}

earshot_analysis analysed(const earshot_clip *clip) {
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_MUSIC);
  earshot_analysis analysis;
  MUST(earshot_analyse(clip, &profile.analysis, &analysis, NULL));
  return analysis;
}

mastered master_with(const earshot_clip *clip, earshot_profile profile) {
  mastered result = {.clip = copy_of(clip)};
  earshot_analysis analysis;
  MUST(earshot_analyse(clip, &profile.analysis, &analysis, NULL));
  earshot_plan_make(&analysis, &profile, &result.plan);
  MUST(earshot_plan_apply(&result.plan, result.clip, &result.report, NULL));
  return result;
}

mastered master_as(const earshot_clip *clip, earshot_material material) {
  return master_with(clip, profile_for(material));
}
