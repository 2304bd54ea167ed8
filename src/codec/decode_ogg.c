// An Ogg file is a chain of links. Each is checked for damage, then decoded on its own.
#include "codec/decoders.h"

#include <stdlib.h>
#include <string.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

enum { OPUS_RATE = 48000, READ_FRAMES = 1 << 16 };

typedef enum ogg_codec { CODEC_OTHER, CODEC_VORBIS, CODEC_OPUS, CODEC_FLAC } ogg_codec;

typedef struct ogg_link {
  int64_t size;
  ogg_codec codec;
  ogg_sync_state sync;
  ogg_stream_state headers; // the audio stream, as far as its comments
  int packets;
  long next_page;
  bool ended;
  ogg_packet comments;
} ogg_link;

static ogg_codec codec_of(const ogg_page *page) {
  static const char *const marks[] = {
      [CODEC_VORBIS] = "\1vorbis", [CODEC_OPUS] = "OpusHead", [CODEC_FLAC] = "\177FLAC"};
  for (ogg_codec codec = CODEC_VORBIS; codec <= CODEC_FLAC && page->body_len >= 8; codec++)
    if (memcmp(page->body, marks[codec], strlen(marks[codec])) == 0)
      return codec;
  return CODEC_OTHER;
}

static bool take_page(ogg_link *link, ogg_page *page, earshot_error *error) {
  if (!link->codec && ogg_page_bos(page) && (link->codec = codec_of(page)) != CODEC_OTHER) {
    if (ogg_stream_init(&link->headers, ogg_page_serialno(page)) != 0)
      return fail_memory(error);
    link->next_page = ogg_page_pageno(page);
  }
  if (!link->codec && !ogg_page_bos(page))
    return fail_audio(error, "it is an Ogg file with neither Vorbis nor Opus audio");
  if (!link->codec || ogg_page_serialno(page) != link->headers.serialno)
    return true;
  if (ogg_page_pageno(page) != link->next_page++)
    return fail_audio(error, "it is damaged: Ogg page %ld is missing", link->next_page - 1);
  link->ended = ogg_page_eos(page);
  if (link->packets < 2 && ogg_stream_pagein(&link->headers, page) != 0)
    return fail_memory(error);
  while (link->packets < 2 && ogg_stream_packetout(&link->headers, &link->comments) == 1)
    link->packets++;
  return true;
}

// Reads on from the window's position to the end of the link that starts there.
static bool scan_link(window *view, ogg_link *link, earshot_error *error) {
  enum { READ_SIZE = 16384 };
  int64_t start = view->start + view->position;
  while (!link->ended) {
    ogg_page page;
    long size = ogg_sync_pageseek(&link->sync, &page);
    if (size < 0)
      return fail_audio(error, "it is damaged: the Ogg page at byte %lld fails its checksum",
                        (long long)(start + link->size));
    link->size += size;
    if (size > 0 && !take_page(link, &page, error))
      return false;
    if (size > 0)
      continue;
    char *bytes = ogg_sync_buffer(&link->sync, READ_SIZE);
    if (!bytes)
      return fail_memory(error);
    size_t count = window_read(view, bytes, READ_SIZE);
    if (!count)
      return fail_audio(error,
                        "it is truncated: the Ogg stream stops at byte %lld with no end mark",
                        (long long)(view->start + view->size));
    ogg_sync_wrote(&link->sync, (long)count);
  }
  return true;
}

static size_t vorbis_read(void *bytes, size_t size, size_t count, void *view) {
  return window_read(view, bytes, size * count) / size;
}
static int vorbis_seek(void *view, ogg_int64_t offset, int whence) {
  return window_seek(view, offset, whence) < 0 ? -1 : 0;
}
static long vorbis_tell(void *view) {
  return ((window *)view)->position;
}

static bool open_vorbis(window *view, OggVorbis_File *file) {
  return ov_open_callbacks(view, file, NULL, 0,
                           (ov_callbacks){vorbis_read, vorbis_seek, NULL, vorbis_tell}) == 0;
}

