#include "format/channel.h"

/* The bytes of the word that holds a channel: the channel itself if it is aligned, else the packed pixel. */
static unsigned word_bytes(const format_info *info, const format_channel *channel)
{
    bool is_aligned = channel->bits >= 8 && is_power_of_two(channel->bits) && channel->shift % channel->bits == 0;
    return is_aligned ? channel->bits / 8 : MIN(info->block_bytes, 4);
}

static ALWAYS_INLINE void read_words(const format_info *info, const format_channel *channel, uint32_t *values,
                                     const uint8_t *pixels, size_t count, unsigned bytes)
{
    size_t stride = info->block_bytes;
    unsigned shift = channel->shift % (bytes * 8);
    uint32_t mask = low_bits(channel->bits);
    pixels += (channel->shift - shift) / 8;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, pixels + i * stride, bytes);
        values[i] = (word >> shift) & mask;
    }
}

static ALWAYS_INLINE void write_words(const format_info *info, const format_channel *channel, uint8_t *pixels,
                                      const uint32_t *values, size_t count, unsigned bytes)
{
    size_t stride = info->block_bytes;
    unsigned shift = channel->shift % (bytes * 8);
    uint32_t mask = low_bits(channel->bits) << shift;
    pixels += (channel->shift - shift) / 8;
    if (channel->bits == bytes * 8) {
        for (size_t i = 0; i < count; i++)
            memcpy(pixels + i * stride, &values[i], bytes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, pixels + i * stride, bytes);
        word = (word & ~mask) | ((values[i] << shift) & mask);
        memcpy(pixels + i * stride, &word, bytes);
    }
}

void channel_read(const format_info *info, const format_channel *channel, uint32_t *values, const void *pixels,
                  size_t count)
{
    unsigned bytes = word_bytes(info, channel);
    if (bytes == 1)
        read_words(info, channel, values, pixels, count, 1);
    else if (bytes == 2)
        read_words(info, channel, values, pixels, count, 2);
    else
        read_words(info, channel, values, pixels, count, 4);
}

void channel_write(const format_info *info, const format_channel *channel, void *pixels, const uint32_t *values,
                   size_t count)
{
    unsigned bytes = word_bytes(info, channel);
    if (bytes == 1)
        write_words(info, channel, pixels, values, count, 1);
    else if (bytes == 2)
        write_words(info, channel, pixels, values, count, 2);
    else
        write_words(info, channel, pixels, values, count, 4);
}
