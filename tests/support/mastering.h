#ifndef EARSHOT_TESTS_SUPPORT_MASTERING_H
#define EARSHOT_TESTS_SUPPORT_MASTERING_H

#include "support/signals.h"

earshot_profile profile_for(earshot_material material);
earshot_analysis analysed(const earshot_clip *clip);

typedef struct mastered {
  earshot_clip *clip;
  earshot_plan plan;
  earshot_report report;
} mastered;

// Masters a copy through the public API.
mastered master_with(const earshot_clip *clip, earshot_profile profile);
mastered master_as(const earshot_clip *clip, earshot_material material);

#endif
