#include "mix/queue.h"

// The receiver's count is fetched only when the last one seen would say yes.
bool queue_holds(command_queue *queue, size_t limit) {
  uint64_t sent = atomic_load_explicit(&queue->sent, memory_order_relaxed);
  if (sent - queue->known_done >= limit)
    queue->known_done = atomic_load_explicit(&queue->done, memory_order_acquire);
  return sent - queue->known_done >= limit;
}

// One node always stays unused, so that `writing` is never one that the receiver is reading.
bool queue_reserve(command_queue *queue, size_t count) {
  if (queue->capacity > count && !queue_holds(queue, queue->capacity - count))
    return true;
  size_t added = MAX(queue->capacity, count + 1);
  queue_node *nodes = arena_alloc(&queue->memory, added, sizeof *nodes);
  if (!nodes)
    return false;
  for (size_t i = 0; i + 1 < added; i++)
    nodes[i].next = &nodes[i + 1];
  if (queue->writing) {
    nodes[added - 1].next = queue->writing->next;
    queue->writing->next = nodes;
  } else {
    queue->reading = queue->writing = nodes[added - 1].next = nodes;
  }
  queue->capacity += added;
  return true;
}

uint64_t queue_send(command_queue *queue, const mix_command *command) {
  queue->writing->command = *command;
  queue->writing = queue->writing->next;
  uint64_t sent = atomic_load_explicit(&queue->sent, memory_order_relaxed) + 1;
  atomic_store_explicit(&queue->sent, sent, memory_order_release);
  return sent;
}
