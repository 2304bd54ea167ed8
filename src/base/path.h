// File names. Those that take an arena give NULL when memory runs out or when given NULL.
#ifndef EARSHOT_BASE_PATH_H
#define EARSHOT_BASE_PATH_H

#include "base/arena.h"

// An absolute `name`, or an empty `folder`, gives `name` itself.
char *path_join(arena *memory, const char *folder, const char *name);
char *path_folder(arena *memory, const char *path);
char *path_with_extension(arena *memory, const char *path, const char *extension);

// With forward slashes only, and with "." and "x/.." steps taken out.
char *path_tidy(arena *memory, const char *path);

// A relative path that leads from one existing folder to an existing file; NULL if either is not.
char *path_from(arena *memory, const char *folder, const char *target);

const char *path_name(const char *path);

// With its dot, or "" when there is none.
const char *path_extension(const char *path);

// Whether a tidy path leads out of the folder that it is joined to.
bool path_escapes(const char *path);

// A link that leads round in a circle counts, so that it is reported rather than passed over.
bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_is_empty_folder(const char *path);

// Whether both exist and are one file, by whatever names.
bool path_same_file(const char *first, const char *second);

#endif
