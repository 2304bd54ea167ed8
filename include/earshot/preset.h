/* Every tunable number: the built-in defaults, with a file of overrides laid over them.
 * A preset never changes once loaded, so threads may share it. See earshot-preset(5). */
#ifndef EARSHOT_PRESET_H
#define EARSHOT_PRESET_H

#include <earshot/error.h>

EARSHOT_BEGIN

typedef struct earshot_preset earshot_preset;

/* With a NULL path, the defaults alone. Wherever a preset is taken, NULL means the same. */
EARSHOT_API EARSHOT_CHECKED earshot_preset *earshot_preset_load(const char *path,
                                                                earshot_error *error);

EARSHOT_API void earshot_preset_destroy(earshot_preset *preset);

EARSHOT_END

#endif
