#ifndef EARSHOT_CODEC_SNDFILE_OPEN_H
#define EARSHOT_CODEC_SNDFILE_OPEN_H

#include "base/clip.h"

#include <sndfile.h>

// On failure, `cause` receives libsndfile's explanation and `code` its number.
SNDFILE *sndfile_open(SF_VIRTUAL_IO *io, int mode, SF_INFO *info, void *user, char cause[256],
                      int *code);

// libsndfile's name for each clip_tag.
extern const int sndfile_tags[TAG_COUNT];

#endif
