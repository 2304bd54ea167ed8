// What the commands that run scenarios share.
#ifndef EARSHOT_CLI_SUMMARY_H
#define EARSHOT_CLI_SUMMARY_H

#include "cli/options.h"
#include "scenario/playback.h"

playback_options playback_options_from(const options *given);

// As JSON or as a table, as the options ask. It takes over the summary, and gives the exit status.
int print_summary(json_t *summary, const options *given);

#endif
