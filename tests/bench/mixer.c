// Looping mono voices, spread in space, through earshot and through OpenAL Soft's loopback device.
#define AL_ALEXT_PROTOTYPES
#include "bench/bench.h"
#include "dsp/kernels.h"
#include "engine/state.h"
#include "support/stage.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <stdlib.h>
#include <string.h>

enum { CLIPS = 32, CALLBACK = 256, MOST_VOICES = 1024 };

static float output[2 * CALLBACK];

static size_t clip_frames(int clip) {
  return 48000 + (size_t)clip * 1531;
}
static float pitch_of(int number, bool pitched) {
  return pitched ? 0.8F + 0.45F * (float)(number * 37 % 101) / 101 : 1;
}
static float offset_of(int number) {
  return (float)(number * 61 % 97) / 100;
}
static float x_of(int number) {
  return (float)(number % 21 - 10);
}

// Nanoseconds for one voice's frame, in the quickest of many short runs.
static double time_mixing(void (*render)(void *), void *context, int voices) {
  double best = INFINITY;
  int callbacks = 16384 / voices + 32;
  for (int run = 0; run < 30; run++) {
    double start = seconds_now();
    for (int i = 0; i < callbacks; i++)
      render(context);
    best = fmin(best, seconds_now() - start);
  }
  MUST(output[0] != 0 || output[9] != 0);
  return best * 1e9 / callbacks / CALLBACK / voices;
}

static void render_earshot(void *engine) {
  earshot_render(engine, output, CALLBACK);
}
static void render_openal(void *device) {
  alcRenderSamplesSOFT(device, output, CALLBACK);
}

static double time_earshot(int voices, bool pitched, const kernel_table *table) {
  earshot_engine *engine =
      stage_engine((earshot_config){.limits = {.voices = voices, .sfx = voices}});
  engine->mixer->table = table;
  earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
  for (int i = 0; i < voices; i++) {
    earshot_options options = {.volume = 1,
                               .pitch = pitch_of(i, pitched),
                               .offset = offset_of(i),
                               .loop = true,
                               .has_position = true,
                               .position = {x_of(i), 0, 5}};
    earshot_play_sound(engine, TEXT("%d", i % CLIPS), &options);
  }
  MUST(earshot_get_stats(engine).voices == (size_t)voices);
  double cost = time_mixing(render_earshot, engine, voices);
  earshot_engine_destroy(engine);
  return cost;
}

static double time_openal(int voices, bool pitched, const int16_t *noise) {
  ALCdevice *device = alcLoopbackOpenDeviceSOFT(NULL);
  ALCint attributes[] = {ALC_FORMAT_CHANNELS_SOFT,
                         ALC_STEREO_SOFT,
                         ALC_FORMAT_TYPE_SOFT,
                         ALC_FLOAT_SOFT,
                         ALC_FREQUENCY,
                         48000,
                         ALC_MONO_SOURCES,
                         voices,
                         ALC_HRTF_SOFT,
                         ALC_FALSE,
                         0};
  ALCcontext *context = alcCreateContext(device, attributes);
  MUST(context && alcMakeContextCurrent(context));
  ALuint buffers[CLIPS], sources[MOST_VOICES];
  alGenBuffers(CLIPS, buffers);
  alGenSources(voices, sources);
  for (int i = 0; i < CLIPS; i++)
    alBufferData(buffers[i], AL_FORMAT_MONO16, noise, (ALsizei)clip_frames(i) * 2, 48000);
  for (int i = 0; i < voices; i++) {
    alSourcei(sources[i], AL_BUFFER, (ALint)buffers[i % CLIPS]);
    alSourcei(sources[i], AL_LOOPING, AL_TRUE);
    alSourcef(sources[i], AL_PITCH, pitch_of(i, pitched));
    alSourcef(sources[i], AL_SEC_OFFSET, offset_of(i));
    alSource3f(sources[i], AL_POSITION, x_of(i), 0, 5);
    alSourcePlay(sources[i]);
  }
  MUST(alGetError() == AL_NO_ERROR);
  double cost = time_mixing(render_openal, device, voices);
  alDeleteSources(voices, sources);
  alDeleteBuffers(CLIPS, buffers);
  alcMakeContextCurrent(NULL);
  alcDestroyContext(context);
  alcCloseDevice(device);
  return cost;
}

void bench_mixer(void) {
  const char *tracks = "";
  for (int i = 0; i < CLIPS; i++) {
    write_clip(TEXT("lib/%d.wav", i),
               add_noise(silence(48000, 1, (double)clip_frames(i) / 48000), -12, i, 0, 0));
    tracks = TEXT("%s%s" TRACK("%d", "%d", "sfx", ""), tracks, i ? "," : "", i, i);
  }
  stage_library(tracks, "");
  int16_t *noise = arena_alloc(scratch(), clip_frames(CLIPS), sizeof *noise);
  random_stream random = {1};
  for (size_t i = 0; i < clip_frames(CLIPS); i++)
    noise[i] = (int16_t)random_between(&random, -8000, 8000);
  puts("ns a voice-frame, and how many times faster than OpenAL Soft with its default resampler");
  for (int pitched = 0; pitched < 2; pitched++) {
    for (int voices = 32; voices <= MOST_VOICES; voices *= voices == 32 ? 8 : 4) {
      double openal = time_openal(voices, pitched, noise);
      printf("%4d voices, %-10s OpenAL %.2f", voices, pitched ? "pitched" : "unit pitch", openal);
      for (int level = 0; kernels_at_level(level); level++) {
        double ours = time_earshot(voices, pitched, kernels_at_level(level));
        printf("   %s %.3f (%4.1fx)", kernels_at_level(level)->name, ours, openal / ours);
      }
      putchar('\n');
    }
  }
}
