// What `play` plays: a scenario, or one that stands for an audio file or a cue.
#ifndef EARSHOT_CLI_PLAY_SUBJECT_H
#define EARSHOT_CLI_PLAY_SUBJECT_H

#include "cli/options.h"
#include "scenario/deck.h"

// The rate that the subject asks for, or 0 for any.
bool subject_rate(const options *given, int *rate, earshot_error *error);

// Reads everything afresh, the preset too, unless `wanted.again` is set.
deck *subject_open(const options *given, playback_options wanted, earshot_error *error);

// Changes whenever a file that the deck has read is saved.
uint64_t subject_stamp(const deck *playing, const options *given);

#endif
