#ifndef EARSHOT_MASTER_DELIVER_H
#define EARSHOT_MASTER_DELIVER_H

#include "base/clip.h"

#include <earshot/master.h>
#include <stdio.h>

// As earshot_deliver, to a stream, with an encoding that is settled.
bool deliver_to_stream(const earshot_plan *plan, earshot_clip *clip,
                       const earshot_encoding *encoding, FILE *stream, earshot_report *report,
                       earshot_error *error);

#endif
