// Benchmarks print ratios taken within one run, because absolute times vary with the machine.
#ifndef EARSHOT_TESTS_BENCH_BENCH_H
#define EARSHOT_TESTS_BENCH_BENCH_H

#include "support/sandbox.h"

double seconds_now(void);

typedef struct cost {
  double seconds, peak_mb;
} cost;

// The quickest of several runs of a shell command. `before`, which may be empty, is not timed.
cost time_command(int runs, const char *before, const char *command);

// The corpus if it is there, else the demo library.
const char *bench_library(void);

void bench_master(void);
void bench_mixer(void);
void bench_engine(void);
void bench_batch(void);
void bench_physical(void);
void bench_review(void);
void bench_live(void);

#endif
