/*
 * Keeps track of where a tile's pixels are, and moves them only when it must: a clear just notes its value, a word
 * is loaded when a draw first needs it, and a tile that ends as its memo says is not stored.
 */
#include "drivers/cpu/raster/tile.h"

/* An image this large, such as a shadow map, leaves the caches before it is read. */
#define MIN_STREAMED_BYTES (16 << 20)
/* A Xeon's shared cache is hardly faster than its memory, so there only a core's own cache counts. */
#define MIN_STREAMED_BYTES_ON_XEON (1 << 20)

static bool is_worth_streaming(const scene_attachment *surface)
{
#ifdef __AVX2__
    /* Of Intel's other CPUs, only a few have AVX-512. */
    bool is_like_xeon = __builtin_cpu_is("intel") && __builtin_cpu_supports("avx512f");
    size_t size = (size_t)surface->sample_pitch * surface->samples;
    return size >= (is_like_xeon ? MIN_STREAMED_BYTES_ON_XEON : MIN_STREAMED_BYTES) &&
           surface->pixel_bytes >= sizeof(uint32_t) && surface->layout != LAYOUT_128 &&
           ((uintptr_t)surface->data | surface->row_pitch) % sizeof(i32x8) == 0;
#else
    (void)surface;
    return false;
#endif
}

static void begin_attachment(raster_tile *tile, unsigned index, uint32_t layer)
{
    const scene_attachment *surface = &tile->framebuffer->attachments[index];
    tile_attachment *attachment = &tile->attachments[index];
    size_t image = (size_t)layer * surface->samples * surface->sample_pitch;
    *attachment = (tile_attachment){
        .memory = surface->data + image + (size_t)tile->y * surface->row_pitch + (size_t)tile->x * surface->pixel_bytes,
        .width = MIN((int32_t)surface->width - tile->x, TILE_SIZE),
        .height = MIN((int32_t)surface->height - tile->y, TILE_SIZE),
        .is_streamed = is_worth_streaming(surface),
    };
    if (surface->memos && layer == 0) {
        attachment->memo =
            &surface->memos[tile->y / TILE_SIZE * DIVIDE_ROUND_UP(surface->width, TILE_SIZE) + tile->x / TILE_SIZE];
        attachment->constant_words = attachment->memo->known_words & surface->words;
        memcpy(attachment->constants, attachment->memo->words, sizeof(attachment->constants));
    }
}

void begin_attachments(raster_tile *tile, uint32_t layer)
{
    tile->layer = layer;
    tile->prefetch.next = tile->prefetch.end = 0;
    bits_foreach (index, tile->framebuffer->attachment_mask)
        begin_attachment(tile, index, layer);
}

static void fill_plane(uint8_t *plane, uint32_t value)
{
#pragma GCC unroll 8
    for (unsigned offset = 0; offset < SPARE_QUAD_OFFSET; offset += VECTOR_BYTES)
        simd_store(plane + offset, simd_splat((int32_t)value));
}

void load_attachment(raster_tile *tile, unsigned index, uint32_t words)
{
    tile_attachment *attachment = &tile->attachments[index];
    uint32_t missing = words & ~attachment->resident_words;
    if (missing & ~attachment->constant_words) {
        copy_attachment(tile, index, missing & ~attachment->constant_words, false);
        attachment->is_fetched = true;
        attachment->is_streamed = false;
    }
    bits_foreach (word, missing & attachment->constant_words) {
        for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++)
            fill_plane(plane_of(tile, &tile->framebuffer->attachments[index], sample, word),
                       attachment->constants[word]);
    }
    attachment->resident_words |= words;
    attachment->constant_words &= ~words;
}

void prefetch_attachment(raster_tile *tile, unsigned index)
{
    const scene_attachment *surface = &tile->framebuffer->attachments[index];
    tile_attachment *attachment = &tile->attachments[index];
    bool is_needless = attachment->is_fetched || attachment->is_streamed;
    attachment->is_fetched = true;
    if (is_needless)
        return;

    store_prefetch *prefetch = &tile->prefetch;
    size_t end = prefetch->end;
    size_t row_bytes = (size_t)attachment->width * surface->pixel_bytes;
    for (size_t sample = 0; sample < tile->framebuffer->samples; sample++) {
        for (size_t x = 0; x < row_bytes && end + TILE_SIZE <= MAX_PREFETCH_PIECES; x += PREFETCH_PIECE_BYTES) {
            const uint8_t *first = attachment->memory + sample * surface->sample_pitch + x;
            for (size_t y = 0; y < (size_t)attachment->height; y++)
                prefetch->pieces[end++] = first + y * surface->row_pitch;
        }
    }
    prefetch->end = end;
}

static void clear_part_of_plane(uint8_t *plane, pipe_rect rect, uint32_t value, uint32_t mask)
{
    for (int32_t row = rect.y0 / VECTOR_HEIGHT; row * VECTOR_HEIGHT < rect.y1; row++) {
        i32x8 y = VECTOR_Y + row * VECTOR_HEIGHT;
        for (int32_t column = rect.x0 / VECTOR_WIDTH; column * VECTOR_WIDTH < rect.x1; column++) {
            i32x8 x = VECTOR_X + column * VECTOR_WIDTH;
            i32x8 bits = (x >= rect.x0) & (x < rect.x1) & (y >= rect.y0) & (y < rect.y1) & (int32_t)mask;
            uint8_t *vector = plane + vector_offset(column, row);
            simd_store(vector, (simd_load(vector) & ~bits) | ((int32_t)value & bits));
        }
    }
}

