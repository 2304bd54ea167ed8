// A recipe that has outlived its file would undo an import the next time it was forced.
#include "batch/cookbook.h"
#include "check/check.h"

bool check_recipes(inspection *state, earshot_error *error) {
  cookbook book;
  bool read =
      cookbook_read(&book, state->options->recipes.items, state->options->recipes.count, error);
  name_index by_stem = {0};
  read =
      read && (index_tracks_by_stem(&by_stem, &book.memory, state->tracks) || fail_memory(error));
  EACH(made, book.takes) {
    const track *owner = read ? take_rival(made, state->tracks, &by_stem) : NULL;
    if (owner)
      add_problem(state, RULE_stale_recipe, made->id, made->recipe_file,
                  "%s still makes it, but %s now comes from \"%s\"; delete the recipe",
                  made->recipe_file, owner->path, track_source(owner));
  }
  cookbook_free(&book);
  return read;
}
