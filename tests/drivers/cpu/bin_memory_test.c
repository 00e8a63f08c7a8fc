/* Pieces of a scene's memory never overlap, whatever their sizes and whichever share they come from. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "drivers/cpu/bin_memory.h"

static void gives_separate_pieces_of_any_size(UNUSED void **state)
{
    static const size_t sizes[] = {0, 1, 70000, 16, 0, 3 << 20, 40, 1 << 20, 1 << 20, (2 << 20) - 64, 2 << 20, 5};
    bin_cache cache;
    bin_cache_init(&cache);
    /* The second scene takes the blocks of the first. */
    for (unsigned scene = 0; scene < 2; scene++) {
        bin_heap heap = {.cache = &cache};
        bin_memory shares[2] = {0};
        uint8_t *pieces[ARRAY_SIZE(sizes)];
        for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
            pieces[i] = bin_alloc(&shares[i % 2], &heap, sizes[i]);
            assert_non_null(pieces[i]);
            assert_int_equal((uintptr_t)pieces[i] % BIN_ALIGNMENT, 0);
            memset(pieces[i], (int)i, sizes[i]);
        }
        for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
            assert_true(sizes[i] == 0 || (pieces[i][0] == i && memcmp(pieces[i], pieces[i] + 1, sizes[i] - 1) == 0));
        bin_heap_release(&heap);
        assert_int_equal(cache.bytes_in_use, 0);
    }
    bin_cache_destroy(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gives_separate_pieces_of_any_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
