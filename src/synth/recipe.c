#include "synth/recipe.h"

#include "base/clip.h"
#include "base/path.h"
#include "mix/physical.h"

#include <stdlib.h>

#define LONGEST_SECONDS 3600.0

// The most audio, in seconds, that the strikes of one sound may add up to.
#define MOST_WORK_SECONDS 100000.0

static const field filter_fields[] = {
    {CHOICE_FIELD(layer_filter, type,
                  ((const char *const[]){"lowpass", "highpass", "bandpass", "bell", NULL})),
     .required = true},
    {LIST_FIELD(layer_filter, hz, NUMBER_ITEM(1, 24000)), .or_single = true, .required = true},
    {NUMBER_FIELD(layer_filter, q, 0.1, 100), .fallback = M_SQRT1_2},
    {NUMBER_FIELD(layer_filter, gain_db, -60, 40)},
    {0}};

static const field wobble_fields[] = {{NUMBER_FIELD(wobble, hz, 0, 200), .required = true},
                                      {NUMBER_FIELD(wobble, depth, 0, 48), .required = true},
                                      {0}};

static const field grain_fields[] = {
    {NUMBER_FIELD(struct grains, per_second, 0.01, 5000), .required = true},
    {NUMBER_FIELD(struct grains, jitter, 0, 1), .fallback = 1},
    {NUMBER_FIELD(struct grains, pitch_spread, 0, 48)},
    {NUMBER_FIELD(struct grains, level_spread_db, 0, 80)},
    {NUMBER_FIELD(struct grains, pan_spread, 0, 1)},
    {0}};

static const field layer_fields[] = {
    {CHOICE_FIELD(layer, source,
                  ((const char *const[]){"sine", "triangle", "saw", "square", "white", "pink",
                                         "brown", "modes", "slice", NULL})),
     .required = true},
    {LIST_FIELD(layer, hz, NUMBER_ITEM(1, 24000)), .or_single = true},
    {LIST_FIELD(layer, swell_db, NUMBER_ITEM(-120, 40))},
    {LIST_FIELD(layer, modes, OBJECT_ITEM(body_mode_fields))},
    {NUMBER_FIELD(layer, level_db, -120, 40)},
    {NUMBER_FIELD(layer, pan, -1, 1)},
    {NUMBER_FIELD(layer, at, 0, LONGEST_SECONDS)},
    {NUMBER_FIELD(layer, length, 0.001, LONGEST_SECONDS)},
    {NUMBER_FIELD(layer, attack, 0, LONGEST_SECONDS), .fallback = 0.001},
    {NUMBER_FIELD(layer, decay, 0.001, LONGEST_SECONDS)},
    {NUMBER_FIELD(layer, release, 0, LONGEST_SECONDS), .fallback = 0.01},
    {LIST_FIELD(layer, filters, OBJECT_ITEM(filter_fields))},
    {OBJECT_FIELD(layer, vibrato, wobble_fields)},
    {OBJECT_FIELD(layer, tremolo, wobble_fields)},
    {FIELD(layer, file, FIELD_PATH)},
    {RANGE_FIELD(layer, from, 0, CLIP_MAX_HOURS * 3600)},
    {TEXT_FIELD(layer, notes)},
    {NUMBER_FIELD(layer, beat, 0.01, 60), .fallback = 0.5},
    {OBJECT_FIELD(layer, grains, grain_fields)},
    {0}};

static const field tail_fields[] = {{NUMBER_FIELD(struct tail, decay, 0.05, 30), .required = true},
                                    {NUMBER_FIELD(struct tail, level_db, -60, 20), .fallback = -12},
                                    {NUMBER_FIELD(struct tail, damping, 0, 1), .fallback = 0.5},
                                    {0}};

static const field sound_fields[] = {
    {OBJECT_FIELD(sound, tail, tail_fields)},
    {TEXT_FIELD(sound, id), .required = true},
    {FIELD(sound, path, FIELD_PATH)},
    {NUMBER_FIELD(sound, duration, 0.005, LONGEST_SECONDS), .required = true},
    {NUMBER_FIELD(sound, lufs, -60, 0), .fallback = NAN},
    {NUMBER_FIELD(sound, peak_db, -60, 0), .fallback = NAN},
    {NUMBER_FIELD(sound, variation, 0, 24), .fallback = 1},
    {INT_FIELD(sound, channels, 1, 2), .fallback = 1},
    {INT_FIELD(sound, takes, 1, 99), .fallback = 1},
    {INT_FIELD(sound, seed, 0, INT32_MAX)},
    {BOOL_FIELD(sound, loop)},
    {LIST_FIELD(sound, layers, OBJECT_ITEM(layer_fields)), .required = true},
    {FIELD(sound, track, FIELD_JSON)},
    {FIELD(sound, cue, FIELD_JSON)},
    {0}};

static const field recipe_fields[] = {
    {INT_FIELD(recipe, version, 1, 1)},
    {LIST_FIELD(recipe, sounds, OBJECT_ITEM(sound_fields)), .required = true},
    {0}};

// Reads a note such as A4, F#3 or Bb2 as a ratio to A4. Zero if there is none.
static double parse_pitch(const char **text) {
  static const int semitones[] = {0, 2, -9, -7, -5, -4, -2};
  const char *at = *text;
  if (*at < 'A' || *at > 'G')
    return 0;
  int semitone = semitones[*at++ - 'A'];
  if (*at == '#' || *at == 'b')
    semitone += *at++ == '#' ? 1 : -1;
  if (*at < '0' || *at > '9')
    return 0;
  *text = at + 1;
  return exp2(*at - '4' + semitone / 12.0);
}

