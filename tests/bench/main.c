#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

cost time_command(int runs, const char *before, const char *command) {
  cost best = {INFINITY, 0};
  for (int run = 0; run < runs; run++) {
    MUST(system(before) == 0);
    double start = seconds_now();
    pid_t child = fork();
    if (child == 0)
      _exit(execl("/bin/sh", "sh", "-c", TEXT("%s >/dev/null 2>&1", command), (char *)NULL));
    struct rusage usage;
    int status;
    MUST(wait4(child, &status, 0, &usage) == child && WIFEXITED(status) &&
         WEXITSTATUS(status) <= 1);
    best = (cost){fmin(best.seconds, seconds_now() - start),
                  fmax(best.peak_mb, (double)usage.ru_maxrss / 1024)};
  }
  return best;
}

const char *bench_library(void) {
  if (getenv("AUDIO"))
    return in_checkout(getenv("AUDIO"));
  return in_corpus("standard-of-iron") ? in_corpus("standard-of-iron")
                                       : in_checkout("artifacts/demo");
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } benchmarks[] = {{"master", bench_master},     {"mixer", bench_mixer},
                    {"engine", bench_engine},     {"batch", bench_batch},
                    {"physical", bench_physical}, {"review", bench_review},
                    {"live", bench_live}};
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (size_t i = 0; i < COUNT(benchmarks); i++) {
    if (argc > 1 && strcmp(argv[1], benchmarks[i].name) != 0)
      continue;
    printf("\n== %s\n", benchmarks[i].name);
    // A process each, so that one's memory does not count in the next.
    if (fork() == 0) {
      enter_sandbox();
      benchmarks[i].run();
      leave_sandbox();
      return 0;
    }
    int status;
    MUST(wait(&status) > 0 && status == 0);
  }
}
