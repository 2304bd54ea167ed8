#include "dsp/kernels.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const kernel_table kernels_baseline, kernels_avx2, kernels_avx512;

const kernel_table *kernels_at_level(int level) {
#ifdef __x86_64__
  if (level == 1 && __builtin_cpu_supports("avx2"))
    return &kernels_avx2;
  if (level == 2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return &kernels_avx512;
#endif
  return level == 0 ? &kernels_baseline : NULL;
}

const kernel_table *kernels(void) {
  static const kernel_table *_Atomic chosen;
  const kernel_table *table = atomic_load_explicit(&chosen, memory_order_relaxed);
  if (table)
    return table;
  const char *wanted = getenv("EARSHOT_CPU");
  table = &kernels_baseline;
  for (int level = 1; kernels_at_level(level) && !(wanted && strcmp(wanted, table->name) == 0);
       level++)
    table = kernels_at_level(level);
  chosen = table;
  return table;
}