// A step is a rest (-) or notes joined by +, then optionally a colon and its beats.
static bool parse_notes(schema_reader *reader, const place *at, layer *part) {
  double time = 0;
  for (const char *text = part->notes; *(text += strspn(text, " |\t\n"));) {
    const char *step = text;
    size_t first = part->score.count;
    double pitch = 0, beats = 1;
    if (*text == '-')
      text++;
    else
      while ((pitch = parse_pitch(&text)) > 0) {
        strike *note = LIST_ADD(reader->memory, &part->score);
        if (!note)
          return fail_memory(reader->error);
        *note = (strike){.at = time, .pitch = pitch, .gain = 1};
        if (*text != '+')
          break;
        text++;
      }
    char *end = NULL;
    if (*text == ':')
      beats = strtod(text + 1, &end);
    text = end ? end : text;
    if ((*step != '-' && pitch == 0) || !(beats > 0 && beats <= 1000) || !strchr(" |\t\n", *text))
      return schema_fail(reader, at,
                         "expected a step like A4, F#3:2, C4+E4:0.5 or -, found \"%.*s\"",
                         (int)strcspn(step, " |"), step);
    for (size_t i = first; i < part->score.count; i++)
      part->score.items[i].length = beats * part->beat;
    time += beats * part->beat;
  }
  return true;
}

static bool check_layer(schema_reader *reader, const place *at, const sound *whole, layer *part) {
  if (part->source <= SOURCE_SQUARE && !part->hz.count && !part->notes)
    return schema_fail(reader, at, "an oscillator needs \"hz\" or \"notes\"");
  if ((part->source == SOURCE_MODES) != (part->modes.count > 0) || part->modes.count > MAX_MODES)
    return schema_fail(reader, AT_KEY(at, "modes"),
                       "the source \"modes\", and no other, takes 1 to %d modes", MAX_MODES);
  if ((part->source == SOURCE_SLICE) != (part->file != NULL))
    return schema_fail(reader, AT_KEY(at, "file"),
                       "the source \"slice\", and no other, takes a file");
  if (part->file && !(part->file = path_join(
                          reader->memory, path_folder(reader->memory, reader->file), part->file)))
    return fail_memory(reader->error);
  if (part->file && !path_exists(part->file))
    return schema_fail(reader, AT_KEY(at, "file"), "%s is missing", part->file);
  if (part->filters.count > MAX_FILTERS)
    return schema_fail(reader, AT_KEY(at, "filters"), "a layer takes at most %d filters",
                       MAX_FILTERS);
  EACH(filter, part->filters)
    if (!filter->hz.count)
      return schema_fail(
          reader, AT_KEY(AT_INDEX(AT_KEY(at, "filters"), filter - part->filters.items), "hz"),
          "expected at least one frequency");
  if (part->at >= whole->duration)
    return schema_fail(reader, AT_KEY(at, "at"),
                       "the layer starts at %g s, but the sound ends at %g s", part->at,
                       whole->duration);
  if (part->grains.per_second > 0 && (part->length == 0 || part->notes))
    return schema_fail(reader, AT_KEY(at, "grains"),
                       "grains need a \"length\", and cannot have \"notes\"");
  return !part->notes || parse_notes(reader, AT_KEY(at, "notes"), part);
}

static bool check_sound(schema_reader *reader, const place *at, sound *whole) {
  if (!whole->layers.count)
    return schema_fail(reader, AT_KEY(at, "layers"), "expected at least one layer");
  if (!whole->path)
    whole->path = path_tidy(reader->memory, arena_print(reader->memory, "%s.wav", whole->id));
  if (!whole->path)
    return fail_memory(reader->error);
  if (path_escapes(whole->path) || strcmp(path_extension(whole->path), ".wav") != 0)
    return schema_fail(reader, AT_KEY(at, "path"),
                       "expected a .wav file inside the library, found \"%s\"", whole->path);
  double work = 0;
  EACH(part, whole->layers) {
    if (!check_layer(reader, AT_INDEX(AT_KEY(at, "layers"), part - whole->layers.items), whole,
                     part))
      return false;
    work += whole->duration * fmax(1, part->grains.per_second * (part->length + part->release));
    EACH(note, part->score)
      work += fmax(note->length, part->length) + part->release;
  }
  return work * whole->takes <= MOST_WORK_SECONDS ||
         schema_fail(
             reader, at,
             "its layers, notes, grains and takes add up to %.0f s of audio; the limit is %.0f s",
             work * whole->takes, MOST_WORK_SECONDS);
}

bool sound_reads(const sound *whole, const char *path) {
  EACH(part, whole->layers)
    if (part->file && path_same_file(part->file, path))
      return true;
  return false;
}

bool recipe_read(recipe *out, json_t *document, const char *file, arena *memory,
                 earshot_error *error) {
  *out = (recipe){.document = document, .file = file};
  schema_reader reader = {.file = file, .memory = memory, .error = error};
  if (!schema_read(&reader, NULL, document, recipe_fields, out))
    return false;
  EACH(whole, out->sounds)
    if (!check_sound(&reader, AT_INDEX(AT_KEY(NULL, "sounds"), whole - out->sounds.items), whole))
      return false;
  return true;
}
