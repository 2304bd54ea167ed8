#include "base/file.h"
#include "base/text.h"
#include "codec/codec.h"
#include "codec/encoders.h"

const char *const format_names[] = {"wav", "flac", "ogg", "opus", NULL};

comment_list comments_for(const earshot_clip *clip, int rate) {
  static const char *const keys[TAG_COUNT] = {"TITLE", "ARTIST", "COPYRIGHT"};
  comment_list list = {0};
  for (int i = 0; i < TAG_COUNT; i++) {
    if (!clip->tags[i][0])
      continue;
    snprintf(list.text[list.count], sizeof list.text[0], "%s=%s", keys[i], clip->tags[i]);
    text_make_utf8(list.text[list.count++]);
  }
  if (!clip->loop.end)
    return list;
  size_t scale = (size_t)(rate / clip->rate);
  snprintf(list.text[list.count++], sizeof list.text[0], "LOOPSTART=%zu", clip->loop.start * scale);
  snprintf(list.text[list.count++], sizeof list.text[0], "LOOPLENGTH=%zu",
           (clip->loop.end - clip->loop.start) * scale);
  return list;
}

bool encoding_settle(earshot_encoding *encoding, int rate, earshot_error *error) {
  int bits = encoding->bits = encoding->bits ? encoding->bits : 16;
  encoding->quality = encoding->quality ? encoding->quality : 6;
  if ((unsigned)encoding->format > EARSHOT_FORMAT_OPUS || encoding->quality < 1 ||
      encoding->quality > 10 || (bits != 16 && bits != 24 && bits != 32))
    return fail(error, EARSHOT_ERROR_INVALID, "the encoding holds a value that is out of range");
  if (encoding->format == EARSHOT_FORMAT_FLAC && bits == 32)
    return fail(error, EARSHOT_ERROR_INVALID, "FLAC takes 16 or 24 bits, not 32");
  if (encoding->format == EARSHOT_FORMAT_OPUS && rate != 8000 && rate != 12000 && rate != 16000 &&
      rate != 24000 && rate != 48000)
    return fail(error, EARSHOT_ERROR_INVALID,
                "Opus takes 8000, 12000, 16000, 24000 or 48000 Hz, not %d", rate);
  return true;
}

bool codec_encode(const earshot_clip *clip, const earshot_encoding *settled, FILE *stream,
                  earshot_error *error) {
  if (format_is_lossy(settled->format) && clip->channels > 2)
    return fail(error, EARSHOT_ERROR_INVALID,
                "only mono and stereo can be written in a lossy format");
  if (settled->format == EARSHOT_FORMAT_FLAC)
    return encode_flac(clip, settled->bits, stream, error);
  if (settled->format == EARSHOT_FORMAT_OGG)
    return encode_vorbis(clip, settled->quality, stream, error);
  if (settled->format == EARSHOT_FORMAT_OPUS)
    return encode_opus(clip, settled->quality, stream, error);
  wav_writer *writer = wav_open(stream, clip, clip->frames, settled->bits, error);
  bool written = writer && wav_append(writer, clip, error);
  wav_close(writer);
  return written;
}

bool earshot_clip_write(const earshot_clip *clip, const char *path,
                        const earshot_encoding *encoding, earshot_error *error) {
  earshot_encoding settled = encoding ? *encoding : (earshot_encoding){0};
  output_file file;
  return encoding_settle(&settled, clip->rate, error) && output_open(&file, path, error) &&
         output_close(
             &file, codec_encode(clip, &settled, file.stream, error) || output_blame(&file, error),
             error);
}
