#include "cli/options.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/codec.h"
#include "master/profile.h"
#include "mix/rules.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum option_kind {
  OPTION_FLAG,
  OPTION_TEXT,
  OPTION_PAGE, // a file of text to write
  OPTION_INT,
  OPTION_CHOICE,
  OPTION_TEXTS,
  OPTION_SHARD,
  OPTION_HELP,
  OPTION_VERSION
} option_kind;

typedef struct option_row {
  const char *name, *argument, *help;
  size_t offset;
  option_kind kind;
  char letter;
  long min, max;
  const char *const *choices;
} option_row;

#define FLAG(member) .offset = offsetof(options, member), .kind = OPTION_FLAG
#define TEXT(member) .offset = offsetof(options, member), .kind = OPTION_TEXT
#define PAGE(member) .offset = offsetof(options, member), .kind = OPTION_PAGE
#define TEXTS(member) .offset = offsetof(options, member), .kind = OPTION_TEXTS
#define INT(member, low, high)                                                                     \
  .offset = offsetof(options, member), .kind = OPTION_INT, .min = (low), .max = (high)
#define CHOICE(member, names)                                                                      \
  .offset = offsetof(options, member), .kind = OPTION_CHOICE, .choices = (names)

static const char *const depths[] = {"16", "24", "32", NULL};

static const option_row rows[] = {
    {"output", "PATH", "where to write", TEXT(output), .letter = 'o'},
    {"material", "M", "treat every file as this material", CHOICE(material, material_names)},
    {"format", "F", "the format to write (default wav)", CHOICE(format, format_names)},
    {"quality", "N", "for ogg and opus, from 1 to 10 (default 6)", INT(quality, 1, 10)},
    {"rate", "HZ", "the sample rate to write (default 48000)", INT(rate, 8000, 192000)},
    {"bits", "N", "the depth to write; 32 is float (default 16)", CHOICE(bits, depths)},
    {"report-only", NULL, "say what would be done, and write nothing", FLAG(report_only)},
    {"force", NULL, "write even the files that would be left alone", FLAG(force)},
    {"shard", "I/N", "do only the Ith of N parts, counting from 1",
     .offset = offsetof(options, shard), .kind = OPTION_SHARD},
    {"no-dual-mono", NULL, "measure a mono file on one speaker, not on both", FLAG(no_dual_mono)},
    {"seed", "N", "use this seed, not the scenario's", INT(seed, 0, INT32_MAX)},
    {"listening", "NAME", "use this listening preset: headphones, speakers or night",
     TEXT(listening)},
    {"library", "DIR", "use this library", TEXT(library)},
    {"stems", "DIR", "also write a file for each bus", TEXT(stems)},
    {"trace", "FILE", "write a line for each request", PAGE(trace)},
    {"audibility", NULL, "measure how far each sound stands over the rest", FLAG(audibility)},
    {"report", "FILE", "write a page with the audio and its timeline", PAGE(report)},
    {"seeds", "N", "run each scenario with this many seeds", INT(seeds, 1, 100000)},
    {"delivery", "NAME", "also expect this delivery target: console or portable", TEXT(delivery)},
    {"to-library", "DIR", "use this library on the second side", TEXT(to_library)},
    {"to-preset", "FILE", "use this preset on the second side, in place of --preset",
     TEXT(to_preset)},
    {"markdown", NULL, "print a table for a pull request", FLAG(markdown)},
    {"scenarios", "DIR", "also render the scenarios here, and link their reports", TEXT(scenarios)},
    {"cue", "ID", "play this cue from --library", TEXT(cue)},
    {"watch", NULL, "reload whatever is saved, and play on", FLAG(watch)},
    {"loop", NULL, "start again at the end", FLAG(loop)},
    {"device", "NAME", "play through this device", TEXT(device)},
    {"list-devices", NULL, "name the devices, and play nothing", FLAG(list_devices)},
    {"buffer", "FRAMES", "the device's buffer (default 512)", INT(buffer, 32, 16384)},
    {"source", "PATH", "search this code for cues that are never fired; repeatable",
     TEXTS(sources)},
    {"summary", "FILE", "take fired and heard cues from this JSON summary; repeatable",
     TEXTS(summaries)},
    {"recipes", "PATH", "look here for recipes that have outlived their files; repeatable",
     TEXTS(recipes)},
    {"only", "PATTERN", "render only the sounds whose ids match, as in 'ui.*'", TEXT(only)},
    {"replace", "ID", "replace this track", TEXT(replace)},
    {"add", "ID", "add a track with this id", TEXT(add)},
    {"category", "C", "the new track's category (default sfx)", CHOICE(category, category_names)},
    {"path", "FILE", "the new track's file in the library", TEXT(path)},
    {"match", "ID", "take this track's level", TEXT(match)},
    {"origin", "TEXT", "where the recording came from", TEXT(origin)},
    {"author", "TEXT", "who made it", TEXT(author)},
    {"licence", "TEXT", "its licence", TEXT(licence)},
    {"apply", NULL, "write the file and the manifest", FLAG(apply)},
    {"wiring", "FILE", "write the wiring table, as CSV or else Markdown", PAGE(wiring)},
    {"credits", "FILE", "write a Markdown credits page", PAGE(credits)},
    {"junit", "FILE", "write JUnit XML", PAGE(junit)},
    {"github", NULL, "print GitHub annotations", FLAG(github)},
    {"preset", "FILE", "override the built-in defaults", TEXT(preset_path)},
    {"jobs", "N", "threads to use (default: all usable cores)", INT(jobs, 1, MAX_WORKERS),
     .letter = 'j'},
    {"json", NULL, "print one JSON document", FLAG(json)},
    {"quiet", NULL, "print only errors", FLAG(quiet), .letter = 'q'},
    {"help", NULL, "print this help", .kind = OPTION_HELP, .letter = 'h'},
    {"version", NULL, "print the version", .kind = OPTION_VERSION}};

