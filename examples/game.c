// A game in miniature: two seconds of music and sword hits.
//   cc game.c $(pkg-config --cflags --libs earshot-runtime) -o game
//   ./game LIBRARY | aplay -f FLOAT_LE -c 2 -r 48000
#include <earshot/earshot.h>
#include <stdio.h>

enum { RATE = 48000, GAME_FRAME = RATE / 60 };

static void warn(void *user, const char *message) {
  fprintf((FILE *)user, "audio: %s\n", message);
}

int main(int argc, char **argv) {
  earshot_config config = {0};
  config.library = argc > 1 ? argv[1] : ".";
  config.rate = RATE;
  config.log.write = warn;
  config.log.user = stderr;
  earshot_error error;
  earshot_engine *engine = earshot_engine_create(&config, &error);
  if (!engine) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  earshot_load(engine, "music.combat");
  earshot_wait_for_loads(engine); // a real game shows a loading screen instead

  earshot_listener camera = {{0, 8, 0}, {1, 0, 0}, "rts"};
  earshot_set_listener(engine, &camera);
  earshot_play_music(engine, "music.combat", NULL);
  for (int frame = 0; frame < 120; frame++) {
    if (frame % 20 == 0) {
      earshot_options hit = earshot_default_options();
      hit.has_position = true;
      hit.position.x = (float)frame / 3 - 20;
      earshot_play_cue(engine, "combat.hit.sword", &hit);
    }
    earshot_update(engine);

    // In a real game, the device's callback makes this call on the audio thread.
    float samples[2 * GAME_FRAME];
    earshot_render(engine, samples, GAME_FRAME);
    fwrite(samples, sizeof samples, 1, stdout);
  }
  earshot_engine_destroy(engine);
  return 0;
}
