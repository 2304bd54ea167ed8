/* Contacts, and the space that sound travels through. Any thread but the audio thread may call
 * these. None of it costs anything until it is used. */
#ifndef EARSHOT_PHYSICAL_H
#define EARSHOT_PHYSICAL_H

#include <earshot/sound.h>

EARSHOT_BEGIN

typedef struct earshot_contact {
  const char *material;
  const char *other; /* what it struck, or NULL */
  float impulse;     /* 1 is a firm hit, and the most is 16; harder is louder and brighter */
  float size;        /* 2 rings an octave lower; 0 means 1 */
  bool has_position;
  earshot_vector position;
} earshot_contact;

/* Never waits, so the physics thread may call it. If another thread is in the engine, the batch
 * is queued for the next call that enters. Each contact counts as a request for contact.MATERIAL.
 */
EARSHOT_API void earshot_contacts(earshot_engine *engine, const earshot_contact *contacts,
                                  size_t count, const char *file, int line);

#define earshot_post_contacts(engine, /* contacts, count */...)                                    \
  earshot_contacts(engine, __VA_ARGS__, __FILE__, __LINE__)

/* What lies between a sound and the listener. All zeros is nothing. */
typedef struct earshot_acoustics {
  float loss_db;    /* 0 or more */
  float lowpass_hz; /* 0 for none */
  float send;       /* to the reverb, from 0 to 1 */
  float pan;        /* from -1 to 1, on top of any from its position */
} earshot_acoustics;

/* The change is ramped, unless the sound has not started yet. NULL is all zeros, here and for the
 * reverb, and a NaN leaves its field as it was. */
EARSHOT_API void earshot_set_acoustics(earshot_engine *engine, earshot_handle handle,
                                       const earshot_acoustics *acoustics);

/* The one shared reverb. Contacts go to it whole. */
typedef struct earshot_reverb {
  float decay;   /* seconds to fall 60 dB, up to 30 */
  float level;   /* at 1, it returns as much energy as it is sent; 0 turns it off */
  float damping; /* from 0 to 1: how much sooner the highs die */
} earshot_reverb;

EARSHOT_API void earshot_set_reverb(earshot_engine *engine, const earshot_reverb *reverb);

/* How much distance dulls sounds that have a position: 0, the default, is not at all, and 1 is as
 * air does. */
EARSHOT_API void earshot_set_air(earshot_engine *engine, float amount);

EARSHOT_END

#endif
