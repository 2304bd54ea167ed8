/* earshot: what will the player hear? This header includes all the others. */
#ifndef EARSHOT_EARSHOT_H
#define EARSHOT_EARSHOT_H

#include <earshot/analysis.h>
#include <earshot/clip.h>
#include <earshot/error.h>
#include <earshot/master.h>
#include <earshot/preset.h>
#include <earshot/profile.h>

#endif
