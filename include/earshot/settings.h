/* The player's own settings. Any thread but the audio thread may call these. */
#ifndef EARSHOT_SETTINGS_H
#define EARSHOT_SETTINGS_H

#include <earshot/sound.h>

EARSHOT_BEGIN

typedef enum earshot_slider {
  EARSHOT_SLIDER_SFX,
  EARSHOT_SLIDER_VOICE,
  EARSHOT_SLIDER_AMBIENCE,
  EARSHOT_SLIDER_MUSIC,
  EARSHOT_SLIDER_MASTER,
  EARSHOT_SLIDER_COUNT
} earshot_slider;

/* From 0 to 1. */
EARSHOT_API void earshot_set_slider(earshot_engine *engine, earshot_slider slider, float value);
EARSHOT_API float earshot_get_slider(earshot_engine *engine, earshot_slider slider);

/* By default "headphones", "speakers" or "night". False if there is no such listening preset. */
EARSHOT_API bool earshot_set_listening(earshot_engine *engine, const char *name);
EARSHOT_API const char *earshot_get_listening(earshot_engine *engine);

/* The sliders and the listening preset, as a JSON file. A value out of range is clamped, with a
 * warning; after an error nothing has changed. */
EARSHOT_API EARSHOT_CHECKED bool earshot_save_settings(earshot_engine *engine, const char *path,
                                                       earshot_error *error);
EARSHOT_API EARSHOT_CHECKED bool earshot_load_settings(earshot_engine *engine, const char *path,
                                                       earshot_error *error);

EARSHOT_END

#endif
