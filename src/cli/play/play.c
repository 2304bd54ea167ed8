#include "cli/console.h"
#include "cli/play/subject.h"
#include "cli/play/view.h"
#include "cli/summary.h"
#include "device/device.h"
#include "device/transport.h"
#include "engine/residency.h"
#include "engine/tally.h"
#include "schema/document.h"

#include <signal.h>
#include <time.h>

enum { DEFAULT_BUFFER = 512, SEEK_SECONDS = 5, POLLS_A_RETRY = 8 };

#define PAUSE_FADE_SECONDS 0.01
#define QUIT_FADE_SECONDS 0.15
#define LEAD_SECONDS 0.1
#define POLL_SECONDS 0.15

static volatile sig_atomic_t interrupted;

static void note_signal(int number) {
  interrupted = number;
}

typedef struct session {
  const options *given;
  clip_cache cache;
  device card;
  transport tape;
  view screen;
  view_state shown;
  deck *leaving;           // closed once the callback has let go of it
  earshot_error complaint; // about the files as they are now
  int polls;
  char listening[128];
  uint64_t stamp, loaded_stamp, late_commands;
  int seek_steps;
  bool quitting;
  double polled_at;
} session;

static void show_warning(void *screen, const char *message) {
  char line[1100];
  snprintf(line, sizeof line, "warning: %s", message);
  view_message(screen, false, line);
}

static void show_outcome(void *screen, const earshot_trace_entry *entry) {
  view_trace(screen, entry);
}

static void apply_monitoring(session *live, deck *target) {
  engine_silence_buses(target->run.engine,
                       live->shown.soloed ? ~live->shown.soloed : live->shown.muted);
}

// A deck wound to `frame` and ready to start. What it passes on the way is not shown.
static deck *open_deck(session *live, uint64_t frame, const deck *again, earshot_error *error) {
  playback_options wanted = playback_options_from(live->given);
  wanted.again = again ? &again->run : NULL;
  wanted.rate = live->card.rate;
  wanted.cache = &live->cache;
  wanted.log = (earshot_log){again || live->complaint.status ? NULL : show_warning, &live->screen};
  wanted.trace = (earshot_trace){show_outcome, &live->screen};
  wanted.tap.stems = live->screen.is_panel;
  if (live->listening[0])
    wanted.listening = live->listening;
  deck *opened = subject_open(live->given, wanted, error);
  if (!opened)
    return NULL;
  apply_monitoring(live, opened);
  opened->run.engine->trace.write = NULL;
  deck_wind(opened, frame);
  return opened;
}

static bool start_deck(session *live, deck *opened, earshot_error *error) {
  opened->run.engine->trace.write = show_outcome;
  return deck_start(
      opened, seconds_to_frames(LEAD_SECONDS, live->card.rate) + 2 * (uint64_t)live->card.buffer,
      error);
}

// A file that played before and now fails to load was saved badly.
static bool keeps_its_tracks(deck *before, deck *after, earshot_error *error) {
  EACH(entry, after->run.engine->source.files.tracks)
    if (engine_residency(after->run.engine, entry) == FAILED &&
        earshot_is_decoded(before->run.engine, entry->id))
      return fail(error, EARSHOT_ERROR_AUDIO, "%s no longer loads", entry->path);
  return true;
}

// With `in_step`, the files are read again and the new deck catches up with the old, which plays
// on meanwhile. Without, it is the version that is playing, from another place.
static bool replace_deck(session *live, uint64_t frame, bool in_step) {
  earshot_error error;
  deck *before = live->shown.playing,
       *after = open_deck(live, frame, in_step ? NULL : before, &error);
  for (int pass = 0; after && in_step && pass < 3; pass++)
    deck_wind(after, before->position);
  if (!after || !keeps_its_tracks(before, after, &error) || !start_deck(live, after, &error)) {
    if (strcmp(error.message, live->complaint.message) != 0)
      view_message(&live->screen, true, error.message);
    live->complaint = error;
    deck_close(after);
    return false;
  }
  live->leaving = before;
  live->shown.playing = after;
  live->tape.in_step = in_step;
  live->tape.next = after;
  return true;
}

