#include "base/path.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *path_join(arena *memory, const char *folder, const char *name) {
  if (!folder || !name)
    return NULL;
  if (!*folder || *name == '/')
    return arena_print(memory, "%s", name);
  return arena_print(memory, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *path_folder(arena *memory, const char *path) {
  if (!path)
    return NULL;
  int length = (int)(path_name(path) - path);
  return length ? arena_print(memory, "%.*s", MAX(length - 1, 1), path) : arena_print(memory, ".");
}

char *path_with_extension(arena *memory, const char *path, const char *extension) {
  if (!path)
    return NULL;
  return arena_print(memory, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

char *path_tidy(arena *memory, const char *path) {
  char *tidy = path ? arena_alloc(memory, strlen(path) + 2, 1) : NULL;
  if (!tidy)
    return NULL;
  size_t root = *path == '/' || *path == '\\', length = root;
  tidy[0] = root ? '/' : '\0';
  for (size_t step; *(path += strspn(path, "/\\")); path += step) {
    step = strcspn(path, "/\\");
    const char *last = path_name(tidy);
    if (step == 2 && text_starts_with(path, "..") && *last && strcmp(last, "..") != 0) {
      length = (size_t)(last - tidy);
      length -= length > root;
    } else if (step != 1 || *path != '.') {
      if (length > root)
        tidy[length++] = '/';
      memcpy(tidy + length, path, step);
      length += step;
    }
    tidy[length] = '\0';
  }
  return tidy;
}

char *path_from(arena *memory, const char *folder, const char *target) {
  char real[2][PATH_MAX];
  if (!folder || !realpath(folder, real[0]) || !realpath(target, real[1]))
    return NULL;
  const char *from = path_join(memory, real[0], ""), *to = path_join(memory, real[1], ""),
             *path = ".";
  if (!from || !to)
    return NULL;
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++)
    shared = from[i] == '/' ? i + 1 : shared;
  for (const char *step = from + shared; (step = strchr(step, '/')); step++)
    path = path_join(memory, path, "..");
  char *tidy = path_tidy(memory, path_join(memory, path, to + shared));
  return tidy && !*tidy ? arena_print(memory, ".") : tidy;
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *name = path_name(path), *dot = strrchr(name, '.');
  return dot && dot != name ? dot : name + strlen(name);
}

bool path_escapes(const char *path) {
  return *path == '/' || text_starts_with(path, "../") || strcmp(path, "..") == 0;
}

bool path_exists(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 || errno == ELOOP;
}

bool path_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_empty_folder(const char *path) {
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  bool empty = true;
  for (const struct dirent *entry; empty && (entry = readdir(folder));)
    empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
  closedir(folder);
  return empty;
}

bool path_same_file(const char *first, const char *second) {
  struct stat a, b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}
