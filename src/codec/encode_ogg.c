// Vorbis and Opus. libsndfile would take the stream's serial from the clock, and drop loop points.
#include "base/random.h"
#include "codec/encoders.h"

#include <opus.h>
#include <vorbis/vorbisenc.h>

// The same audio always gets the same serial, and other audio another, so files can be chained.
static int serial_for(const earshot_clip *clip) {
  return (int)(hash_bytes(clip->frames, clip->plane[0] + clip->frames / 2,
                          MIN(clip->frames / 2, (size_t)256) * sizeof(float)) >>
               33);
}

// A failed write shows in the stream's error flag.
static bool put_packet(ogg_stream_state *pages, ogg_packet *packet, bool ends_page, FILE *stream) {
  if (ogg_stream_packetin(pages, packet) != 0)
    return false;
  for (ogg_page page = {0}; (ends_page ? ogg_stream_flush : ogg_stream_pageout)(pages, &page);) {
    fwrite(page.header, 1, (size_t)page.header_len, stream);
    fwrite(page.body, 1, (size_t)page.body_len, stream);
  }
  return true;
}

// Beyond its ends, a clip that loops whole is itself again, and any other is silence. A codec that
// is given this context codes the edges as well as it does the rest.
static void read_with_context(const earshot_clip *clip, int channel, ptrdiff_t first, size_t count,
                              float *out) {
  clip_read_around(clip, channel, (earshot_loop){0, clip->frames}, first, count, out);
  if (clip->loop.start == 0 && clip->loop.end == clip->frames)
    return;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
    if (first + i < 0 || first + i >= (ptrdiff_t)clip->frames)
      out[i] = 0;
}

static bool put_vorbis_audio(const earshot_clip *clip, vorbis_dsp_state *codec, vorbis_block *block,
                             ogg_stream_state *pages, FILE *stream) {
  enum { FEED = 1024 };
  // Feeding stops at the packet that covers the last frame, whose position trims off the rest.
  for (ptrdiff_t first = 0;; first += FEED) {
    float **planes = vorbis_analysis_buffer(codec, FEED);
    for (int c = 0; c < clip->channels; c++)
      read_with_context(clip, c, first, FEED, planes[c]);
    vorbis_analysis_wrote(codec, FEED);
    while (vorbis_analysis_blockout(codec, block) == 1) {
      ogg_packet packet;
      if (vorbis_analysis(block, &packet) != 0)
        return false;
      packet.e_o_s = packet.granulepos >= (ogg_int64_t)clip->frames;
      packet.granulepos = MIN(packet.granulepos, (ogg_int64_t)clip->frames);
      if (!put_packet(pages, &packet, packet.e_o_s, stream))
        return false;
      if (packet.e_o_s)
        return true;
    }
  }
}

bool encode_vorbis(const earshot_clip *clip, int quality, FILE *stream, earshot_error *error) {
  vorbis_info info;
  vorbis_comment tags;
  vorbis_dsp_state codec = {0};
  vorbis_block block = {0};
  ogg_stream_state pages = {0};
  ogg_packet headers[3];
  vorbis_info_init(&info);
  vorbis_comment_init(&tags);
  comment_list comments = comments_for(clip, clip->rate);
  for (int i = 0; i < comments.count; i++)
    vorbis_comment_add(&tags, comments.text[i]);
  bool written =
      vorbis_encode_init_vbr(&info, clip->channels, clip->rate, (float)quality / 10) == 0 &&
      vorbis_analysis_init(&codec, &info) == 0 && vorbis_block_init(&codec, &block) == 0 &&
      ogg_stream_init(&pages, serial_for(clip)) == 0 &&
      vorbis_analysis_headerout(&codec, &tags, &headers[0], &headers[1], &headers[2]) == 0;
  for (int i = 0; i < 3; i++)
    written = written && put_packet(&pages, &headers[i], i != 1, stream);
  written = written && put_vorbis_audio(clip, &codec, &block, &pages, stream);
  ogg_stream_clear(&pages);
  vorbis_block_clear(&block);
  vorbis_dsp_clear(&codec);
  vorbis_comment_clear(&tags);
  vorbis_info_clear(&info);
  return written || fail(error, EARSHOT_ERROR_AUDIO, "Vorbis cannot encode %d channels at %d Hz",
                         clip->channels, clip->rate);
}

