#include "bank/prepare.h"

// Playing it as it is would give another mix than the one that was reviewed.
bool prepare_clip(const earshot_profile *profile, earshot_clip *clip, earshot_report *report,
                  earshot_error *error) {
  (void)report;
  (void)profile;
  (void)clip;
  return fail(error, EARSHOT_ERROR_AUDIO,
              "it is not mastered, and the runtime library cannot master; ship what `earshot "
              "master` writes");
}
