// SDL is loaded on first use: it brings in dozens of libraries, which would double the time that
// every other command takes to start.
#include "device/device.h"

#include <SDL.h>
#include <dlfcn.h>

#define SDL_CALLS(X)                                                                               \
  X(SetHint)                                                                                       \
  X(InitSubSystem)                                                                                 \
  X(Quit)                                                                                          \
  X(GetError)                                                                                      \
  X(GetNumAudioDevices)                                                                            \
  X(GetAudioDeviceName)                                                                            \
  X(OpenAudioDevice)                                                                               \
  X(PauseAudioDevice)                                                                              \
  X(GetAudioDeviceStatus)                                                                          \
  X(CloseAudioDevice)
#define DECLARE_CALL(name) __typeof__(SDL_##name) *name;
#define FIND_CALL(name)                                                                            \
  found = found && (sdl.name = (__typeof__(sdl.name))dlsym(library, "SDL_" #name));

static struct { SDL_CALLS(DECLARE_CALL) } sdl;

static bool no_sound(earshot_error *error, const char *what, const char *cause) {
  return fail(error, EARSHOT_ERROR_SYSTEM,
              "%s (%s); `earshot render` writes the same mix to a file", what, cause);
}

static bool start_sdl(earshot_error *error) {
  void *library = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
  bool found = library;
  SDL_CALLS(FIND_CALL)
  if (!found)
    return no_sound(error, "SDL2 cannot be loaded", dlerror());
  sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  sdl.SetHint("SDL_AUDIO_DEVICE_APP_NAME", "earshot");
  return sdl.InitSubSystem(SDL_INIT_AUDIO) == 0 ||
         no_sound(error, "there is no audio device", sdl.GetError());
}

static void fill(void *user, Uint8 *bytes, int size) {
  device *card = user;
  card->render(card->user, (float *)(void *)bytes, (size_t)size / (2 * sizeof(float)));
}

bool device_open(device *card, earshot_error *error) {
  if (!start_sdl(error))
    return false;
  SDL_AudioSpec wanted = {.freq = card->rate,
                          .format = AUDIO_F32SYS,
                          .channels = 2,
                          .samples = (Uint16)card->buffer,
                          .callback = fill,
                          .userdata = card},
                got;
  card->id = sdl.OpenAudioDevice(card->name, 0, &wanted, &got,
                                 card->rate_is_fixed ? 0 : SDL_AUDIO_ALLOW_FREQUENCY_CHANGE);
  if (!card->id) {
    (void)no_sound(error,
                   card->name ? "that audio device cannot be opened; try --list-devices"
                              : "there is no audio device",
                   sdl.GetError());
    sdl.Quit();
    return false;
  }
  card->rate = got.freq;
  card->rate_is_fixed = true;
  return true;
}

void device_start(device *card) {
  sdl.PauseAudioDevice(card->id, 0);
}

bool device_is_lost(const device *card) {
  return !card->id || sdl.GetAudioDeviceStatus(card->id) == SDL_AUDIO_STOPPED;
}

// SDL is shut down too, since a sound server that restarts needs a new connection.
void device_close(device *card) {
  if (!card->id)
    return;
  sdl.CloseAudioDevice(card->id);
  sdl.Quit();
  card->id = 0;
}

bool device_list(void (*visit)(void *user, const char *name), void *user, earshot_error *error) {
  if (!start_sdl(error))
    return false;
  int count = sdl.GetNumAudioDevices(0);
  for (int i = 0; i < count; i++)
    visit(user, sdl.GetAudioDeviceName(i, 0));
  sdl.Quit();
  return count > 0 || no_sound(error, "there is no audio device", "none is listed");
}