static void next_listening(session *live) {
  earshot_engine *engine = live->shown.playing->run.engine;
  size_t next = (size_t)(listening_named(&engine->mix, earshot_get_listening(engine)) + 1) %
                engine->mix.listening.count;
  snprintf(live->listening, sizeof live->listening, "%s", engine->mix.listening.items[next].name);
  earshot_set_listening(engine, live->listening);
}

static void take_key(session *live, int key) {
  view_state *shown = &live->shown;
  size_t buses = shown->playing->run.engine->mix.buses.count;
  if (key == 'q')
    live->quitting = true;
  if (key == ' ')
    transport_pause(&live->tape, !live->tape.paused, PAUSE_FADE_SECONDS);
  if (key == 'l')
    next_listening(live);
  if (key == KEY_LEFT || key == KEY_RIGHT)
    live->seek_steps += key == KEY_RIGHT ? 1 : -1;
  if (key == KEY_UP || key == KEY_DOWN)
    shown->chosen_bus = (shown->chosen_bus + (key == KEY_DOWN ? 1 : buses - 1)) % buses;
  if (key == 's' || key == 'm') {
    *(key == 's' ? &shown->soloed : &shown->muted) ^= 1U << shown->chosen_bus;
    apply_monitoring(live, shown->playing);
  }
}

// A file is reloaded once it has stopped changing, since editors save in several steps.
static void watch_files(session *live) {
  uint64_t stamp = subject_stamp(live->shown.playing, live->given);
  bool settled = stamp == live->stamp;
  live->stamp = stamp;
  // What mends a bad save may be a file that is not watched yet, so it is tried now and then.
  bool retries = live->complaint.status && ++live->polls % POLLS_A_RETRY == 0;
  if (!settled || (stamp == live->loaded_stamp && !retries))
    return;
  live->loaded_stamp = stamp;
  deck *before = live->shown.playing;
  if (!replace_deck(live, before->position, true))
    return;
  live->complaint = (earshot_error){0};
  view_message(&live->screen, false, "reloaded");
  // The new deck may read other files. If one of the old ones changed meanwhile, go round again.
  if (subject_stamp(before, live->given) == stamp)
    live->stamp = live->loaded_stamp = subject_stamp(live->shown.playing, live->given);
}

static void reopen_if_lost(session *live) {
  if (!device_is_lost(&live->card))
    return;
  if (live->card.id)
    view_message(&live->screen, false, "the audio device was lost; waiting for it");
  device_close(&live->card);
  if (!device_open(&live->card, NULL))
    return;
  view_message(&live->screen, false, "the audio device is back");
  device_start(&live->card);
}

static bool time_to_poll(session *live) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
  if (now - live->polled_at < POLL_SECONDS)
    return false;
  live->polled_at = now;
  return true;
}

static void retire(session *live) {
  if (live->leaving)
    live->late_commands += live->leaving->run.engine->mixer->late_commands;
  deck_close(live->leaving);
  live->leaving = NULL;
}

// False once it is over.
static bool tend(session *live) {
  deck *playing = live->shown.playing;
  bool polls = time_to_poll(live);
  if (polls)
    reopen_if_lost(live);
  if (live->tape.next)
    return true;
  retire(live);
  // The device still holds a few buffers when the last frame is handed over.
  bool ended =
      live->tape.frames_past_end > 3 * (uint64_t)live->card.buffer + (uint64_t)live->card.rate / 10;
  if (live->seek_steps) {
    double target =
        (double)playing->position + (double)live->seek_steps * SEEK_SECONDS * live->card.rate;
    live->seek_steps = 0;
    replace_deck(live, (uint64_t)fmax(target, 0), false);
  } else if (live->given->loop && playing->position >= playing->end) {
    return replace_deck(live, 0, false);
  } else if (ended) {
    return false;
  } else if (polls && live->given->watch) {
    watch_files(live);
  }
  return true;
}

