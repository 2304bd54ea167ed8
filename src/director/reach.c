#include "director/reach.h"

#include "base/text.h"

#include <strings.h>

// Whether some facts could fill `pattern` in to give `text`.
static bool could_be(const char *pattern, const char *text) {
  for (; *pattern != '{' || !strchr(pattern, '}'); pattern++, text++) {
    if (*pattern != *text)
      return false;
    if (!*pattern)
      return true;
  }
  while (*text)
    if (could_be(strchr(pattern, '}') + 1, ++text))
      return true;
  return false;
}

static bool can_take(const rule_set *rules, const pair_list *facts, const char *pattern,
                     const char *text) {
  size_t length = strlen(pattern);
  if (!could_be(pattern, text) && strcasecmp(pattern, text) != 0)
    return false;
  if (!facts || *pattern != '{' || strchr(pattern, '}') != pattern + length - 1)
    return true;
  char key[256];
  snprintf(key, sizeof key, "%.*s", (int)length - 2, pattern + 1);
  EACH(fact, *facts)
    if (strcmp(fact->key, key) == 0 && strcasecmp(fact->value, text) == 0)
      return true;
  EACH(step, rules->rules)
    EACH(option, step->choose)
      if (pairs_get(option->set, key))
        return true;
  return false;
}

static bool tags_could_match(const rule_set *rules, const pair_list *facts, pair_list query,
                             const track *entry) {
  EACH(wanted, query) {
    bool found = false;
    EACH(other, query)
      EACH(tag, entry->tags)
        found =
            found || (strcmp(other->key, wanted->key) == 0 && strcmp(tag->key, wanted->key) == 0 &&
                      can_take(rules, facts, other->value, tag->value));
    if (!found)
      return false;
  }
  return true;
}

static bool could_choose(const rule_set *rules, const pair_list *facts, const choice *option,
                         const track *entry) {
  if (!option->track)
    return option->tags.count && tags_could_match(rules, facts, option->tags, entry);
  bool named = can_take(rules, facts, option->track, entry->id);
  EACH(alias, entry->aliases)
    named = named || can_take(rules, facts, option->track, *alias);
  return named;
}

bool rule_reach(const rule_set *rules, const rule *step, const library *source,
                const pair_list *facts, void (*visit)(void *context, const track *entry),
                void *context) {
  bool any = false;
  EACH(option, step->choose) {
    EACH(entry, source->files.tracks) {
      if ((!option->track && !rule_allows(step, entry)) ||
          !could_choose(rules, facts, option, entry) || !library_has_file(source, entry->path))
        continue;
      any = true;
      if (visit)
        visit(context, entry);
    }
    EACH(entry, source->sheet.cues) {
      if (!option->cue || !can_take(rules, facts, option->cue, entry->id))
        continue;
      any = any || entry->pool.count;
      EACH(member, entry->pool)
        if (visit)
          visit(context, member->track);
    }
  }
  return any;
}

bool rule_is_dead(const rule_set *rules, const rule *step, const library *source) {
  bool plays = !step->choose.count;
  EACH(option, step->choose)
    plays = plays || option->tags.count || option->track || option->cue;
  return plays && !rule_reach(rules, step, source, NULL, NULL, NULL);
}
