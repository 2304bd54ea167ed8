/* earshot: what will the player hear? This header includes all the others. */
#ifndef EARSHOT_EARSHOT_H
#define EARSHOT_EARSHOT_H

#include <earshot/analysis.h>
#include <earshot/clip.h>
#include <earshot/director.h>
#include <earshot/engine.h>
#include <earshot/error.h>
#include <earshot/loading.h>
#include <earshot/master.h>
#include <earshot/physical.h>
#include <earshot/preset.h>
#include <earshot/probe.h>
#include <earshot/profile.h>
#include <earshot/settings.h>
#include <earshot/sound.h>
#include <earshot/trace.h>

#endif
