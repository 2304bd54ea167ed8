#ifndef EARSHOT_BATCH_MASTER_H
#define EARSHOT_BATCH_MASTER_H

#include "batch/batch.h"

typedef struct master_job {
  earshot_encoding encoding;
  bool force;
  int shard, shard_count; // from 1; both 0 for everything
} master_job;

// Masters what has changed, and writes each library's catalogues. Without an output folder it only
// reports. Assets of other shards are taken out of the batch.
bool batch_master(batch *files, const master_job *job, earshot_error *error);

#endif
