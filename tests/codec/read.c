#include "support/expect.h"

#include <sndfile.h>
#include <stdlib.h>

TestSuite(reading, SANDBOXED);

static const char *refusal(const char *path) {
  earshot_error error;
  earshot_clip *clip = earshot_clip_read(path, &error);
  earshot_clip_destroy(clip);
  return clip ? "it was read" : TEXT("%s", error.message);
}

Test(reading, every_format_reads_whole_and_fails_when_cut_short) {
  const int formats[] = {
      SF_FORMAT_WAV | SF_FORMAT_PCM_24,         SF_FORMAT_RF64 | SF_FORMAT_PCM_16,
      SF_FORMAT_W64 | SF_FORMAT_FLOAT,          SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
      SF_FORMAT_CAF | SF_FORMAT_PCM_16,         SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
      SF_FORMAT_OGG | SF_FORMAT_VORBIS,         SF_FORMAT_OGG | SF_FORMAT_OPUS,
      SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III};
  const earshot_clip *clip =
      add_noise(add_tone(silence(48000, 2, 3), 440, -12, 0, 0), -30, 1, 0, 0);
  for (size_t i = 0; i < COUNT(formats); i++) {
    const char *name = TEXT("format-%zu", i);
    write_as(name, clip, formats[i]);
    const earshot_clip *read = read_clip(name);
    expect_equal(read->frames, clip->frames);
    expect_near(tone_db(read, 1, 440, 0, 0), -12, 0.3);
    size_t size;
    const char *bytes = read_bytes(name, &size);
    for (size_t tenths = 3; tenths < 10; tenths += 3) {
      write_bytes(name, bytes, size * tenths / 10);
      expect_contains(refusal(name), "truncated");
    }
  }
}

