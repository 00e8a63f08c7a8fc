#include "format/shuffle.h"

#define VECTOR_BYTES 16
#define ALPHA 3

#if defined(__x86_64__)
#include <tmmintrin.h>
#define SHUFFLE_TARGET __attribute__((target("ssse3")))
#define HAS_VECTOR_SHUFFLE __builtin_cpu_supports("ssse3")
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SHUFFLE_TARGET
#define HAS_VECTOR_SHUFFLE true
#endif

/* Both instruction sets' table lookups give zero for this index. */
#define NO_SOURCE 0x80

/* For each byte of as many destination pixels as a vector holds: a source byte's index, or else a constant. */
typedef struct shuffle {
    uint8_t indices[VECTOR_BYTES];
    uint8_t constants[VECTOR_BYTES];
    size_t pixels;
    size_t source_bytes;
    size_t destination_bytes;
} shuffle;

static bool plan_component(shuffle *plan, const format_info *to, unsigned component, const format_info *from,
                           unsigned source_component)
{
    if (to->swizzle[component] > SWIZZLE_W || source_component > SWIZZLE_W ||
        from->swizzle[source_component] > SWIZZLE_W)
        return true;
    const format_channel *written = &to->channels[to->swizzle[component]];
    const format_channel *read = &from->channels[from->swizzle[source_component]];
    bool is_same_encoding = (to->is_srgb && component != ALPHA) == (from->is_srgb && source_component != ALPHA);
    if (written->type != read->type || written->bits != read->bits || !is_same_encoding)
        return false;
    if (written->bits % 8 || written->shift % 8 || read->shift % 8)
        return false;
    for (unsigned i = 0; i < written->bits / 8u; i++) {
        plan->indices[written->shift / 8 + i] = read->shift / 8 + i;
        plan->constants[written->shift / 8 + i] = 0;
    }
    return true;
}

static bool plan_shuffle(shuffle *plan, pixel_format destination, pixel_format source, const uint8_t swizzles[4])
{
    const format_info *to = format_describe(destination);
    const format_info *from = format_describe(source);
    if (to->layout != FORMAT_LAYOUT_PLAIN || from->layout != FORMAT_LAYOUT_PLAIN)
        return false;
    *plan = (shuffle){
        .pixels = VECTOR_BYTES / MAX(to->block_bytes, from->block_bytes),
        .source_bytes = from->block_bytes,
        .destination_bytes = to->block_bytes,
    };
    if (!plan->pixels)
        return false;

    /* Converting a pixel of zeros shows what the constant channels and the padding get. */
    color_value constant;
    format_unpack_colors(source, &constant, plan->constants, 1);
    format_swizzle_colors(&constant, 1, swizzles, from->is_integer);
    format_pack_colors(destination, plan->constants, &constant, 1);

    memset(plan->indices, NO_SOURCE, sizeof(plan->indices));
    for (unsigned component = 0; component < 4; component++) {
        if (!plan_component(plan, to, component, from, swizzles[component]))
            return false;
    }
    for (size_t i = to->block_bytes; i < plan->pixels * to->block_bytes; i++) {
        uint8_t previous = plan->indices[i - to->block_bytes];
        plan->indices[i] = previous == NO_SOURCE ? NO_SOURCE : previous + from->block_bytes;
        plan->constants[i] = plan->constants[i - to->block_bytes];
    }
    return true;
}

static bool is_copy(const shuffle *plan)
{
    for (size_t i = 0; i < plan->destination_bytes; i++) {
        if (plan->indices[i] != i)
            return false;
    }
    return plan->source_bytes == plan->destination_bytes;
}

#ifdef HAS_VECTOR_SHUFFLE
/* Stops where a whole vector would reach past either row, and returns how many pixels it did. */
SHUFFLE_TARGET static size_t shuffle_vectors(const shuffle *plan, uint8_t *to, const uint8_t *from, size_t width)
{
    const shuffle local = *plan;
    size_t reach = DIVIDE_ROUND_UP(VECTOR_BYTES, MIN(local.source_bytes, local.destination_bytes));
    size_t x = 0;
    for (; x + reach <= width; x += local.pixels) {
#if defined(__x86_64__)
        __m128i moved = _mm_shuffle_epi8(_mm_loadu_si128((const void *)from), _mm_loadu_si128((void *)local.indices));
        _mm_storeu_si128((void *)to, _mm_or_si128(moved, _mm_loadu_si128((void *)local.constants)));
#else
        vst1q_u8(to, vorrq_u8(vqtbl1q_u8(vld1q_u8(from), vld1q_u8(local.indices)), vld1q_u8(local.constants)));
#endif
        from += local.pixels * local.source_bytes;
        to += local.pixels * local.destination_bytes;
    }
    return x;
}
#endif

static void shuffle_row(const shuffle *plan, uint8_t *to, const uint8_t *from, size_t width)
{
    size_t x = 0;
#ifdef HAS_VECTOR_SHUFFLE
    if (HAS_VECTOR_SHUFFLE)
        x = shuffle_vectors(plan, to, from, width);
#endif
    for (; x < width; x++) {
        const uint8_t *pixel = from + x * plan->source_bytes;
        for (size_t i = 0; i < plan->destination_bytes; i++) {
            uint8_t index = plan->indices[i];
            to[x * plan->destination_bytes + i] = index == NO_SOURCE ? plan->constants[i] : pixel[index];
        }
    }
}

bool format_try_shuffle(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                        const uint8_t swizzles[4])
{
    shuffle plan;
    if (!plan_shuffle(&plan, destination->format, source->format, swizzles))
        return false;
    bool copies = is_copy(&plan);
    for (unsigned y = 0; y < height; y++) {
        uint8_t *to = (uint8_t *)destination->data + y * destination->stride;
        const uint8_t *from = (const uint8_t *)source->data + y * source->stride;
        if (copies)
            memmove(to, from, width * plan.source_bytes);
        else
            shuffle_row(&plan, to, from, width);
    }
    return true;
}
