#ifndef EARSHOT_BANK_PREPARE_H
#define EARSHOT_BANK_PREPARE_H

#include "bank/loader.h"

// Each library links one definition: libearshot's masters the clip, and the runtime's refuses it.
prepare_step prepare_clip;

#endif
