/* Arenas, containers, text and half floats. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "util/array.h"
#include "util/float_text.h"
#include "util/half.h"
#include "util/list.h"
#include "util/map.h"
#include "util/text.h"

#define ITEM_COUNT 5000

static void allocations_are_zeroed_aligned_and_apart(UNUSED void **state)
{
    arena pool = {0};
    for (size_t size = 1; size < 200000; size += size / 3 + 1) {
        uint8_t *memory = arena_alloc(&pool, size);
        assert_int_equal((uintptr_t)memory % ARENA_ALIGNMENT, 0);
        for (size_t i = 0; i < size; i++)
            assert_int_equal(memory[i], 0);
        memset(memory, 0xff, size);
    }
    arena_release(&pool);
    assert_int_equal(pool.total_size, 0);
}

static void ask_too_much(void *pool)
{
    arena_alloc_array(pool, SIZE_MAX / 2, 4);
}

static void fail_after_an_inner_failure(void *pool)
{
    assert_ptr_equal(arena_guard(ask_too_much, pool), ARENA_OUT_OF_MEMORY);
    arena_fail("outer");
}

static void failures_reach_the_innermost_guard(UNUSED void **state)
{
    arena pool = {0};
    assert_string_equal(arena_guard(fail_after_an_inner_failure, &pool), "outer");
    arena_release(&pool);
}

static void memory_of_a_released_arena_comes_back_as_zeros(UNUSED void **state)
{
    static const uint8_t zeros[1000];
    for (unsigned round = 0; round < 2; round++) {
        arena pool = {0};
        for (unsigned i = 0; i < 4000; i++) {
            uint8_t *memory = arena_alloc(&pool, sizeof(zeros));
            assert_memory_equal(memory, zeros, sizeof(zeros));
            memset(memory, 0xff, sizeof(zeros));
        }
        arena_release(&pool);
    }
}

static void containers_keep_their_items_as_they_grow(UNUSED void **state)
{
    arena pool = {0};
    ARRAY_OF(char *) names = {0};
    hash_map map = {.pool = &pool};
    text_buffer text = {.pool = &pool};
    for (unsigned i = 0; i < ITEM_COUNT; i++) {
        char *name = arena_printf(&pool, "%04u", i);
        array_push(&pool, &names, name);
        map_set_string(&map, name, i % 5 ? name : NULL);
        text_printf(&text, "%s", name);
    }
    for (size_t i = 0; i < ITEM_COUNT; i++) {
        assert_ptr_equal(map_find_string(&map, names.items[i]), i % 5 ? names.items[i] : NULL);
        assert_memory_equal(text.data + 4 * i, names.items[i], 4);
    }
    unsigned visited = 0;
    map_foreach (entry, &map)
        visited++;
    assert_int_equal(visited, ITEM_COUNT / 5 * 4);
    assert_int_equal(strlen(text_string(&text)), text.length);
    arena_release(&pool);
}

typedef struct letter {
    list_link link;
    char value;
} letter;

static void a_list_moves_runs_and_survives_removal(UNUSED void **state)
{
    list_link head;
    list_init(&head);
    letter letters[5];
    for (unsigned i = 0; i < ARRAY_SIZE(letters); i++) {
        letters[i].value = (char)('a' + i);
        list_append(&head, &letters[i].link);
    }
    list_move_before(&letters[0].link, &letters[2].link, &letters[3].link);
    const char *expected = "cdabe";
    list_foreach (letter, item, &head, link) {
        assert_int_equal(item->value, *expected++);
        list_remove(&item->link);
    }
    assert_true(list_is_empty(&head) && !*expected);
}

static void halves_round_to_nearest_even(UNUSED void **state)
{
    const uint16_t infinity = 0x7c00;
    for (uint16_t half = 0; half + 1 < infinity; half++) {
        float low = half_to_float(half);
        float middle = (low + half_to_float(half + 1)) / 2;
        assert_int_equal(float_to_half(-low), half | 0x8000);
        assert_int_equal(float_to_half(nextafterf(middle, 0)), half);
        assert_int_equal(float_to_half(middle), half + half % 2);
        assert_int_equal(float_to_half(nextafterf(middle, INFINITY)), half + 1);
    }
    assert_true(half_to_float(infinity - 1) == HALF_MAX && half_to_float(1) == 0x1p-24f);
    assert_int_equal(float_to_half(65520), infinity);
    assert_true(isnan(half_to_float(float_to_half(NAN))));
}

static void floats_print_briefly_and_read_back(UNUSED void **state)
{
    char text[FLOAT_TEXT_SIZE];
    assert_string_equal(float_to_text(text, 0.1f), "0.1");
    assert_string_equal(float_to_text(text, -3), "-3.0");
    assert_string_equal(float_to_text(text, INFINITY), "inf");
    assert_string_equal(double_to_text(text, 0.1f), "0.10000000149011612");
    for (uint32_t bits = 0x00800000; bits < 0x7f800000; bits += 0x3f1a7)
        assert_int_equal(float_to_bits(float_from_text(float_to_text(text, bits_to_float(bits)), NULL)), bits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(memory_of_a_released_arena_comes_back_as_zeros),
        cmocka_unit_test(failures_reach_the_innermost_guard),
        cmocka_unit_test(containers_keep_their_items_as_they_grow),
        cmocka_unit_test(a_list_moves_runs_and_survives_removal),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(floats_print_briefly_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