Test(reading, what_is_not_audio_is_called_by_its_name) {
  const char *cases[][2] = {
      {"", "empty"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"},
      {"these are the notes for the mix", "not audio"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_bytes("sound.mp3", cases[i][0], strlen(cases[i][0]));
    expect_contains(refusal("sound.mp3"), cases[i][1]);
    expect_contains(refusal("sound.mp3"), "sound.mp3");
  }
  earshot_clip *clip = silence(48000, 2, 1);
  clip->plane[1][24000] = NAN;
  write_clip("nan.wav", clip);
  expect_contains(refusal("nan.wav"), "channel 2 holds a NaN at frame 24000");
  clip->plane[1][24000] = -INFINITY;
  write_clip("inf.wav", clip);
  expect_contains(refusal("inf.wav"), "infinite");
  shell("mkfifo pipe.wav");
  expect_contains(refusal("pipe.wav"), "not a regular file");
}

Test(reading, a_chain_is_read_whole_and_damage_is_found) {
  for (int codec = 0; codec < 2; codec++) {
    write_as("link.ogg", add_noise(silence(48000, 1, 1), -12, 1, 0, 0),
             SF_FORMAT_OGG | (codec ? SF_FORMAT_OPUS : SF_FORMAT_VORBIS));
    write_as("other.ogg", silence(48000, 2, 1), SF_FORMAT_OGG | SF_FORMAT_VORBIS);
    shell("cat link.ogg link.ogg >chain.ogg; printf TAG >>chain.ogg; cat link.ogg other.ogg "
          ">mixed.ogg; printf 1234 | dd of=link.ogg bs=1 seek=6000 conv=notrunc");
    expect_equal(read_clip("chain.ogg")->frames, 96000);
    expect_contains(refusal("mixed.ogg"), "format changes at 1.00 s");
    expect_contains(refusal("link.ogg"), "damaged");
  }
}

Test(reading, vorbis_surround_has_its_own_order) {
  write_as("surround.ogg", silence(48000, 8, 0.1), SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  const speaker order[] = {
      SPEAKER_LEFT,           SPEAKER_CENTRE,        SPEAKER_RIGHT,          SPEAKER_LEFT_SURROUND,
      SPEAKER_RIGHT_SURROUND, SPEAKER_LEFT_SURROUND, SPEAKER_RIGHT_SURROUND, SPEAKER_LFE};
  cr_expect_arr_eq(read_clip("surround.ogg")->speakers, order, sizeof order);
}

// libsndfile cannot write loop comments, so two that it can are overwritten in place.
static const char *flac_with(const char *first, const char *second) {
  SNDFILE *file = sf_open(
      "loop.flac", SFM_WRITE,
      &(SF_INFO){.samplerate = 8000, .channels = 1, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16});
  sf_set_string(file, SF_STR_TITLE, "....................");
  sf_set_string(file, SF_STR_ALBUM, "....................");
  sf_writef_float(file, silence(8000, 1, 2)->plane[0], 16000);
  sf_close(file);
  size_t size;
  const char *original = read_bytes("loop.flac", &size);
  char *bytes = memcpy(arena_alloc(scratch(), size, 1), original, size);
  memcpy(memmem(bytes, size, "title=", 6), TEXT("%-26s", first), 26);
  memcpy(memmem(bytes, size, "album=", 6), TEXT("%-26s", second), 26);
  write_bytes("loop.flac", bytes, size);
  return "loop.flac";
}

Test(reading, loop_comments_in_each_spelling) {
  const char *cases[][2] = {{"LOOPSTART=4000", "LOOPLENGTH=12000"},
                            {"loop_start=4000", "Loop_End=16000"},
                            {"LOOPSTART=0:00.5", "LOOPEND=16001"},
                            {"LOOPSTART=4000", "X=1"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    earshot_loop loop = read_clip(flac_with(cases[i][0], cases[i][1]))->loop;
    cr_expect(loop.start == 4000 && loop.end == 16000, "%s %s", cases[i][0], cases[i][1]);
  }
  expect_contains(refusal(flac_with("LOOPSTART=1.5", "X=1")), "LOOPSTART tag");
  expect_contains(refusal(flac_with("LOOPSTART=90000", "X=1")), "only 16000 frames");
}

Test(reading, written_wav_keeps_loop_tags_and_depth) {
  earshot_clip *clip = add_noise(silence(44100, 2, 0.3), -6, 1, 0, 0);
  clip->loop = (earshot_loop){100, 13230};
  snprintf(clip->tags[TAG_ARTIST], CLIP_TAG_SIZE, "The band");
  for (int bits = 16; bits <= 32; bits += 8) {
    cr_assert(earshot_clip_write(clip, "deep/er/out.wav", &(earshot_encoding){.bits = bits}, NULL));
    const earshot_clip *read = read_clip("deep/er/out.wav");
    cr_expect(read->loop.start == 100 && read->loop.end == 13230);
    cr_expect_str_eq(read->tags[TAG_ARTIST], "The band");
    double worst = 0;
    for (size_t i = 0; i < clip->frames; i++)
      worst = fmax(worst, fabsf(read->plane[1][i] - clip->plane[1][i]));
    expect_at_most(worst, bits == 32 ? 0 : 1.5 / (1 << (bits - 1)));
  }
}

Test(reading, files_as_real_tools_save_them) {
  need_corpus();
  char *rows = TEXT("%s", read_bytes(in_corpus("formats/expected.tsv"), NULL));
  strsep(&rows, "\n");
  for (char *row; (row = strsep(&rows, "\n")) && *row;) {
    const char *column[7];
    for (int i = 0; i < 7; i++)
      column[i] = strsep(&row, "\t");
    const char *path = in_corpus(TEXT("formats/%s", column[0]));
    if (strcmp(column[1], "read") != 0 && strstr(refusal(path), "supported"))
      continue;
    const earshot_clip *clip = read_clip(path);
    const size_t found[] = {clip->rate, clip->channels, clip->frames, clip->loop.start,
                            clip->loop.end};
    for (int i = 0; i < 5; i++)
      cr_expect_eq(found[i], strtoul(column[2 + i], NULL, 10), "%s, column %d: %zu", column[0],
                   i + 3, found[i]);
  }
}
