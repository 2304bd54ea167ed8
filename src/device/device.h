// Hands a render callback to the sound card.
#ifndef EARSHOT_DEVICE_DEVICE_H
#define EARSHOT_DEVICE_DEVICE_H

#include "base/error.h"

typedef struct device {
  const char *name; // NULL for the system's default
  int rate, buffer; // the rate becomes the device's own unless it is fixed
  bool rate_is_fixed;
  void (*render)(void *user, float *out, size_t frames); // interleaved stereo
  void *user;
  uint32_t id; // 0 while it is closed
} device;

// It starts out paused.
bool device_open(device *card, earshot_error *error);
void device_start(device *card);
bool device_is_lost(const device *card);

// No callback runs once this returns.
void device_close(device *card);

bool device_list(void (*visit)(void *user, const char *name), void *user, earshot_error *error);

#endif
