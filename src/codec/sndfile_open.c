#include "codec/sndfile_open.h"

#include <pthread.h>

const int sndfile_tags[TAG_COUNT] = {SF_STR_TITLE, SF_STR_ARTIST, SF_STR_COPYRIGHT};

SNDFILE *sndfile_open(SF_VIRTUAL_IO *io, int mode, SF_INFO *info, void *user, char cause[256],
                      int *code) {
  // libsndfile keeps the error of a failed open in a global.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  SNDFILE *file = sf_open_virtual(io, mode, info, user);
  *code = sf_error(file);
  snprintf(cause, 256, "%s", sf_strerror(file));
  pthread_mutex_unlock(&lock);
  return file;
}
