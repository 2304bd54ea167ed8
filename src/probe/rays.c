#include "probe/rays.h"

#include "cue/space.h"

#define CLEARANCE_M 0.01F
#define SPEED_OF_SOUND 343.0

// What each bounce leaves of a path's say in how open the place is.
#define BOUNCE_WEIGHT 0.35

// What an open field scores: half its paths escape at once, and the rest after one bounce.
#define FIELD_SCORE ((1 + BOUNCE_WEIGHT) / 2)

static earshot_vector along(earshot_vector from, earshot_vector direction, double distance) {
  return (earshot_vector){(float)(from.x + direction.x * distance),
                          (float)(from.y + direction.y * distance),
                          (float)(from.z + direction.z * distance)};
}

static earshot_vector unit(earshot_vector v) {
  return along((earshot_vector){0}, v, 1 / fmax(vector_length(v), 1e-9));
}

// Even over the sphere as both shares go from 0 to 1.
static earshot_vector on_sphere(double height_share, double turn_share) {
  double y = 2 * height_share - 1, radius = sqrt(1 - y * y);
  return (earshot_vector){(float)(radius * cos(2 * M_PI * turn_share)), (float)y,
                          (float)(radius * sin(2 * M_PI * turn_share))};
}

static bool cast(tracer *rays, earshot_vector origin, earshot_vector direction, double reach,
                 earshot_hit *hit) {
  rays->rays_left--;
  *hit = (earshot_hit){0};
  return rays->cast(rays->user, origin, direction, (float)reach, hit) && hit->distance >= 0 &&
         hit->distance <= reach &&
         isfinite(vector_length(hit->normal) + hit->absorption + hit->loss_db);
}

static void follow_path(tracer *rays, earshot_vector origin, room_survey *sums) {
  // Steps by the plastic number cover the sphere evenly, so a small doorway is found steadily.
  double number = (double)rays->paths++, weight = 1;
  const earshot_vector first =
      on_sphere(fmod(0.5 + number * 0.7548776662466927, 1), fmod(number * 0.5698402909980532, 1));
  earshot_vector direction = first;
  sums->paths++;
  for (int bounce = 0; bounce <= rays->rules->bounces; bounce++, weight *= BOUNCE_WEIGHT) {
    earshot_hit hit;
    bool hits = cast(rays, origin, direction, rays->rules->reach_m, &hit);
    // The first flight starts in mid-air, so it says nothing of the distance between walls.
    sums->arrivals += bounce > 0;
    sums->absorbed += bounce == 0 ? 0 : hits ? clamp(hit.absorption, 0, 1) : 1;
    if (!hits) {
      sums->escaped += weight;
      sums->outside[0] += weight * first.x;
      sums->outside[1] += weight * first.y;
      sums->outside[2] += weight * first.z;
      return;
    }
    sums->flights += bounce > 0;
    sums->flight_metres += bounce > 0 ? hit.distance : 0;
    origin = along(along(origin, direction, hit.distance), hit.normal, CLEARANCE_M);
    // A point on the sphere that rests on the surface gives Lambert's scattering.
    double height_share = random_between(&rays->random, 0, 1);
    direction = unit(
        along(hit.normal, on_sphere(height_share, random_between(&rays->random, 0, 1)), 0.999));
  }
}

void survey_room(tracer *rays, earshot_vector listener, double keep, room_survey *sums) {
  double *all[] = {&sums->paths,         &sums->escaped,    &sums->outside[0],
                   &sums->outside[1],    &sums->outside[2], &sums->flights,
                   &sums->flight_metres, &sums->arrivals,   &sums->absorbed};
  for (size_t i = 0; i < COUNT(all); i++)
    *all[i] *= keep;
  while (rays->rays_left > rays->rules->bounces)
    follow_path(rays, listener, sums);
}

earshot_surroundings survey_conclude(const room_survey *sums, const struct probe_rules *rules) {
  earshot_surroundings here = {
      .openness = sums->paths > 0 ? (float)fmin(sums->escaped / sums->paths / FIELD_SCORE, 1) : 1};
  if (sums->escaped > 1e-6)
    here.outside = (earshot_vector){(float)(sums->outside[0] / sums->escaped),
                                    (float)(sums->outside[1] / sums->escaped),
                                    (float)(sums->outside[2] / sums->escaped)};
  if (sums->flights < 1)
    return here;
  // Eyring: 60 dB takes as many flights between walls as it takes absorptions to lose it.
  double absorption = clamp(sums->absorbed / sums->arrivals, 0.001, 0.999),
         flight_seconds = sums->flight_metres / sums->flights / SPEED_OF_SOUND;
  here.reverb = (earshot_reverb){
      .decay = (float)(6 * M_LN10 * flight_seconds / -log(1 - absorption)),
      .damping = (float)rules->reverb_damping,
      .level = (float)(rules->reverb_level * (1 - absorption) * (1 - sqrtf(here.openness)))};
  return here;
}

static double loss_between(tracer *rays, earshot_vector from, earshot_vector to) {
  earshot_vector direction = unit(vector_between(from, to));
  // Stopping short spares a sound that lies on a surface from being hidden by it.
  double left = vector_length(vector_between(from, to)) - 5 * CLEARANCE_M, loss_db = 0;
  earshot_hit hit;
  for (int wall = 0; wall < MOST_WALLS && left > 0 && cast(rays, from, direction, left, &hit);
       wall++) {
    loss_db += fmax(hit.loss_db, 0);
    // As little past the face as a float can tell, so that a thin pane hides no wall behind it.
    double step = hit.distance + 1e-4 + 1e-6 * (vector_length(from) + hit.distance);
    from = along(from, direction, step);
    left -= step;
  }
  return loss_db;
}

static bool sees(tracer *rays, earshot_vector from, earshot_vector to) {
  earshot_vector line = vector_between(from, to);
  return !cast(rays, from, unit(line), vector_length(line), &(earshot_hit){0});
}

// Five rays across the emitter, so that it slips behind an edge by degrees.
earshot_acoustics trace_occlusion(tracer *rays, earshot_vector listener, earshot_vector emitter) {
  static const double spots[OCCLUSION_SPOTS][2] = {{0, 0}, {-1, 0}, {1, 0}, {-0.5, 1}, {0.5, 1}};
  earshot_vector line = vector_between(listener, emitter),
                 side = unit((earshot_vector){-line.z, 0, line.x});
  double radius = rays->rules->emitter_radius_m, gain = 0, blocked = 0, centre_db = 0;
  for (size_t i = 0; i < COUNT(spots); i++) {
    earshot_vector spot = along(along(emitter, side, spots[i][0] * radius),
                                (earshot_vector){0, 1, 0}, spots[i][1] * radius);
    double loss_db = loss_between(rays, listener, spot);
    // Beside a wall or a ceiling a spot may lie in it, and is then no part of the sound.
    if (i == 0)
      centre_db = loss_db;
    else if (loss_db != centre_db && !sees(rays, emitter, spot))
      loss_db = centre_db;
    gain += db_to_gain(-loss_db);
    blocked += loss_db > 0;
  }
  double share = blocked / OCCLUSION_SPOTS;
  return (earshot_acoustics){.loss_db = (float)-gain_to_db(gain / OCCLUSION_SPOTS),
                             .lowpass_hz =
                                 share > 0 ? (float)(rays->rules->wall_hz / (share * share)) : 0,
                             .send = 1};
}