enum { OPUS_CLOCK = 48000, OPUS_FRAME = OPUS_CLOCK / 50, OPUS_PACKET_SIZE = 4000 };

static unsigned char *put_number(unsigned char *at, size_t value, int size) {
  for (int i = 0; i < size; i++)
    *at++ = (unsigned char)(value >> 8 * i);
  return at;
}

static unsigned char *put_text(unsigned char *at, const char *text, bool counted) {
  return mempcpy(counted ? put_number(at, strlen(text), 4) : at, text, strlen(text));
}

static bool put_opus_headers(const earshot_clip *clip, size_t skip, ogg_stream_state *pages,
                             FILE *stream) {
  unsigned char bytes[OPUS_PACKET_SIZE],
      *end = put_number(put_text(bytes, "OpusHead\1", false), (size_t)clip->channels, 1);
  end = put_number(put_number(put_number(end, skip, 2), (size_t)clip->rate, 4), 0, 3);
  if (!put_packet(pages, &(ogg_packet){.packet = bytes, .bytes = end - bytes, .b_o_s = 1}, true,
                  stream))
    return false;
  comment_list comments = comments_for(clip, OPUS_CLOCK);
  end = put_number(put_text(put_text(bytes, "OpusTags", false), ENCODER_NAME, true),
                   (size_t)comments.count, 4);
  for (int i = 0; i < comments.count; i++)
    end = put_text(end, comments.text[i], true);
  return put_packet(pages, &(ogg_packet){.packet = bytes, .bytes = end - bytes}, true, stream);
}

static bool put_opus_audio(const earshot_clip *clip, OpusEncoder *codec, ogg_stream_state *pages,
                           FILE *stream) {
  opus_int32 delay = 0;
  opus_encoder_ctl(codec, OPUS_GET_LOOKAHEAD(&delay));
  // The codec takes a few frames to settle, which are coded before the start and then skipped.
  size_t scale = (size_t)(OPUS_CLOCK / clip->rate), frame = OPUS_FRAME / scale,
         lead = (clip->loop.end ? 4 : 1) * frame;
  size_t skip = (lead + (size_t)delay) * scale, total = skip + clip->frames * scale;
  bool written = put_opus_headers(clip, skip, pages, stream);
  for (size_t done = 0; written && done < total; done += OPUS_FRAME) {
    float plane[OPUS_FRAME], samples[2 * OPUS_FRAME];
    unsigned char bytes[OPUS_PACKET_SIZE];
    for (int c = 0; c < clip->channels; c++) {
      read_with_context(clip, c, (ptrdiff_t)(done / scale) - (ptrdiff_t)lead, frame, plane);
      for (size_t i = 0; i < frame; i++)
        samples[i * (size_t)clip->channels + (size_t)c] = plane[i];
    }
    long length = opus_encode_float(codec, samples, (int)frame, bytes, sizeof bytes);
    ogg_packet frame_packet = {.packet = bytes,
                               .bytes = length,
                               .e_o_s = done + OPUS_FRAME >= total,
                               .granulepos = (ogg_int64_t)MIN(done + OPUS_FRAME, total)};
    written = length > 0 && put_packet(pages, &frame_packet, frame_packet.e_o_s, stream);
  }
  return written;
}

bool encode_opus(const earshot_clip *clip, int quality, FILE *stream, earshot_error *error) {
  ogg_stream_state pages = {0};
  OpusEncoder *codec =
      opus_encoder_create(clip->rate, clip->channels, OPUS_APPLICATION_RESTRICTED_LOWDELAY, NULL);
  int bitrate = (16000 + 12000 * quality) * (clip->channels == 1 ? 2 : 3) / 2;
  bool written = codec && opus_encoder_ctl(codec, OPUS_SET_BITRATE(bitrate)) == OPUS_OK &&
                 ogg_stream_init(&pages, serial_for(clip)) == 0 &&
                 put_opus_audio(clip, codec, &pages, stream);
  ogg_stream_clear(&pages);
  opus_encoder_destroy(codec);
  return written || fail_memory(error);
}