enum { FIRST_LONG_CODE = 256 };

static bool applies(const command *chosen, const option_row *row) {
  size_t length = strlen(row->name);
  for (const char *name = chosen->option_names; *name; name += strspn(name, " ")) {
    size_t span = strcspn(name, " ");
    if (span == length && memcmp(name, row->name, length) == 0)
      return true;
    name += span;
  }
  return row->kind >= OPTION_HELP;
}

static const char *list_choices(const option_row *row, char text[256]) {
  text_buffer out = {text, 256, 0};
  text[0] = '\0';
  for (size_t i = 0; row->choices && row->choices[i]; i++)
    text_append(&out, "%s%s", i == 0 ? "" : row->choices[i + 1] ? ", " : " or ", row->choices[i]);
  return text;
}

void options_print_help(const command *chosen) {
  printf("Usage: earshot %s [OPTION]... %s\n%s.\n\n", chosen->name, chosen->operands,
         chosen->summary);
  for (const option_row *row = rows; row < rows + COUNT(rows); row++) {
    char form[64], choices[256];
    if (!applies(chosen, row))
      continue;
    snprintf(form, sizeof form, "--%s %s", row->name, row->argument ? row->argument : "");
    printf("  %c%c%c %-20s %s%s%s\n", row->letter ? '-' : ' ', row->letter ? row->letter : ' ',
           row->letter ? ',' : ' ', form, row->help, row->choices ? ": " : "",
           list_choices(row, choices));
  }
}

int usage_error(const command *chosen, const char *format, ...) {
  fprintf(stderr, "earshot %s: ", chosen->name);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fprintf(stderr, "\nTry 'earshot %s --help'.\n", chosen->name);
  return EXIT_USAGE;
}

