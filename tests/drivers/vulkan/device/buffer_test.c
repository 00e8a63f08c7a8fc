/* Buffers behave as if every call ran in order, whether their memory is mapped, renamed or staged. */
#include "drivers/vulkan/free_ranges.h"
#include "drivers/vulkan/transfer/region.h"
#include "rig.h"

enum {
    SMALL = 1000,
    LARGE = 1 << 20
};

static void fill(pipe_context *pipe, pipe_resource *buffer, size_t offset, size_t size, uint32_t flags, int value)
{
    pipe_mapping mapping = pipe_buffer_mapping(buffer, offset, size, PIPE_MAP_WRITE | flags);
    assert_true(pipe->map(pipe, &mapping));
    assert_int_equal(((uintptr_t)mapping.data - offset) % VULKAN_MAP_ALIGNMENT, 0);
    memset(mapping.data, value, size);
    pipe->unmap(pipe, &mapping);
}

static void expect_bytes(pipe_context *pipe, pipe_resource *buffer, size_t offset, size_t size, int value)
{
    pipe_mapping mapping = pipe_buffer_mapping(buffer, offset, size, PIPE_MAP_READ);
    assert_true(pipe->map(pipe, &mapping));
    for (size_t i = 0; i < size; i++)
        assert_int_equal(((const uint8_t *)mapping.data)[i], value);
    pipe->unmap(pipe, &mapping);
}

static void copy(pipe_context *pipe, pipe_resource *destination, pipe_resource *source)
{
    pipe_box box = pipe_level_box(source, 0);
    assert_true(pipe->copy(pipe, destination, 0, (int32_t[3]){0}, source, 0, &box));
}

static void reused_memory_holds_zeros(void **state)
{
    pipe_context *pipe = ((rig *)*state)->vulkan;
    for (int round = 0; round < 3; round++) {
        pipe_resource *buffer = pipe_buffer_create(pipe->screen, SMALL + 1, 0);
        expect_bytes(pipe, buffer, 0, SMALL + 1, 0);
        fill(pipe, buffer, 0, SMALL + 1, PIPE_MAP_DISCARD_ALL, 0xff);
        pipe_resource_release(buffer);
        pipe->finish(pipe);
    }
}

static void a_write_does_not_reach_an_earlier_read(void **state)
{
    pipe_context *pipe = ((rig *)*state)->vulkan;
    const uint32_t flags[] = {0, PIPE_MAP_DISCARD_BOX, PIPE_MAP_DISCARD_ALL};
    for (unsigned way = 0; way < ARRAY_SIZE(flags) * 4; way++) {
        size_t size = way & 1 ? SMALL : LARGE;
        pipe_resource *source = pipe_buffer_create(pipe->screen, size, way & 2 ? PIPE_USAGE_PERSISTENT : 0);
        pipe_resource *destination = pipe_buffer_create(pipe->screen, size, 0);
        fill(pipe, source, 0, size, PIPE_MAP_DISCARD_ALL, 1);
        copy(pipe, destination, source);
        fill(pipe, source, 3, 100, flags[way / 4], 2);

        expect_bytes(pipe, source, 3, 100, 2);
        if (flags[way / 4] != PIPE_MAP_DISCARD_ALL)
            expect_bytes(pipe, source, 103, 100, 1);
        pipe_resource_release(source);
        expect_bytes(pipe, destination, 0, SMALL, 1);
        pipe_resource_release(destination);
    }
}

/* As a draw would. */
static void declare_read(pipe_context *pipe, pipe_resource *buffer)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    assert_true(vulkan_begin_command(recorder));
    vulkan_use_resource(recorder, buffer, VULKAN_READ);
    assert_true(vulkan_order_command(recorder));
}

static void appending_between_draws_neither_waits_nor_orders_them(void **state)
{
    pipe_context *pipe = ((rig *)*state)->vulkan;
    const vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    pipe_resource *buffer = pipe_buffer_create(pipe->screen, LARGE, 0);
    fill(pipe, buffer, 0, 100, 0, 9);
    for (int i = 0; i < 8; i++) {
        fill(pipe, buffer, (size_t)i * 50, 50, PIPE_MAP_DISCARD_BOX | PIPE_MAP_UNSYNCHRONIZED, i);
        declare_read(pipe, buffer);
    }
    assert_int_equal(recorder->last_serial, 0);
    assert_int_equal(recorder->last_barrier, 1);
    for (int i = 0; i < 8; i++)
        expect_bytes(pipe, buffer, (size_t)i * 50, 50, i);
    pipe_resource_release(buffer);
}

