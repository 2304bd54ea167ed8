#include "engine/contacts.h"

#include "engine/capture.h"
#include "engine/ledger.h"
#include "engine/tally.h"
#include "schema/map.h"

enum { INBOX_SIZE = 8192 };

// Tags above those of any instance.
#define CONTACT_TAG ((uint64_t)1 << 63)

typedef struct posted {
  int materials[2]; // an unknown one is the count of materials
  float impulse, size;
  bool has_position;
  earshot_vector position;
  const char *file;
  int line;
  char unknown[32]; // the name of a material that the preset lacks
} posted;

// A contact's level as two falling lines, for its loudest mode and its longest, in nepers.
typedef struct ringing {
  uint64_t struck, ends, tag;
  float level[2], fall[2];
  tally *tally;
} ringing;

// A slot of the inbox may be filled while `turn` is twice the lap, and read when it is one more.
typedef struct inbox_slot {
  _Atomic uint64_t turn;
  posted contact;
} inbox_slot;

struct contact_ledger {
  ringing *pool;
  size_t next_slot;
  uint64_t serial, taken;
  random_stream *random; // for each material, so that one's hits leave the others' alone
  tally **tallies;
  _Atomic uint64_t posted, overflowed;
  inbox_slot inbox[INBOX_SIZE];
};

bool contacts_create(earshot_engine *engine) {
  size_t materials = engine->physical.materials.count;
  struct contact_ledger *ledger = engine->contacts =
      arena_alloc(&engine->memory, 1, sizeof *ledger);
  if (!ledger)
    return false;
  ledger->pool =
      arena_alloc(&engine->memory, (size_t)engine->physical.contacts.pool, sizeof *ledger->pool);
  ledger->random = arena_alloc(&engine->memory, materials, sizeof *ledger->random);
  ledger->tallies = arena_alloc(&engine->memory, materials + 1, sizeof(tally *));
  for (size_t i = 0; ledger->random && i < materials; i++)
    ledger->random[i].state = hash_text(engine->seed, engine->physical.materials.items[i].name);
  return ledger->pool && ledger->random && ledger->tallies;
}

static float sliders_gain(const earshot_engine *engine) {
  return engine->sliders[EARSHOT_SLIDER_SFX] * engine->sliders[EARSHOT_SLIDER_MASTER];
}

void contacts_send_volume(earshot_engine *engine) {
  if (engine->contacts->serial)
    engine_send(engine, (mix_command){.kind = COMMAND_CONTACT_VOLUME,
                                      .frames = engine->ramp_frames,
                                      .gains = {sliders_gain(engine)}});
}

void contacts_stop_all(earshot_engine *engine, uint32_t frames) {
  if (!engine->contacts->serial)
    return;
  engine_send(engine, (mix_command){.kind = COMMAND_STOP_CONTACTS, .frames = frames});
  for (ringing *body = engine->contacts->pool;
       body < engine->contacts->pool + engine->physical.contacts.pool; body++)
    body->ends = MIN(body->ends, engine->now + frames);
}

static float level_now(const ringing *body, uint64_t now) {
  float age = (float)(int64_t)(now - body->struck);
  return MAX(body->level[0] - body->fall[0] * age, body->level[1] - body->fall[1] * age);
}

// A slot that has rung out or, failing that, the quietest.
static ringing *find_slot(const earshot_engine *engine) {
  struct contact_ledger *ledger = engine->contacts;
  size_t size = (size_t)engine->physical.contacts.pool;
  ringing *quietest = ledger->pool;
  float lowest = INFINITY;
  for (size_t i = 0, at = ledger->next_slot; i < size; i++, at = at + 1 < size ? at + 1 : 0) {
    ringing *body = &ledger->pool[at];
    if (body->ends <= engine->now)
      return body;
    float level = level_now(body, engine->now);
    quietest = level < lowest ? body : quietest;
    lowest = MIN(lowest, level);
  }
  return quietest;
}