static bool parse_shard(const char *text, struct shard *part) {
  char *end;
  long number = strtol(text, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
  *part = (struct shard){(int)number, (int)count};
  return !*end && number >= 1 && number <= count && count <= INT32_MAX;
}

static const char **text_of(options *given, const option_row *row) {
  return (const char **)(void *)((char *)given + row->offset);
}

// When the name is forgotten, the shell puts an input in its place.
static int take_page(const command *chosen, const option_row *row, const char *path,
                     options *given) {
  if (!*path || strcmp(path, "-") == 0)
    return usage_error(chosen, "--%s takes the name of a file", row->name);
  if (codec_knows_extension(path) || strcasecmp(path_extension(path), ".json") == 0)
    return usage_error(chosen, "--%s writes neither JSON nor audio, so it will not write %s",
                       row->name, path);
  for (const option_row *other = rows; other < rows + COUNT(rows); other++) {
    const char *taken = other->kind == OPTION_PAGE && other != row ? *text_of(given, other) : NULL;
    if (taken && (strcmp(taken, path) == 0 || path_same_file(taken, path)))
      return usage_error(chosen, "--%s and --%s would both write %s", other->name, row->name, path);
  }
  *text_of(given, row) = path;
  return -1;
}

static int take(const command *chosen, const option_row *row, const char *value, options *given) {
  void *target = (char *)given + row->offset;
  char *end, choices[256];
  long number;
  switch (row->kind) {
  case OPTION_HELP:
    options_print_help(chosen);
    return EXIT_SUCCESS;
  case OPTION_VERSION:
    puts("earshot " EARSHOT_VERSION);
    return EXIT_SUCCESS;
  case OPTION_FLAG:
    *(bool *)target = true;
    return -1;
  case OPTION_PAGE:
    return take_page(chosen, row, value, given);
  case OPTION_TEXT:
    *text_of(given, row) = value;
    return *value ? -1 : usage_error(chosen, "--%s is empty", row->name);
  case OPTION_TEXTS:
    if (!list_make_room(&given->memory, target, sizeof value))
      return usage_error(chosen, "out of memory");
    ((text_list *)target)->items[((text_list *)target)->count++] = value;
    return -1;
  case OPTION_SHARD:
    return parse_shard(value, target)
               ? -1
               : usage_error(chosen, "--shard takes I/N with I from 1 to N, not '%s'", value);
  case OPTION_CHOICE:
    *(int *)target = text_choice(value, row->choices);
    return *(int *)target >= 0 ? -1
                               : usage_error(chosen, "--%s takes %s, not '%s'", row->name,
                                             list_choices(row, choices), value);
  default:
    number = strtol(value, &end, 10);
    if (end == value || *end || number < row->min || number > row->max)
      return usage_error(chosen, "--%s takes a whole number from %ld to %ld, not '%s'", row->name,
                         row->min, row->max, value);
    *(int *)target = (int)number;
    return -1;
  }
}

static const option_row *row_for(int code) {
  for (size_t i = 0; i < COUNT(rows); i++)
    if (code == FIRST_LONG_CODE + (int)i || code == rows[i].letter)
      return &rows[i];
  return NULL;
}

static int unknown_option(const command *chosen, const char *word) {
  nearest_word nearest = {.word = word + strspn(word, "-")};
  for (const option_row *row = rows; row < rows + COUNT(rows); row++)
    if (applies(chosen, row))
      nearest_offer(&nearest, row->name);
  return usage_error(chosen, "unknown option '%s'; the nearest is --%s", word, nearest.best);
}

int options_parse(const command *chosen, int argc, char **argv, options *given) {
  struct option table[COUNT(rows) + 1] = {0}, *next = table;
  char letters[2 * COUNT(rows) + 2] = ":";
  text_buffer short_forms = {letters, sizeof letters, 1};
  for (size_t i = 0; i < COUNT(rows); i++) {
    if (!applies(chosen, &rows[i]))
      continue;
    *next++ = (struct option){rows[i].name, rows[i].argument ? required_argument : no_argument,
                              NULL, FIRST_LONG_CODE + (int)i};
    if (rows[i].letter)
      text_append(&short_forms, "%c%s", rows[i].letter, rows[i].argument ? ":" : "");
  }
  *given = (options){.jobs = usable_cores(), .material = -1, .seed = -1, .category = -1};
  for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
    if (code == ':')
      return usage_error(chosen, "%s needs a value", argv[optind - 1]);
    const option_row *row = row_for(code);
    if (!row)
      return unknown_option(chosen, optopt > 0 && optopt < FIRST_LONG_CODE
                                        ? (char[]){'-', (char)optopt, '\0'}
                                        : argv[optind - 1]);
    int status = take(chosen, row, optarg, given);
    if (status >= 0)
      return status;
  }
  given->bits = 16 + 8 * given->bits;
  given->operands = (const char *const *)argv + optind;
  given->operand_count = (size_t)(argc - optind);
  if (given->operand_count < chosen->min_operands || given->operand_count > chosen->max_operands)
    return usage_error(chosen, "expected %s", chosen->operands);
  return -1;
}