void make_word_constant(raster_tile *tile, unsigned index, unsigned word, uint32_t value)
{
    tile_attachment *attachment = &tile->attachments[index];
    attachment->constants[word] = value;
    attachment->constant_words |= BIT(word);
    attachment->resident_words &= ~BIT(word);
    attachment->is_changed = true;
}

static void clear_word(raster_tile *tile, unsigned index, unsigned word, pipe_rect rect, uint32_t value, uint32_t mask)
{
    tile_attachment *attachment = &tile->attachments[index];
    bool is_constant = attachment->constant_words & BIT(word);
    uint32_t cleared = (attachment->constants[word] & ~mask) | (value & mask);
    if (is_constant && cleared == attachment->constants[word])
        return;

    attachment->is_changed = true;
    prefetch_attachment(tile, index);
    bool is_whole = rect.x0 == 0 && rect.y0 == 0 && rect.x1 >= attachment->width && rect.y1 >= attachment->height;
    if (is_whole && (is_constant || mask == UINT32_MAX)) {
        make_word_constant(tile, index, word, cleared);
        return;
    }

    load_attachment(tile, index, BIT(word));
    for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++)
        clear_part_of_plane(plane_of(tile, &tile->framebuffer->attachments[index], sample, word), rect, value, mask);
}

void clear_attachments(raster_tile *tile, const scene_clear *clear)
{
    pipe_rect rect = rect_within_tile(tile, clear->rect);
    bits_foreach (index, tile->framebuffer->attachment_mask) {
        bits_foreach (word, tile->framebuffer->attachments[index].words) {
            if (clear->masks[index][word])
                clear_word(tile, index, word, rect, clear->values[index][word], clear->masks[index][word]);
        }
    }
}

static bool matches_memo(const tile_attachment *attachment, uint32_t words)
{
    if (!attachment->memo || (words & ~(attachment->constant_words & attachment->memo->known_words)))
        return false;
    bits_foreach (word, words) {
        if (attachment->constants[word] != attachment->memo->words[word])
            return false;
    }
    return true;
}

static void store_attachment(raster_tile *tile, unsigned index)
{
    tile_attachment *attachment = &tile->attachments[index];
    uint32_t words = tile->framebuffer->attachments[index].words;
    if (!attachment->is_changed || matches_memo(attachment, words))
        return;

    load_attachment(tile, index, words & ~attachment->constant_words);
    copy_attachment(tile, index, attachment->resident_words, true);
    if (attachment->memo) {
        attachment->memo->known_words = attachment->constant_words;
        memcpy(attachment->memo->words, attachment->constants, sizeof(attachment->constants));
    }
}

/* Leaves the rounded mean of each byte in the first sample's plane, as blit_average() would find it. */
static ALWAYS_INLINE void average_samples(uint8_t *planes, unsigned samples)
{
    typedef uint16_t u16x16 __attribute__((vector_size(32)));
    int shift = (int)floor_log2(samples);
    for (size_t offset = 0; offset < SPARE_QUAD_OFFSET; offset += VECTOR_BYTES) {
        u16x16 even = (u16x16){0} + (uint16_t)(samples / 2);
        u16x16 odd = even;
#pragma GCC unroll 4
        for (size_t sample = 0; sample < samples; sample++) {
            u16x16 pairs = (u16x16)simd_load(planes + sample * PLANE_BYTES + offset);
            even += pairs & UINT8_MAX;
            odd += pairs >> 8;
        }
        simd_store(planes + offset, (i32x8)(even >> shift | odd >> shift << 8));
    }
}

/* The result shares the planes of its source, which has been stored. */
static void resolve_target(raster_tile *tile, unsigned target)
{
    begin_attachment(tile, RESOLVED_ATTACHMENT, 0);
    if (tile->attachments[target].constant_words) {
        make_word_constant(tile, RESOLVED_ATTACHMENT, 0, tile->attachments[target].constants[0]);
    } else {
        const scene_attachment *source = &tile->framebuffer->attachments[target];
        load_attachment(tile, target, BIT(0));
        if (source->samples == 4)
            average_samples(plane_of(tile, source, 0, 0), 4);
        else
            average_samples(plane_of(tile, source, 0, 0), source->samples);
        tile_attachment *result = &tile->attachments[RESOLVED_ATTACHMENT];
        result->resident_words = BIT(0);
        result->constant_words = 0;
        result->is_changed = true;
    }
    store_attachment(tile, RESOLVED_ATTACHMENT);
}

void store_attachments(raster_tile *tile)
{
    const scene_framebuffer *framebuffer = tile->framebuffer;
    bits_foreach (index, framebuffer->attachment_mask)
        store_attachment(tile, index);
    if (tile->layer == 0 && !rect_is_empty(rect_within_tile(tile, framebuffer->resolved_rect)))
        resolve_target(tile, framebuffer->resolved_target);
}