static ringing describe(const earshot_engine *engine, const impact *hit,
                        const impact_modes *struck) {
  const body_mode *lines[2] = {struck->modes, struck->modes};
  for (size_t m = 1; m < struck->count; m++)
    lines[0] = struck->modes[m].gain > lines[0]->gain ? &struck->modes[m] : lines[0];
  ringing body = {.struck = engine->now, .ends = engine->now + struck->frames[0]};
  for (int i = 0; i < 2; i++) {
    body.level[i] = logf((float)lines[i]->gain * MAX(hit->sides[0], hit->sides[1]));
    body.fall[i] = (float)(3 * M_LN10 / (lines[i]->decay * engine->rules.rate));
  }
  return body;
}

static earshot_outcome admit_contact(earshot_engine *engine, const posted *contact, tally *counts,
                                     earshot_trace_entry *entry) {
  struct contact_ledger *ledger = engine->contacts;
  int unknown = (int)engine->physical.materials.count;
  if (contact->materials[0] == unknown || contact->materials[1] == unknown)
    return EARSHOT_UNBOUND;
  entry->resource =
      engine->physical.materials.items[contact->materials[contact->materials[1] >= 0]].name;
  random_stream random = ledger->random[contact->materials[0]];
  const earshot_vector *position =
      contact->has_position && engine->has_listener ? &contact->position : NULL;
  impact hit = {random_next(&random),
                {contact->materials[0], contact->materials[1]},
                contact->impulse,
                contact->size,
                air_corner_hz(engine, position),
                {1, 1}};
  if (position)
    space_gains(&engine->rules.space, &engine->listener, *position, hit.sides);
  entry->out_of_earshot = hit.sides[0] + hit.sides[1] == 0;
  impact_modes struck = {.count = 0};
  if (is_audible(engine, hit.sides, sliders_gain(engine) * hit.impulse))
    impact_excite(&engine->physical, &hit, engine->rules.rate, &struck);
  if (!struck.count)
    return EARSHOT_MUTED;
  ringing body = describe(engine, &hit, &struck), *slot = find_slot(engine);
  bool steals = slot->ends > engine->now;
  entry->rival = steals ? slot->tally->id : NULL;
  if (steals && level_now(slot, engine->now) >= level_now(&body, engine->now))
    return EARSHOT_CATEGORY_PRIORITY;
  if (!engine->setup.on_timeline &&
      queue_holds(&engine->mixer->queue, (size_t)engine->rules.queue_commands +
                                             2 * (size_t)engine->physical.contacts.pool))
    return EARSHOT_QUEUE_FULL;
  if (steals)
    tally_steal(engine, slot->tally, entry->evicted = slot->tag, counts->id);
  body.tally = counts;
  entry->handle = body.tag = CONTACT_TAG | ++ledger->serial;
  if (ledger->serial == 1)
    contacts_send_volume(engine);
  *slot = body;
  ledger->next_slot = (size_t)(slot - ledger->pool + 1) % (size_t)engine->physical.contacts.pool;
  ledger->random[contact->materials[0]] = random;
  engine->ledger.last_end = MAX(engine->ledger.last_end, body.ends);
  engine_send(engine, (mix_command){.kind = COMMAND_CONTACT,
                                    .slot = (uint32_t)(slot - ledger->pool),
                                    .contact = {hit, body.tag}});
  return EARSHOT_ACCEPTED;
}

static tally *tally_of(earshot_engine *engine, int material) {
  tally **counts = &engine->contacts->tallies[material];
  char id[256] = "contact";
  if (!*counts && (size_t)material < engine->physical.materials.count)
    snprintf(id, sizeof id, "contact.%s", engine->physical.materials.items[material].name);
  return *counts ? *counts : (*counts = tally_named(engine, id));
}

