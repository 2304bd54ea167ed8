// What `play` shows: a live panel on a terminal, and plain lines anywhere else.
#ifndef EARSHOT_CLI_PLAY_VIEW_H
#define EARSHOT_CLI_PLAY_VIEW_H

#include "scenario/deck.h"

#include <termios.h>

enum { VIEW_LINES = 8, VIEW_LINE_SIZE = 400 };
enum { KEY_NONE = 0, KEY_UP = 256, KEY_DOWN, KEY_RIGHT, KEY_LEFT };

typedef struct view_state {
  const char *title, *status;
  deck *playing;
  size_t chosen_bus;
  uint32_t muted, soloed;
} view_state;

typedef struct view {
  bool is_panel, prints_lines, reads_keys;
  struct termios saved;
  pthread_mutex_t lock; // the scheduler's thread adds lines
  char latest[VIEW_LINES][VIEW_LINE_SIZE], message[1024];
  bool dropped[VIEW_LINES], message_is_error;
  size_t line_count;
  char *unprinted;
  size_t unprinted_size;
  FILE *queue;
  float levels[MAX_BUSES + 1];
} view;

void view_open(view *screen, bool quiet, bool json);

// These two may be called from any thread.
void view_trace(view *screen, const earshot_trace_entry *entry);
void view_message(view *screen, bool is_error, const char *message);

void view_draw(view *screen, const view_state *state);

// Waits a moment for a key.
int view_key(const view *screen);

// Puts the terminal back as it was.
void view_close(view *screen);

#endif
