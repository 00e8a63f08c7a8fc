/* Copies pixels between a target's rows and a tile's planes. */
#include "drivers/cpu/raster/tile.h"

#define DEPTH24_MASK 0xffffff

/* Eight pixels of a row, as a vector for each word. */
static ALWAYS_INLINE void read_pixels(pixel_layout layout, const uint8_t *pixels, i32x8 words[PIXEL_MAX_WORDS])
{
    if (layout == LAYOUT_8 || layout == LAYOUT_STENCIL8) {
        u8x8 narrow;
        memcpy(&narrow, pixels, sizeof(narrow));
        words[layout == LAYOUT_STENCIL8 ? STENCIL_WORD : 0] = __builtin_convertvector(narrow, i32x8);
    } else if (layout == LAYOUT_16) {
        u16x8 narrow;
        memcpy(&narrow, pixels, sizeof(narrow));
        words[0] = __builtin_convertvector(narrow, i32x8);
    } else if (layout == LAYOUT_32) {
        words[0] = simd_load(pixels);
    } else if (layout == LAYOUT_DEPTH24_STENCIL8) {
        words[DEPTH_WORD] = simd_load(pixels) & DEPTH24_MASK;
        words[STENCIL_WORD] = (i32x8)((u32x8)simd_load(pixels) >> 24);
    } else if (layout == LAYOUT_64) {
        i32x8 low = simd_load(pixels);
        i32x8 high = simd_load(pixels + sizeof(i32x8));
        words[0] = __builtin_shufflevector(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
        words[1] = __builtin_shufflevector(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
    } else {
        for (unsigned i = 0; i < 4; i++)
            words[i] = simd_load_halves(pixels + i * sizeof(i32x4), pixels + (i + 4) * sizeof(i32x4));
        simd_transpose(words);
    }
}

/* A streamed store goes past the caches, and so does not read its line first. It must be aligned. */
static ALWAYS_INLINE void store_row(uint8_t *pixels, i32x8 value, bool is_streamed)
{
#ifdef __AVX2__
    if (is_streamed) {
        _mm256_stream_si256((__m256i *)pixels, (__m256i)value);
        return;
    }
#endif
    (void)is_streamed;
    simd_store(pixels, value);
}

static ALWAYS_INLINE void write_pixels(pixel_layout layout, uint8_t *pixels, i32x8 words[PIXEL_MAX_WORDS],
                                       bool is_streamed)
{
    if (layout == LAYOUT_8 || layout == LAYOUT_STENCIL8) {
        u8x8 narrow = __builtin_convertvector(words[layout == LAYOUT_STENCIL8 ? STENCIL_WORD : 0], u8x8);
        memcpy(pixels, &narrow, sizeof(narrow));
    } else if (layout == LAYOUT_16) {
        u16x8 narrow = __builtin_convertvector(words[0], u16x8);
        memcpy(pixels, &narrow, sizeof(narrow));
    } else if (layout == LAYOUT_32) {
        store_row(pixels, words[0], is_streamed);
    } else if (layout == LAYOUT_DEPTH24_STENCIL8) {
        store_row(pixels, words[DEPTH_WORD] | (i32x8)((u32x8)words[STENCIL_WORD] << 24), is_streamed);
    } else if (layout == LAYOUT_64) {
        store_row(pixels, __builtin_shufflevector(words[0], words[1], 0, 8, 1, 9, 2, 10, 3, 11), is_streamed);
        store_row(pixels + sizeof(i32x8), __builtin_shufflevector(words[0], words[1], 4, 12, 5, 13, 6, 14, 7, 15),
                  is_streamed);
    } else {
        simd_transpose(words);
        for (unsigned i = 0; i < 4; i++)
            simd_store_halves(pixels + i * sizeof(i32x4), pixels + (i + 4) * sizeof(i32x4), words[i]);
    }
}

static ALWAYS_INLINE uint32_t words_of_layout(pixel_layout layout)
{
    if (layout == LAYOUT_STENCIL8)
        return BIT(STENCIL_WORD);
    return low_bits(layout == LAYOUT_128 ? 4 : layout == LAYOUT_64 || layout == LAYOUT_DEPTH24_STENCIL8 ? 2 : 1);
}

/* One sample's image within the tile, and its planes. */
typedef struct tile_copy {
    uint8_t *memory;
    size_t row_pitch;
    size_t pixel_bytes;
    int32_t width;
    int32_t height;
    bool is_streamed;
    uint8_t *planes[PIXEL_MAX_WORDS];
    /* All ones; or 0, for a word whose "plane" is two vectors that stand for all. */
    uint32_t offset_masks[PIXEL_MAX_WORDS];
} tile_copy;

/* Two rows of eight pixels are four quads, which are two vectors. */
static ALWAYS_INLINE void copy_pixels(tile_copy copy, pixel_layout layout, bool is_store)
{
    for (int32_t y = 0; y < copy.height; y += 2) {
        uint8_t *pixels = copy.memory + y * copy.row_pitch;
        for (int32_t x = 0; x < copy.width; x += SIMD_LANES, pixels += SIMD_LANES * copy.pixel_bytes) {
            i32x8 upper[PIXEL_MAX_WORDS];
            i32x8 lower[PIXEL_MAX_WORDS];
            if (!is_store) {
                read_pixels(layout, pixels, upper);
                read_pixels(layout, pixels + copy.row_pitch, lower);
            }
#pragma GCC unroll 4
            for (unsigned word = 0; word < PIXEL_MAX_WORDS; word++) {
                if (!(words_of_layout(layout) & BIT(word)))
                    continue;
                uint8_t *quads = copy.planes[word] + (vector_offset(x / VECTOR_WIDTH, y / 2) & copy.offset_masks[word]);
                if (is_store) {
                    i32x8 even = simd_load_halves(quads, quads + 2 * QUAD_BYTES);
                    i32x8 odd = simd_load_halves(quads + QUAD_BYTES, quads + 3 * QUAD_BYTES);
                    upper[word] = __builtin_shufflevector(even, odd, 0, 1, 8, 9, 4, 5, 12, 13);
                    lower[word] = __builtin_shufflevector(even, odd, 2, 3, 10, 11, 6, 7, 14, 15);
                } else {
                    simd_store(quads, __builtin_shufflevector(upper[word], lower[word], 0, 1, 8, 9, 2, 3, 10, 11));
                    simd_store(quads + VECTOR_BYTES,
                               __builtin_shufflevector(upper[word], lower[word], 4, 5, 12, 13, 6, 7, 14, 15));
                }
            }
            if (is_store) {
                write_pixels(layout, pixels, upper, copy.is_streamed);
                write_pixels(layout, pixels + copy.row_pitch, lower, copy.is_streamed);
            }
        }
    }
}

#define COPY_LAYOUT_CASE(layout)                                                                                       \
    case layout:                                                                                                       \
        copy_pixels(*copy, layout, is_store);                                                                          \
        break

static ALWAYS_INLINE void copy_any_layout(const tile_copy *copy, pixel_layout layout, bool is_store)
{
    switch (layout) {
        COPY_LAYOUT_CASE(LAYOUT_8);
        COPY_LAYOUT_CASE(LAYOUT_16);
        COPY_LAYOUT_CASE(LAYOUT_32);
        COPY_LAYOUT_CASE(LAYOUT_64);
        COPY_LAYOUT_CASE(LAYOUT_128);
        COPY_LAYOUT_CASE(LAYOUT_DEPTH24_STENCIL8);
        COPY_LAYOUT_CASE(LAYOUT_STENCIL8);
    }
}

/* The commonest store: each pixel is its one plane's word, with some constant bits. */
static ALWAYS_INLINE void store_words(tile_copy copy, uint32_t constant_bits, bool has_plane, bool is_streamed)
{
    i32x8 constant = simd_splat((int32_t)constant_bits);
    for (int32_t y = 0; y < copy.height; y += 2) {
        uint8_t *pixels = copy.memory + y * copy.row_pitch;
        const uint8_t *quads = copy.planes[0] + vector_offset(0, y / 2);
#pragma GCC unroll 8
        for (size_t x = 0; x < TILE_SIZE * sizeof(uint32_t); x += sizeof(i32x8)) {
            i32x8 upper = constant;
            i32x8 lower = constant;
            if (has_plane) {
                i32x8 even = simd_load_halves(quads + 2 * x, quads + 2 * x + 2 * QUAD_BYTES);
                i32x8 odd = simd_load_halves(quads + 2 * x + QUAD_BYTES, quads + 2 * x + 3 * QUAD_BYTES);
                upper |= __builtin_shufflevector(even, odd, 0, 1, 8, 9, 4, 5, 12, 13);
                lower |= __builtin_shufflevector(even, odd, 2, 3, 10, 11, 6, 7, 14, 15);
            }
            store_row(pixels + x, upper, is_streamed);
            store_row(pixels + x + copy.row_pitch, lower, is_streamed);
        }
    }
}

/* Returns false if store_words() cannot do it. */
static bool try_to_store_words(const tile_copy *copy, pixel_layout layout, uint32_t words, const uint32_t *constants)
{
    bool has_stencil = layout == LAYOUT_DEPTH24_STENCIL8;
    if ((layout != LAYOUT_32 && !has_stencil) || (words & ~BIT(0)) || copy->width != TILE_SIZE)
        return false;

    uint32_t constant_bits = (words ? 0 : constants[0]) | (has_stencil ? constants[STENCIL_WORD] << 24 : 0);
    if (words && copy->is_streamed)
        store_words(*copy, constant_bits, true, true);
    else if (words)
        store_words(*copy, constant_bits, true, false);
    else
        store_words(*copy, constant_bits, false, copy->is_streamed);
    return true;
}

/* The second-level cache can wait for more lines at once than loads can. */
static void prefetch_rows(const tile_copy *copy)
{
    for (int32_t y = 0; y < copy->height; y++) {
        for (size_t x = 0; x < copy->width * copy->pixel_bytes; x += PREFETCH_LINE_BYTES)
            __builtin_prefetch(copy->memory + y * copy->row_pitch + x, 0, PREFETCH_TO_SECOND_LEVEL);
    }
}

void copy_attachment(raster_tile *tile, unsigned index, uint32_t words, bool is_store)
{
    const scene_attachment *surface = &tile->framebuffer->attachments[index];
    const tile_attachment *attachment = &tile->attachments[index];
    i32x8 stand_ins[PIXEL_MAX_WORDS][2];
    for (unsigned sample = 0; sample < surface->samples; sample++) {
        tile_copy copy = {
            .memory = attachment->memory + (size_t)sample * surface->sample_pitch,
            .row_pitch = surface->row_pitch,
            .pixel_bytes = surface->pixel_bytes,
            .width = attachment->width,
            .height = attachment->height,
            .is_streamed = attachment->is_streamed,
        };
        bits_foreach (word, surface->words) {
            stand_ins[word][0] = stand_ins[word][1] = simd_splat((int32_t)attachment->constants[word]);
            copy.planes[word] = words & BIT(word) ? plane_of(tile, surface, sample, word) : (uint8_t *)stand_ins[word];
            copy.offset_masks[word] = words & BIT(word) ? UINT32_MAX : 0;
        }
        if (!is_store) {
            prefetch_rows(&copy);
            copy_any_layout(&copy, surface->layout, false);
        } else if (!try_to_store_words(&copy, surface->layout, words, attachment->constants)) {
            copy_any_layout(&copy, surface->layout, true);
        }
    }
}
