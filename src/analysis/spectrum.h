#ifndef EARSHOT_ANALYSIS_SPECTRUM_H
#define EARSHOT_ANALYSIS_SPECTRUM_H

#include "base/clip.h"

#include <earshot/analysis.h>

// Fills in the band levels, the resonances and the spectrum for drawing.
bool spectrum_analyse(const earshot_clip *clip, const earshot_analysis_settings *settings,
                      earshot_analysis *analysis, earshot_error *error);

#endif
