#include "drivers/cpu/blit_filter.h"

#define VECTOR_BYTES 16
#define LOW_BYTES 0xff

typedef uint16_t u16x8 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t u32x4 __attribute__((vector_size(VECTOR_BYTES)));

bool blit_is_bytewise(pixel_format format)
{
    const format_info *info = format_describe(format);
    return info->channels[0].type == CHANNEL_UNORM && info->channels[0].bits == 8 && !info->is_srgb &&
           info->channel_count == info->block_bytes;
}

static inline u16x8 load_vector(const uint8_t *bytes)
{
    u16x8 vector;
    memcpy(&vector, bytes, sizeof(vector));
    return vector;
}

/* Even and odd bytes are summed apart, which leaves each sum room to grow. */
static ALWAYS_INLINE u16x8 average_vectors(const u16x8 *inputs, unsigned count)
{
    u16x8 even = (u16x8){0} + (uint16_t)(count / 2);
    u16x8 odd = even;
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++) {
        even += inputs[i] & LOW_BYTES;
        odd += inputs[i] >> 8;
    }
    int shift = (int)floor_log2(count);
    return even >> shift | odd >> shift << 8;
}

static ALWAYS_INLINE void average_bytes(uint8_t *result, const uint8_t *const *inputs, unsigned input_count,
                                        size_t size)
{
    size_t done = 0;
    for (; done + VECTOR_BYTES <= size; done += VECTOR_BYTES) {
        u16x8 vectors[BLIT_MAX_INPUTS];
#pragma GCC unroll 8
        for (unsigned i = 0; i < input_count; i++)
            vectors[i] = load_vector(inputs[i] + done);
        u16x8 mean = average_vectors(vectors, input_count);
        memcpy(result + done, &mean, sizeof(mean));
    }
    for (; done < size; done++) {
        unsigned sum = input_count / 2;
        for (unsigned i = 0; i < input_count; i++)
            sum += inputs[i][done];
        result[done] = sum / input_count;
    }
}

static void average_floats(pixel_format format, void *result, const uint8_t *const *inputs, unsigned input_count,
                           size_t count)
{
    color_value sums[BLIT_SPAN] = {0};
    color_value terms[BLIT_SPAN];
    float share = 1.0f / (float)input_count;
    for (unsigned input = 0; input < input_count; input++) {
        format_unpack_colors(format, terms, inputs[input], count);
        for (size_t i = 0; i < count; i++) {
            for (unsigned c = 0; c < 4; c++)
                sums[i].f[c] += terms[i].f[c] * share;
        }
    }
    format_pack_colors(format, result, sums, count);
}

void blit_average(pixel_format format, void *result, const uint8_t *const *inputs, unsigned input_count, size_t count)
{
    size_t size = count * format_describe(format)->block_bytes;
    if (!blit_is_bytewise(format))
        average_floats(format, result, inputs, input_count, count);
    else if (input_count == 2)
        average_bytes(result, inputs, 2, size);
    else if (input_count == 4)
        average_bytes(result, inputs, 4, size);
    else
        average_bytes(result, inputs, BLIT_MAX_INPUTS, size);
}

static ALWAYS_INLINE void interpolate_bytes(uint8_t *restrict result, const blit_span corners[4],
                                            const uint16_t *x_weights, unsigned y_weight, size_t count,
                                            size_t pixel_bytes)
{
    for (size_t x = 0; x < count; x++) {
        uint16_t right = x_weights[x];
        uint16_t left = BLIT_WEIGHT_ONE - right;
        for (size_t c = 0; c < pixel_bytes; c++) {
            size_t i = x * pixel_bytes + c;
            uint16_t lower = corners[0].bytes[i] * left + corners[1].bytes[i] * right;
            uint16_t upper = corners[2].bytes[i] * left + corners[3].bytes[i] * right;
            uint32_t sum = lower * (BLIT_WEIGHT_ONE - y_weight) + upper * y_weight;
            result[i] = (sum + BLIT_WEIGHT_ONE * BLIT_WEIGHT_ONE / 2) / (BLIT_WEIGHT_ONE * BLIT_WEIGHT_ONE);
        }
    }
}

static void interpolate_floats(pixel_format format, void *result, const blit_span corners[4], const uint16_t *x_weights,
                               unsigned y_weight, size_t count)
{
    color_value sums[BLIT_SPAN] = {0};
    color_value terms[BLIT_SPAN];
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned row_weight = corner & 2 ? y_weight : BLIT_WEIGHT_ONE - y_weight;
        format_unpack_colors(format, terms, corners[corner].bytes, count);
        for (size_t i = 0; i < count; i++) {
            unsigned weight = row_weight * (corner & 1 ? x_weights[i] : BLIT_WEIGHT_ONE - x_weights[i]);
            float share = (float)weight / (BLIT_WEIGHT_ONE * BLIT_WEIGHT_ONE);
            /* An infinite neighbour that has no weight must not make a NaN. */
            for (unsigned c = 0; c < 4 && weight; c++)
                sums[i].f[c] += terms[i].f[c] * share;
        }
    }
    format_pack_colors(format, result, sums, count);
}

void blit_interpolate(pixel_format format, void *result, const blit_span corners[4], const uint16_t *x_weights,
                      unsigned y_weight, size_t count)
{
    size_t pixel_bytes = format_describe(format)->block_bytes;
    if (!blit_is_bytewise(format))
        interpolate_floats(format, result, corners, x_weights, y_weight, count);
    else if (pixel_bytes == 4)
        interpolate_bytes(result, corners, x_weights, y_weight, count, 4);
    else
        interpolate_bytes(result, corners, x_weights, y_weight, count, pixel_bytes);
}

/* Parts eight pixels into the even and the odd ones. */
static inline void load_pairs(u16x8 halves[2], const uint8_t *pixels)
{
    u32x4 first = (u32x4)load_vector(pixels);
    u32x4 second = (u32x4)load_vector(pixels + VECTOR_BYTES);
    halves[0] = (u16x8)__builtin_shufflevector(first, second, 0, 2, 4, 6);
    halves[1] = (u16x8)__builtin_shufflevector(first, second, 1, 3, 5, 7);
}

void blit_halve_row(uint8_t *result, const uint8_t *lower, const uint8_t *upper, size_t count)
{
    const size_t pixel_bytes = 4;
    size_t size = count * pixel_bytes;
    size_t done = 0;
    for (; done + VECTOR_BYTES <= size; done += VECTOR_BYTES) {
        u16x8 quarters[4];
        load_pairs(&quarters[0], lower + 2 * done);
        load_pairs(&quarters[2], upper + 2 * done);
        u16x8 mean = average_vectors(quarters, 4);
        memcpy(result + done, &mean, sizeof(mean));
    }
    for (; done < size; done += pixel_bytes) {
        const uint8_t *quarters[] = {lower + 2 * done, lower + 2 * done + pixel_bytes, upper + 2 * done,
                                     upper + 2 * done + pixel_bytes};
        average_bytes(result + done, quarters, 4, pixel_bytes);
    }
}
