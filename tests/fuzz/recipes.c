// A recipe, and as many of its sounds as are quick to render.
#include "fuzz/fuzz.h"
#include "synth/sound.h"

#define BUDGET_SECONDS 0.5

// Roughly the audio that one take adds up to. A slice would open a file, so it is never affordable.
static double cost_in_seconds(const sound *whole) {
  double seconds = whole->duration + whole->tail.decay;
  EACH(part, whole->layers) {
    if (part->file)
      return INFINITY;
    double strikes = 1 + part->grains.per_second * whole->duration;
    seconds += strikes * ((part->length > 0 ? part->length : whole->duration) + part->release);
    EACH(note, part->score)
      seconds += fmax(note->length, part->length) + part->release;
  }
  return seconds;
}

static void render_small_sounds(const recipe *page, earshot_error *error) {
  earshot_clip clip = {0};
  double left = BUDGET_SECONDS;
  EACH(whole, page->sounds) {
    double cost = cost_in_seconds(whole);
    if (cost > left)
      continue;
    left -= cost;
    sound_render(whole, whole->takes - 1, &clip, &quiet_log, error);
  }
  clip_release(&clip);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  arena memory = {0};
  recipe page;
  json_t *document = parse_input(bytes, size);
  if (document && recipe_read(&page, document, INPUT_NAME, &memory, &error))
    render_small_sounds(&page, &error);
  arena_free(&memory);
  json_decref(document);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}
