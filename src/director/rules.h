// The "director" section of a preset. See earshot-director(5).
#ifndef EARSHOT_DIRECTOR_RULES_H
#define EARSHOT_DIRECTOR_RULES_H

#include "mix/rules.h"

typedef struct conditions {
  pair_list when, unless;
  text_list has, lacks, words;
} conditions;

typedef struct choice {
  conditions only;
  pair_list tags, set;
  const char *track, *cue;
  bool stop, once;
} choice;

typedef enum play_as { PLAY_SOUND, PLAY_MUSIC, PLAY_LAYER } play_as;
typedef enum pick_by { PICK_FIRST, PICK_ROTATE, PICK_HASH, PICK_RANDOM } pick_by;

typedef struct rule {
  const char *name;
  text_list on, words_in, hash;
  conditions only;
  LIST(choice) choose;
  play_as play;
  pick_by pick;
  int category, priority, channel, count; // the first two are -1 when not given
  const char *layer, *bus, *intensity;
  const char *after; // it acts only while its layer holds what this rule put there
  json_t *group;     // a name, or one for each event
  double volume, fade, stop_below, resume_seconds, within_seconds;
  bool optional;
} rule;

typedef enum loads { LOADS_NOTHING, LOADS_SCREEN, LOADS_MISSION } loads;

typedef struct event_rule {
  const char *name;
  bool remembered, only_changes, unloads;
  loads loads;
  text_list forgets;
} event_rule;

typedef struct group_rule {
  const char *name;
  double cooldown_ms, repeat_ms;
} group_rule;

typedef struct rule_set {
  const char *name;
  LIST(event_rule) events;
  LIST(group_rule) groups;
  LIST(rule) rules;
} rule_set;

// Gives the set that is in use.
bool rule_set_read(const earshot_preset *preset, rule_set *rules, arena *memory,
                   earshot_error *error);

bool rule_is_on(const rule *step, const char *event);

// The index of the rule's group for an event, or -1.
int rule_group(const rule_set *rules, const rule *step, const char *event);

// The event that the engine raises for a cue that distance silenced, with the fact "cue".
#define OUT_OF_EARSHOT_EVENT "out_of_earshot"

bool rule_set_knows(const rule_set *rules, const char *event);
const char *rule_set_nearest_event(const rule_set *rules, const char *event);

#endif