static void put_planes(earshot_clip *clip, size_t first, size_t count, float *const *planes) {
  for (int c = 0; c < clip->channels; c++)
    memcpy(clip->plane[c] + first, planes[c], count * sizeof(float));
}

// A seek trusts the positions that pages claim, so each is checked against what was decoded.
static bool decode_vorbis_span(window view, earshot_clip *clip, span frames) {
  OggVorbis_File file;
  if (!open_vorbis(&view, &file))
    return false;
  float **planes;
  size_t at = frames.first;
  bool in_step = !at || ov_pcm_seek(&file, (ogg_int64_t)at) == 0;
  while (in_step && at < frames.end) {
    long count =
        ov_read_float(&file, &planes, (int)MIN(frames.end - at, (size_t)READ_FRAMES), NULL);
    in_step = count > 0 && ov_pcm_tell(&file) == (ogg_int64_t)at + count;
    if (in_step)
      put_planes(clip, at, (size_t)count, planes);
    at += (size_t)count;
  }
  in_step = in_step && (at < clip->frames || ov_read_float(&file, &planes, 1, NULL) == 0);
  ov_clear(&file);
  return in_step;
}

static bool read_vorbis_samples(const window *view, OggVorbis_File *file, earshot_clip *clip,
                                earshot_error *error) {
  size_t promised = (size_t)ov_pcm_total(file, -1);
  const vorbis_info *info = ov_info(file, -1);
  if (!decoder_begin(clip, info->channels, (int)info->rate, error) ||
      !clip_length_allowed(promised, clip->channels, clip->rate, error))
    return false;
  decoder_use_vorbis_order(clip);
  if (decode_in_spans(view, clip, promised, decode_vorbis_span))
    return true;
  float **planes;
  for (long count; (count = ov_read_float(file, &planes, READ_FRAMES, NULL)) != 0;) {
    if (count < 0)
      return fail_audio(error, "it is damaged at %.2f s", (double)clip->frames / clip->rate);
    if (!clip_reserve(clip, clip->frames + (size_t)count, error))
      return false;
    put_planes(clip, clip->frames, (size_t)count, planes);
    clip_set_frames(clip, clip->frames + (size_t)count);
  }
  return true;
}

static bool decode_vorbis(window *view, earshot_clip *clip, earshot_error *error) {
  OggVorbis_File file;
  if (!open_vorbis(view, &file))
    return fail_audio(error, "its Vorbis header is damaged");
  bool decoded = read_vorbis_samples(view, &file, clip, error);
  ov_clear(&file);
  return decoded;
}

static bool decode_link(window *view, const ogg_link *link, earshot_clip *clip,
                        earshot_error *error) {
  if (link->codec == CODEC_FLAC)
    return fail_audio(error, "FLAC inside Ogg is not supported; save it as a plain .flac file");
  bool is_opus = link->codec == CODEC_OPUS, is_first = !clip->frames;
  if (!(is_opus ? decode_with_sndfile : decode_vorbis)(view, clip, error))
    return false;
  long mark = is_opus ? 8 : 7;
  if (!is_first || link->packets < 2 || link->comments.bytes < mark)
    return true;
  return comments_apply(link->comments.packet + mark, (size_t)(link->comments.bytes - mark),
                        is_opus ? OPUS_RATE : clip->rate, clip, error);
}

bool decode_ogg(window *view, earshot_clip *clip, earshot_error *error) {
  enum { FIRST_PAGE_FLAG = 2 };
  bool decoded = true;
  unsigned char head[6];
  int64_t at = 0;
  do {
    ogg_link link = {0};
    view->position = at;
    decoded =
        scan_link(view, &link, error) &&
        decode_link(&(window){view->stream, view->start + at, link.size, 0}, &link, clip, error);
    ogg_stream_clear(&link.headers);
    ogg_sync_clear(&link.sync);
    at += link.size;
    // Taggers append bytes of their own after the last link.
  } while (decoded && window_read_at(view, at, head, sizeof head) && memcmp(head, "OggS", 4) == 0 &&
           head[5] & FIRST_PAGE_FLAG);
  return decoded;
}
