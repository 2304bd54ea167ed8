#include "cli/play/view.h"

#include "base/text.h"
#include "cli/console.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FRAME_MS = 40, METER_FLOOR_DB = -60 };

#define ENTER_PANEL "\033[?1049h\033[?25l\033[?7l"
#define LEAVE_PANEL "\033[?7h\033[?25h\033[?1049l"
#define END_LINE "\033[0m\033[K\n"

void view_open(view *screen, bool quiet, bool json) {
  bool terminal = isatty(STDERR_FILENO) && (json || isatty(STDOUT_FILENO)) &&
                  tcgetpgrp(STDERR_FILENO) == getpgrp();
  *screen = (view){.is_panel = terminal && !quiet,
                   .prints_lines = !terminal && !quiet && !json,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
  screen->reads_keys = screen->is_panel && tcgetattr(STDIN_FILENO, &screen->saved) == 0;
  if (screen->reads_keys) {
    struct termios raw = screen->saved;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    // Suspended, it could not put the terminal back.
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  if (screen->is_panel)
    fputs(ENTER_PANEL, stderr);
}

void view_trace(view *screen, const earshot_trace_entry *entry) {
  pthread_mutex_lock(&screen->lock);
  size_t slot = screen->line_count++ % VIEW_LINES;
  screen->dropped[slot] = entry->outcome != EARSHOT_ACCEPTED;
  snprintf(screen->latest[slot], VIEW_LINE_SIZE, "%8.2f  %-19s %s%s%s", entry->seconds,
           earshot_outcome_name(entry->outcome), entry->cue,
           entry->evicted ? ", stealing from " : "", entry->evicted ? entry->rival : "");
  // Queued, so that a slow reader of the output cannot hold the audio up.
  if (screen->prints_lines && !screen->queue)
    screen->queue = open_memstream(&screen->unprinted, &screen->unprinted_size);
  if (screen->queue) {
    char line[2 * PATH_MAX];
    earshot_trace_print(entry, line, sizeof line);
    fprintf(screen->queue, "%s\n", line);
  }
  pthread_mutex_unlock(&screen->lock);
}

void view_message(view *screen, bool is_error, const char *message) {
  if (!screen->is_panel) {
    (is_error ? console_error : console_note)("%s", message);
    return;
  }
  pthread_mutex_lock(&screen->lock);
  snprintf(screen->message, sizeof screen->message, "%s", message);
  screen->message_is_error = is_error;
  pthread_mutex_unlock(&screen->lock);
}

static void print_queue(view *screen) {
  pthread_mutex_lock(&screen->lock);
  char *lines = screen->queue && fclose(screen->queue) == 0 ? screen->unprinted : NULL;
  screen->queue = NULL;
  pthread_mutex_unlock(&screen->lock);
  if (lines)
    fputs(lines, stdout);
  fflush(stdout);
  free(lines);
}

static const char *colour(const char *code) {
  return getenv("NO_COLOR") ? "" : code;
}

// Names come from users' files, and must not be taken for terminal codes.
static void append_plain(text_buffer *text, const char *line, size_t length) {
  for (size_t i = 0; i < length && line[i]; i++)
    text_append(text, "%c", (unsigned char)line[i] < ' ' ? '?' : line[i]);
}

static void append_meter(text_buffer *text, float *shown, _Atomic float *peak, int width) {
  *shown = fmaxf(atomic_exchange(peak, 0), *shown * 0.8F);
  double db = gain_to_db(*shown);
  int filled = (int)(clamp(1 - db / METER_FLOOR_DB, 0, 1) * width);
  text_append(text, "%s", colour(db > -6 ? "\033[33m" : "\033[32m"));
  for (int i = 0; i < width; i++)
    text_append(text, "%s%c", i == filled ? "\033[0m\033[2m" : "", i < filled ? '#' : '.');
  text_append(text, "\033[0m %6s" END_LINE, LEVEL_TEXT(db > METER_FLOOR_DB ? db : -INFINITY));
}

static void append_clock(text_buffer *text, uint64_t frame, int rate) {
  unsigned long long tenths = frame * 10 / (uint64_t)rate;
  text_append(text, "%llu:%02llu.%llu", tenths / 600, tenths / 10 % 60, tenths % 10);
}

static void append_heading(text_buffer *text, const view_state *state) {
  deck *playing = state->playing;
  earshot_engine *engine = playing->run.engine;
  text_append(text, "\033[H\033[1m");
  append_plain(text, state->title, SIZE_MAX);
  text_append(text, "\033[0m  ");
  append_clock(text, playing->position, engine->rules.rate);
  if (playing->end < engine_frames(engine, MAX_SCENARIO_SECONDS)) {
    text_append(text, " / ");
    append_clock(text, playing->end, engine->rules.rate);
  }
  text_append(text, "  %s" END_LINE "voices %-4u limiter %5s dB   listening %s" END_LINE,
              state->status, playing->meters.voices,
              LEVEL_TEXT(gain_to_db(atomic_exchange(&playing->meters.lowest_gain, 1))),
              earshot_get_listening(engine));
}

static void draw_panel(view *screen, const view_state *state) {
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  int columns = size.ws_col ? size.ws_col : 80, rows = size.ws_row ? size.ws_row : 24,
      width = (int)clamp(columns - 28, 10, 60);
  char bytes[16384];
  text_buffer text = {bytes, sizeof bytes, 0};
  const mix_rules *mix = &state->playing->run.engine->mix;
  append_heading(&text, state);
  for (size_t bus = 0; bus < mix->buses.count; bus++) {
    text_append(&text, "%c %-12.12s %c%c ", bus == state->chosen_bus ? '>' : ' ',
                mix->buses.items[bus].name, state->muted >> bus & 1 ? 'M' : ' ',
                state->soloed >> bus & 1 ? 'S' : ' ');
    append_meter(&text, &screen->levels[bus], &state->playing->meters.bus_peaks[bus], width);
  }
  text_append(&text, "  %-16s", "output");
  append_meter(&text, &screen->levels[MAX_BUSES], &state->playing->meters.peak, width);
  pthread_mutex_lock(&screen->lock);
  size_t message_rows = (strlen(screen->message) + (size_t)columns - 1) / (size_t)columns;
  size_t room =
      (size_t)clamp(rows - 5.0 - (double)(mix->buses.count + message_rows), 0, VIEW_LINES);
  text_append(&text, END_LINE);
  for (size_t age = room; age-- > 0;) {
    size_t slot = (screen->line_count - 1 - age) % VIEW_LINES;
    text_append(&text, "%s", colour(screen->dropped[slot] ? "\033[33m" : ""));
    append_plain(&text, age < screen->line_count ? screen->latest[slot] : "", SIZE_MAX);
    text_append(&text, END_LINE);
  }
  for (size_t row = 0; row < message_rows; row++) {
    text_append(&text, "\033[K%s", colour(screen->message_is_error ? "\033[31m" : "\033[36m"));
    append_plain(&text, screen->message + row * (size_t)columns, (size_t)columns);
    text_append(&text, "\033[0m\n");
  }
  pthread_mutex_unlock(&screen->lock);
  text_append(&text, "\033[2mspace pause  left/right seek  up/down bus  s solo  m mute  l "
                     "listening  q quit\033[0m\033[J");
  fputs(bytes, stderr);
}

void view_draw(view *screen, const view_state *state) {
  if (screen->is_panel)
    draw_panel(screen, state);
  else
    print_queue(screen);
}

static int read_byte(int milliseconds) {
  unsigned char byte;
  if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds) <= 0)
    return KEY_NONE;
  return read(STDIN_FILENO, &byte, 1) == 1 ? byte : 'q';
}

int view_key(const view *screen) {
  if (!screen->reads_keys)
    return poll(NULL, 0, FRAME_MS / 4), KEY_NONE;
  int key = read_byte(FRAME_MS);
  if (key != '\033' || !read_byte(10))
    return key;
  key = read_byte(10);
  return key >= 'A' && key <= 'D' ? KEY_UP + key - 'A' : KEY_NONE;
}

void view_close(view *screen) {
  print_queue(screen);
  if (screen->is_panel)
    fputs(LEAVE_PANEL, stderr);
  if (screen->reads_keys)
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &screen->saved);
  screen->is_panel = screen->reads_keys = false;
}
