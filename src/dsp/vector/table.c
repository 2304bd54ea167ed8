#include "dsp/vector/lanes.h"

#define QUOTE_EXPANDED(word) #word
#define QUOTE(word) QUOTE_EXPANDED(word)
#define TABLE_ENTRY(kernel) .kernel = KERNEL(kernel),

const kernel_table KERNEL(kernels) = {.name = QUOTE(LEVEL), KERNEL_NAMES(TABLE_ENTRY)};
