#include "batch/cookbook.h"

#include "base/path.h"
#include "base/walk.h"
#include "cue/cues.h"
#include "schema/document.h"

#include <strings.h>

// Lays the recipe's own fields over ours, and gives the entry to the book to own.
static json_t *keep_merged(cookbook *book, json_t *entry, json_t *additions) {
  json_t *copy = additions ? json_deep_copy(additions) : json_object();
  bool merged = json_object_update_recursive(entry, copy) == 0;
  json_decref(copy);
  return json_array_append_new(book->documents, entry) == 0 && merged ? entry : NULL;
}

static bool claim(cookbook *book, const schema_reader *reader, const place *at, name_index *names,
                  const char *name) {
  const char **holder = name_index_intern(names, &book->memory, name, sizeof *holder);
  if (!holder)
    return fail_memory(book->error);
  if (*holder)
    return schema_fail(reader, at, "\"%s\" is already made by %s", name, *holder);
  *holder = reader->file;
  return true;
}

static bool add_take(cookbook *book, const schema_reader *reader, const place *at,
                     const sound *whole, int number) {
  arena *memory = &book->memory;
  const char *suffix = whole->takes > 1 ? arena_print(memory, "_%02d", number + 1) : "";
  if (!suffix)
    return fail_memory(book->error);
  take made = {.whole = whole,
               .number = number,
               .recipe_file = reader->file,
               .id = arena_print(memory, "%s%s", whole->id, suffix),
               .stem = path_with_extension(memory, whole->path, suffix)};
  made.path = made.stem ? arena_print(memory, "%s.wav", made.stem) : NULL;
  json_t *entry =
      json_pack("{sssssss{ss}s{so}}", "id", made.id, "path", made.path, "category", "sfx", "tags",
                "source", SYNTH_SOURCE, "provenance", "recipe", json_text(path_name(reader->file)));
  made.entry =
      keep_merged(book, whole->loop ? json_with(entry, "loop", json_true()) : entry, whole->track);
  take *added = made.entry ? LIST_ADD(memory, &book->takes) : NULL;
  if (!added)
    return fail_memory(book->error);
  *added = made;
  return claim(book, reader, AT_KEY(at, "id"), &book->ids, made.id) &&
         claim(book, reader, AT_KEY(at, "path"), &book->paths, made.path);
}

static bool add_sound(cookbook *book, const schema_reader *reader, const place *at,
                      const sound *whole) {
  if ((whole->track && !track_check_fields(reader, AT_KEY(at, "track"), whole->track)) ||
      (whole->cue && !cue_check_fields(reader, AT_KEY(at, "cue"), whole->cue)))
    return false;
  if (json_object_get(whole->track, "id") || json_object_get(whole->track, "path") ||
      json_object_get(json_object_get(whole->track, "tags"), "source"))
    return schema_fail(reader, AT_KEY(at, "track"),
                       "its id, path and source tag come from the sound");
  size_t first = book->takes.count;
  for (int number = 0; number < whole->takes; number++)
    if (!add_take(book, reader, at, whole, number))
      return false;
  if (!whole->cue || first == book->takes.count)
    return true;
  json_t *resources = json_array();
  for (size_t i = first; i < book->takes.count; i++)
    resources = json_with_item(resources, json_string(book->takes.items[i].id));
  return (book->takes.items[first].cue = keep_merged(
              book, json_pack("{ssso}", "id", whole->id, "resources", resources), whole->cue)) ||
         fail_memory(book->error);
}

static bool add_recipe(void *context, const char *path, const char *relative) {
  cookbook *book = context;
  if (*relative && strcasecmp(path_extension(path), ".json") != 0)
    return true;
  json_t *document = document_load(path, book->error);
  if (!document)
    return false;
  if (json_array_append_new(book->documents, document) != 0)
    return fail_memory(book->error);
  if (*relative && (json_object_get(document, "events") || json_object_get(document, "tracks") ||
                    json_object_get(document, "cues")))
    return true;
  recipe page;
  if (!recipe_read(&page, document, path, &book->memory, book->error))
    return false;
  schema_reader reader = {.file = path, .memory = &book->memory, .error = book->error};
  EACH(whole, page.sounds)
    if (!add_sound(book, &reader, AT_INDEX(AT_KEY(NULL, "sounds"), whole - page.sounds.items),
                   whole))
      return false;
  return true;
}

bool cookbook_read(cookbook *book, const char *const *paths, size_t count, earshot_error *error) {
  *book = (cookbook){.documents = json_array(), .error = error};
  for (size_t i = 0; i < count; i++)
    if (!walk_folder(&(walker){.memory = &book->memory, .context = book, .file = add_recipe},
                     paths[i], error))
      return false;
  return true;
}

void cookbook_free(cookbook *book) {
  json_decref(book->documents);
  arena_free(&book->memory);
}

bool index_tracks_by_stem(name_index *index, arena *memory, const manifest *files) {
  EACH(entry, files->tracks) {
    const track **holder = name_index_intern(
        index, memory, path_with_extension(memory, entry->path, ""), sizeof *holder);
    if (!holder)
      return false;
    if (!*holder || strcmp(track_source(entry), SYNTH_SOURCE) != 0)
      *holder = entry;
  }
  return true;
}

const track *take_rival(const take *made, const manifest *files, const name_index *by_stem) {
  const track *const *same_file = name_index_find(by_stem, made->stem),
                     *rivals[] = {manifest_find(files, made->id), same_file ? *same_file : NULL};
  for (size_t i = 0; i < COUNT(rivals); i++)
    if (rivals[i] && strcmp(track_source(rivals[i]), SYNTH_SOURCE) != 0)
      return rivals[i];
  return NULL;
}