static void play_through(session *live) {
  live->stamp = live->loaded_stamp = subject_stamp(live->shown.playing, live->given);
  transport_init(&live->tape, live->shown.playing, live->card.rate);
  device_start(&live->card);
  while (!interrupted && !live->quitting && !ferror(stdout) && tend(live)) {
    live->shown.status = !live->card.id ? "no device" : live->tape.paused ? "paused" : "playing";
    view_draw(&live->screen, &live->shown);
    take_key(live, view_key(&live->screen));
  }
  transport_pause(&live->tape, true, QUIT_FADE_SECONDS);
  for (int waited = 0; waited < 200 && !live->tape.silent && !device_is_lost(&live->card); waited++)
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  // A little longer, so that the device has played the fade out.
  if (live->tape.silent)
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

static json_t *summary_of(session *live) {
  deck *played = live->shown.playing;
  // This gives any request that is still waiting for a load its outcome.
  earshot_stop_all(played->run.engine, 0);
  json_t *summary = json_with(
      engine_summary(played->run.engine), "output",
      json_pack("{sIsi}", "frames", (json_int_t)played->position, "rate", live->card.rate));
  uint64_t late = live->late_commands + played->run.engine->mixer->late_commands;
  summary = json_with(summary, "late_commands", json_integer((json_int_t)late));
  summary = json_with(summary, "underruns", json_integer((json_int_t)live->tape.underruns));
  return json_with(summary, "worst_callback_ms",
                   json_rounded((double)live->tape.slowest_nanoseconds / 1e6, 3));
}

static bool open_card(session *live, earshot_error *error) {
  arena memory = {0};
  engine_rules rules;
  int rate;
  bool read = subject_rate(live->given, &rate, error) &&
              engine_rules_read(live->given->preset, &rules, &memory, error);
  arena_free(&memory);
  if (!read)
    return false;
  live->card = (device){.name = live->given->device,
                        .rate = rate ? rate : rules.rate,
                        .rate_is_fixed = rate,
                        .buffer = live->given->buffer ? live->given->buffer : DEFAULT_BUFFER,
                        .render = transport_render,
                        .user = &live->tape};
  return device_open(&live->card, error);
}

static void add_name(void *names, const char *name) {
  *(json_t **)names = json_with_item(*(json_t **)names, json_text(name));
}

static int list_devices(const options *given) {
  earshot_error error;
  json_t *names = json_array();
  bool listed = device_list(add_name, &names, &error);
  json_t *document = json_with(json_object(), "devices", names);
  if (listed && given->json)
    document_print(document, stdout);
  for (size_t i = 0; document && !given->json && i < json_array_size(names); i++)
    puts(json_string_value(json_array_get(names, i)));
  json_decref(document);
  return listed ? 0 : console_fail(&error);
}

static int run(const options *given) {
  earshot_error error = {EARSHOT_ERROR_MEMORY, "out of memory"};
  if (given->list_devices)
    return list_devices(given);
  if (given->cue ? !given->library || given->operand_count : !given->operand_count)
    return usage_error(&play_command, "give a scenario, an audio file, or --library with --cue");
  session live = {.given = given,
                  .cache = CLIP_CACHE_INIT,
                  .shown.title = given->cue ? given->cue : given->operands[0]};
  const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t i = 0; i < COUNT(signals); i++)
    signal(signals[i], note_signal);
  bool ready = open_card(&live, &error);
  view_open(&live.screen, given->quiet || !ready, given->json);
  ready = ready && (live.shown.playing = open_deck(&live, 0, NULL, &error)) &&
          start_deck(&live, live.shown.playing, &error);
  if (ready)
    play_through(&live);
  device_close(&live.card);
  retire(&live);
  json_t *summary = ready ? summary_of(&live) : NULL;
  deck_close(live.shown.playing);
  view_close(&live.screen);
  cache_free(&live.cache);
  return ready ? print_summary(summary, given) : console_fail(&error);
}

const command play_command = {"play",
                              "SCENARIO | FILE | --library DIR --cue ID",
                              "Play a scenario, a file as mastered, or a cue",
                              "cue library material watch loop device list-devices buffer seed "
                              "listening preset jobs json quiet",
                              0,
                              1,
                              run};
