#ifndef EARSHOT_MASTER_ACCOUNT_H
#define EARSHOT_MASTER_ACCOUNT_H

#include "base/text.h"

#include <earshot/master.h>

// "authority", "headroom" or NULL.
const char *limit_name(earshot_limit limit);

// NULL for a clip that is not sealed.
const char *seal_name(earshot_seal seal);

// What was done to a clip and why, a line a step.
void account_append(text_buffer *text, const earshot_analysis *input, const earshot_plan *plan,
                    const earshot_report *report);

#endif
