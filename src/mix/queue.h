// Commands from the control side to the audio thread: a lock-free ring of linked nodes. Only the
// sender allocates, by splicing more nodes into the ring.
#ifndef EARSHOT_MIX_QUEUE_H
#define EARSHOT_MIX_QUEUE_H

#include "base/arena.h"
#include "mix/physical.h"
#include "mix/voice.h"

#include <earshot/physical.h>
#include <stdatomic.h>

typedef enum command_kind {
  COMMAND_START,
  COMMAND_STOP,
  COMMAND_VOLUME,
  COMMAND_SIDES,
  COMMAND_PITCH,
  COMMAND_ACOUSTICS,
  COMMAND_FORGET,
  COMMAND_LISTENING,
  COMMAND_SILENCE_BUSES,
  COMMAND_REVERB,
  COMMAND_DRAIN_REVERB,
  COMMAND_CONTACT,
  COMMAND_CONTACT_VOLUME,
  COMMAND_STOP_CONTACTS
} command_kind;

typedef struct mix_command {
  uint64_t frame; // never earlier than the command before
  command_kind kind;
  uint32_t slot, frames; // how long the change takes
  union {
    voice start;
    float gains[2];
    uint64_t step;
    const pcm *clip;
    uint32_t choice;
    earshot_reverb reverb;
    struct {
      impact hit;
      uint64_t tag;
    } contact;
  };
} mix_command;

typedef struct queue_node {
  mix_command command;
  struct queue_node *next;
} queue_node;

typedef struct command_queue {
  alignas(64) queue_node *writing;
  _Atomic uint64_t sent;
  uint64_t capacity, known_done;
  arena memory;
  alignas(64) queue_node *reading;
  _Atomic uint64_t done;
} command_queue;

// Sender. Makes room for `count` more commands; false when memory runs out.
bool queue_reserve(command_queue *queue, size_t count);

// Sender. Whether at least `limit` commands are waiting.
bool queue_holds(command_queue *queue, size_t limit);

// Sender, after queue_reserve. Returns the value that `done` reaches once it has been carried out.
uint64_t queue_send(command_queue *queue, const mix_command *command);

// Receiver. The oldest command, or NULL.
static inline const mix_command *queue_peek(command_queue *queue) {
  uint64_t done = atomic_load_explicit(&queue->done, memory_order_relaxed);
  return done < atomic_load_explicit(&queue->sent, memory_order_acquire) ? &queue->reading->command
                                                                         : NULL;
}

static inline void queue_pop(command_queue *queue) {
  queue->reading = queue->reading->next;
  atomic_store_explicit(&queue->done, atomic_load_explicit(&queue->done, memory_order_relaxed) + 1,
                        memory_order_release);
}

#endif