static void a_buffer_that_changes_between_draws_stops_holding_them_up(void **state)
{
    pipe_context *pipe = ((rig *)*state)->vulkan;
    const vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    const uint32_t flags[] = {0, PIPE_MAP_DISCARD_BOX};
    for (size_t way = 0; way < ARRAY_SIZE(flags); way++) {
        pipe_resource *buffer = pipe_buffer_create(pipe->screen, SMALL, 0);
        uint64_t serial = 0;
        for (int i = 0; i < 8; i++) {
            serial = i < 5 ? recorder->last_serial : serial;
            declare_read(pipe, buffer);
            fill(pipe, buffer, (size_t)i * 50, 50, flags[way], i + 1);
        }
        assert_int_equal(recorder->last_serial, serial);
        assert_int_equal(recorder->last_barrier, 1);
        for (int i = 0; i < 8; i++)
            expect_bytes(pipe, buffer, (size_t)i * 50, 50, i + 1);
        pipe_resource_release(buffer);
    }
}

static void a_fence_shows_work_to_a_persistent_mapping_and_to_another_context(void **state)
{
    pipe_context *pipe = ((rig *)*state)->vulkan;
    pipe_screen *screen = pipe->screen;
    pipe_context *other = screen->create_context(screen);
    pipe_resource *source = pipe_buffer_create(screen, SMALL, 0);
    pipe_resource *shared = pipe_buffer_create(screen, SMALL, PIPE_USAGE_PERSISTENT);
    pipe_mapping mapping = pipe_buffer_mapping(shared, 0, SMALL, PIPE_MAP_READ);
    assert_true(pipe->map(pipe, &mapping));

    fill(pipe, source, 0, SMALL, PIPE_MAP_DISCARD_BOX, 7);
    pipe->flush(pipe, NULL);
    copy(other, shared, source);
    pipe_fence *fence;
    other->flush(other, &fence);
    assert_true(screen->wait_fence(screen, fence, PIPE_WAIT_FOREVER));
    assert_int_equal(((const uint8_t *)mapping.data)[SMALL - 1], 7);

    screen->destroy_fence(screen, fence);
    pipe->unmap(pipe, &mapping);
    other->destroy(other);
    pipe_resource_release(source);
    pipe_resource_release(shared);
}

static VkResult refuse_submission(UNUSED VkQueue queue, UNUSED uint32_t count, UNUSED const VkSubmitInfo *submissions,
                                  UNUSED VkFence fence)
{
    return VK_ERROR_DEVICE_LOST;
}

static void a_lost_device_resets_the_context_and_ends_waits(void **state)
{
    rig *r = *state;
    pipe_context *pipe = r->vulkan;
    pipe_resource *source = pipe_buffer_create(pipe->screen, SMALL, 0);
    pipe_resource *destination = pipe_buffer_create(pipe->screen, SMALL, 0);
    copy(pipe, destination, source);
    assert_false(pipe->was_reset(pipe));

    r->screen->vk.QueueSubmit = refuse_submission;
    pipe->finish(pipe);
    assert_true(pipe->was_reset(pipe));
    copy(pipe, destination, source);
    fill(pipe, destination, 0, SMALL, 0, 1);
    pipe_resource_release(source);
    pipe_resource_release(destination);
}

static void freed_ranges_join_in_any_order(UNUSED void **state)
{
    enum {
        PARTS = 101,
        SIZE = 24,
        ALIGNMENT = 64
    };
    free_ranges ranges;
    uint64_t start;
    assert_true(free_ranges_init(&ranges, (uint64_t)PARTS * ALIGNMENT));
    for (uint64_t i = 0; i < PARTS; i++) {
        assert_true(free_ranges_take(&ranges, SIZE, ALIGNMENT, &start));
        assert_int_equal(start, i * ALIGNMENT);
    }
    assert_false(free_ranges_take(&ranges, 1, ALIGNMENT, &start));

    for (uint64_t i = 0; i < PARTS; i++)
        free_ranges_give_back(&ranges, i * 37 % PARTS * ALIGNMENT, SIZE);
    assert_true(free_ranges_take(&ranges, (uint64_t)PARTS * ALIGNMENT, 1, &start));
    free_ranges_finish(&ranges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(reused_memory_holds_zeros),
        ON_BOTH_DEVICES(a_write_does_not_reach_an_earlier_read),
        ON_BOTH_DEVICES(appending_between_draws_neither_waits_nor_orders_them),
        ON_BOTH_DEVICES(a_buffer_that_changes_between_draws_stops_holding_them_up),
        ON_BOTH_DEVICES(a_fence_shows_work_to_a_persistent_mapping_and_to_another_context),
        ON_BOTH_DEVICES(a_lost_device_resets_the_context_and_ends_waits),
        cmocka_unit_test(freed_ranges_join_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