static void capture_contact(earshot_engine *engine, const posted *contact) {
  const material_rule *materials = engine->physical.materials.items;
  json_t *names = json_pack("[s]", materials[contact->materials[0]].name);
  if (contact->materials[1] >= 0)
    names = json_with_item(names, json_string(materials[contact->materials[1]].name));
  json_t *event =
      json_pack("{sosfsf}", "contact", names, "impulse", contact->impulse, "size", contact->size);
  capture_event(engine, contact->has_position
                            ? json_with(event, "position", capture_vector(contact->position))
                            : event);
}

static void take(earshot_engine *engine, const posted *contact, const char *reason) {
  request asked = {.tally = tally_of(engine, contact->materials[0]),
                   .file = contact->file,
                   .line = contact->line,
                   .options.reason = reason,
                   .unknown_material = contact->unknown};
  earshot_trace_entry entry = {0};
  if (!asked.tally)
    return;
  entry.outcome = admit_contact(engine, contact, asked.tally, &entry);
  tally_outcome(engine, &asked, &entry);
  if (engine->capture && entry.outcome != EARSHOT_UNBOUND && entry.outcome != EARSHOT_QUEUE_FULL)
    capture_contact(engine, contact);
}

void contacts_catch_up(earshot_engine *engine) {
  struct contact_ledger *ledger = engine->contacts;
  for (inbox_slot *slot; slot = &ledger->inbox[ledger->taken % INBOX_SIZE],
                         slot->turn == ledger->taken / INBOX_SIZE * 2 + 1;
       ledger->taken++) {
    take(engine, &slot->contact, NULL);
    slot->turn++;
  }
  for (; ledger->overflowed; ledger->overflowed--) {
    request lost = {.tally = tally_of(engine, (int)engine->physical.materials.count)};
    if (lost.tally)
      tally_outcome(engine, &lost, &(earshot_trace_entry){.outcome = EARSHOT_QUEUE_FULL});
  }
}

static void leave_in_inbox(struct contact_ledger *ledger, const posted *contact) {
  for (uint64_t ticket = ledger->posted;;) {
    inbox_slot *slot = &ledger->inbox[ticket % INBOX_SIZE];
    if (slot->turn < ticket / INBOX_SIZE * 2) {
      ledger->overflowed++;
      return;
    }
    if (!atomic_compare_exchange_weak(&ledger->posted, &ticket, ticket + 1))
      continue;
    slot->contact = *contact;
    slot->turn++;
    return;
  }
}

static int material_named(const earshot_engine *engine, const char *name) {
  int index = name ? map_find(MAP(engine->physical.materials), name) : -1;
  return index < 0 ? (int)engine->physical.materials.count : index;
}

void engine_contacts(earshot_engine *engine, const earshot_contact *contacts, size_t count,
                     const earshot_trace_entry *source) {
  bool inside = engine_try_enter(engine);
  for (const earshot_contact *given = contacts; given < contacts + count; given++) {
    posted contact = {{material_named(engine, given->material),
                       given->other ? material_named(engine, given->other) : -1},
                      given->impulse > 0 ? MIN(given->impulse, (float)MAX_IMPULSE) : 0,
                      given->size > 0 ? (float)clamp(given->size, 1 / MAX_SIZE, MAX_SIZE) : 1,
                      given->has_position && vector_is_finite(given->position),
                      given->position,
                      source->file,
                      source->line,
                      ""};
    int unknown = (int)engine->physical.materials.count;
    const char *name = contact.materials[0] == unknown   ? given->material
                       : contact.materials[1] == unknown ? given->other
                                                         : NULL;
    if (name)
      snprintf(contact.unknown, sizeof contact.unknown, "%s", name);
    if (inside)
      take(engine, &contact, source->reason);
    else
      leave_in_inbox(engine->contacts, &contact);
  }
  if (inside)
    engine_leave(engine);
}

void earshot_contacts(earshot_engine *engine, const earshot_contact *contacts, size_t count,
                      const char *file, int line) {
  engine_contacts(engine, contacts, count, &(earshot_trace_entry){.file = file, .line = line});
}
