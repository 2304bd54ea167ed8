#include "base/walk.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct ancestor {
  const struct ancestor *parent;
  dev_t device;
  ino_t inode;
} ancestor;

static int is_visible(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

static bool report(const walker *visit, const char *path, const char *relative,
                   earshot_error *error) {
  earshot_error cause;
  error_set_system(&cause, "read the folder", path);
  if (visit->trouble && cause.status != EARSHOT_ERROR_MEMORY)
    return visit->trouble(visit->context, path, relative, &cause);
  return fail(error, cause.status, "%s", cause.message);
}

static bool walk(const walker *visit, const char *path, const char *relative,
                 const ancestor *parent, earshot_error *error) {
  if (!path || !relative)
    return fail_memory(error);
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
    return visit->file(visit->context, path, relative);
  for (const ancestor *above = parent; above; above = above->parent) {
    errno = ELOOP;
    if (above->device == status.st_dev && above->inode == status.st_ino)
      return report(visit, path, relative, error);
  }
  bool enter = true,
       going = !visit->folder || visit->folder(visit->context, path, relative, &enter);
  if (!going || !enter)
    return going;
  struct dirent **entries;
  int count = scandir(path, &entries, is_visible, by_bytes);
  if (count < 0)
    return report(visit, path, relative, error);
  ancestor here = {parent, status.st_dev, status.st_ino};
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    going = going && walk(visit, path_join(visit->memory, path, name),
                          path_join(visit->memory, relative, name), &here, error);
    free(entries[i]);
  }
  free(entries);
  return going;
}

bool walk_folder(const walker *visit, const char *root, earshot_error *error) {
  return walk(visit, root, "", NULL, error);
}
