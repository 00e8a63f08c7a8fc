/* Storage buffers, atomics, shared memory and barriers, through the pipe interface. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "compiler/nir/nir_builder.h"
#include "drivers/cpu/cpu_screen.h"
#include "pipe/context.h"
#include "util/float_mode.h"

#define BUFFER_COUNT 2
#define BUFFER_WORDS 1024
#define TARGET_WIDTH 75
#define TARGET_HEIGHT 33

typedef struct fixture {
    pipe_screen *screen;
    pipe_context *pipe;
    pipe_resource *buffers[BUFFER_COUNT];
    float_mode saved_mode;
} fixture;

typedef void shader_source(nir_builder *b);

static int set_up(void **state)
{
    static fixture f;
    f.saved_mode = float_mode_enter();
    f.screen = cpu_screen_create();
    f.pipe = f.screen->create_context(f.screen);
    pipe_resource_desc desc = {.width = BUFFER_WORDS * 4, .height = 1, .depth = 1, .levels = 1, .samples = 1};
    for (unsigned i = 0; i < BUFFER_COUNT; i++) {
        f.buffers[i] = f.screen->create_resource(f.screen, &desc);
        for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
            f.pipe->set_storage_buffer(f.pipe, stage, i, &(pipe_buffer_range){f.buffers[i], 0, desc.width});
    }
    *state = &f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    f->pipe->destroy(f->pipe);
    for (unsigned i = 0; i < BUFFER_COUNT; i++)
        pipe_resource_release(f->buffers[i]);
    f->screen->destroy(f->screen);
    float_mode_leave(f->saved_mode);
    return 0;
}

typedef struct shader_job {
    arena pool;
    shader_stage stage;
    shader_source *source;
    nir_shader *shader;
} shader_job;

static void build_shader(void *data)
{
    shader_job *job = data;
    nir_builder b = nir_builder_new_shader(&job->pool, job->stage);
    job->source(&b);
    job->shader = b.shader;
    assert_null(nir_validate(b.shader));
}

static void use_shader(const fixture *f, shader_stage stage, shader_source *source)
{
    shader_job job = {.stage = stage, .source = source};
    assert_null(arena_guard(build_shader, &job));
    pipe_shader *shader = f->screen->create_shader(f->screen, job.shader, NULL);
    assert_non_null(shader);
    f->pipe->bind_shader(f->pipe, stage, shader);
    f->screen->destroy_shader(f->screen, shader);
    arena_release(&job.pool);
}

static void dispatch(const fixture *f, shader_source *source, uint32_t x, uint32_t y, uint32_t z)
{
    use_shader(f, STAGE_COMPUTE, source);
    assert_true(f->pipe->dispatch(f->pipe, (uint32_t[]){x, y, z}));
}

static uint32_t word_at(const fixture *f, unsigned buffer, unsigned index)
{
    pipe_mapping mapping = {f->buffers[buffer], .box = {.x = (int32_t)index * 4, .width = 4}, .flags = PIPE_MAP_READ};
    assert_true(f->pipe->map(f->pipe, &mapping));
    uint32_t word = *(const uint32_t *)mapping.data;
    f->pipe->unmap(f->pipe, &mapping);
    return word;
}

static void set_local_size(nir_builder *b, uint32_t x, uint32_t y, uint32_t z)
{
    memcpy(b->shader->layout.local_size, (uint32_t[]){x, y, z}, sizeof(b->shader->layout.local_size));
}

static nir_value *times(nir_builder *b, nir_value *value, int factor)
{
    return nir_imul(b, value, nir_imm_int(b, factor));
}

static nir_value *plus(nir_builder *b, nir_value *value, int addend)
{
    return nir_iadd(b, value, nir_imm_int(b, addend));
}

static nir_value *load_word(nir_builder *b, uint32_t buffer, nir_value *index)
{
    return nir_load_storage(b, nir_imm_int(b, buffer), times(b, index, 4));
}

static void store_word(nir_builder *b, uint32_t buffer, nir_value *index, nir_value *value)
{
    nir_store_storage(b, nir_imm_int(b, buffer), times(b, index, 4), value);
}

static nir_value *update_word(nir_builder *b, uint32_t buffer, int index, nir_atomic_op op, nir_value *operand)
{
    return nir_storage_atomic(b, nir_imm_int(b, buffer), nir_imm_int(b, 4L * index), operand, nir_imm_int(b, 0), op);
}

static void count_in(nir_builder *b, int index)
{
    update_word(b, 0, index, NIR_ATOMIC_ADD, nir_imm_int(b, 1));
}

/* The value's components as the digits of one number, x lowest. */
static nir_value *flatten(nir_builder *b, system_value value, int width, int height)
{
    nir_value *row = nir_load_system_value(b, value, 1);
    row = nir_iadd(b, row, times(b, nir_load_system_value(b, value, 2), height));
    return nir_iadd(b, times(b, row, width), nir_load_system_value(b, value, 0));
}

static void build_numbering(nir_builder *b)
{
    set_local_size(b, 3, 2, 5);
    nir_value *first = times(b, flatten(b, SYSTEM_WORKGROUP_ID, 4, 3), 30);
    nir_value *place = nir_iadd(b, first, flatten(b, SYSTEM_LOCAL_INVOCATION_ID, 3, 2));
    nir_value *old = load_word(b, 0, place);
    store_word(b, 0, place, nir_iadd(b, old, flatten(b, SYSTEM_WORKGROUP_COUNT, 10, 10)));
}

static void each_invocation_runs_once(void **state)
{
    dispatch(*state, build_numbering, 4, 3, 2);
    dispatch(*state, build_numbering, 4, 0, 2);
    for (unsigned i = 0; i < BUFFER_WORDS; i++)
        assert_int_equal(word_at(*state, 0, i), i < 30 * 24 ? 234 : 0);
}

#define SCAN_SIZE 100

/* Running sums of one to SCAN_SIZE, by doubling steps, which no order of the vectors gets right without barriers. */
static void build_scan(nir_builder *b)
{
    set_local_size(b, SCAN_SIZE, 1, 1);
    b->shader->shared_size = SCAN_SIZE * 4;
    nir_value *id = nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, 0);
    nir_value *first[] = {nir_imm_int(b, 1), nir_iadd(b, plus(b, id, 1), load_word(b, NIR_SHARED_MEMORY, id))};
    nir_instr *loop = nir_push_loop(b, first, 2);
    nir_value *step = &loop->parameters[0];
    nir_value *sum = &loop->parameters[1];
    nir_break_if(b, nir_uge(b, step, nir_imm_int(b, SCAN_SIZE)), &sum, 1);
    store_word(b, NIR_SHARED_MEMORY, id, sum);
    nir_control_barrier(b);
    sum = nir_iadd(b, sum, load_word(b, NIR_SHARED_MEMORY, nir_isub(b, id, step)));
    nir_memory_barrier(b);
    nir_control_barrier(b);
    nir_continue(b, (nir_value *[]){times(b, step, 2), sum}, 2);
    nir_pop_loop(b, loop);
    nir_value *place = nir_iadd(b, id, times(b, nir_load_system_value(b, SYSTEM_WORKGROUP_ID, 0), SCAN_SIZE));
    store_word(b, 0, place, loop->results);
}

static void barriers_order_shared_memory(void **state)
{
    dispatch(*state, build_scan, 10, 1, 1);
    for (unsigned i = 0; i < 10 * SCAN_SIZE; i++)
        assert_int_equal(word_at(*state, 0, i), (i % SCAN_SIZE + 1) * (i % SCAN_SIZE + 2) / 2);
}

static void build_atomics(nir_builder *b)
{
    set_local_size(b, 13, 1, 1);
    nir_value *ticket = update_word(b, 0, NIR_ATOMIC_ADD, NIR_ATOMIC_ADD, nir_imm_int(b, 1));
    store_word(b, 1, ticket, plus(b, ticket, 1));
    nir_value *operand = plus(b, ticket, -5);
    for (nir_atomic_op op = NIR_ATOMIC_IMIN; op <= NIR_ATOMIC_XOR; op++)
        update_word(b, 0, op, op, operand);

    /* Only the first to arrive finds zero, and only the odd tickets try. */
    nir_instr *is_odd = nir_push_if(b, nir_ine(b, nir_iand(b, ticket, nir_imm_int(b, 1)), nir_imm_int(b, 0)));
    for (nir_atomic_op op = NIR_ATOMIC_EXCHANGE; op <= NIR_ATOMIC_COMPARE_EXCHANGE; op++) {
        nir_value *old = update_word(b, 0, op, op, op == NIR_ATOMIC_EXCHANGE ? nir_imm_int(b, 1) : ticket);
        update_word(b, 0, 10 + (int)op, NIR_ATOMIC_ADD, nir_b2i(b, nir_ine(b, old, nir_imm_int(b, 0)), 32));
    }
    nir_pop_if(b, is_odd);
}

static void atomics_lose_no_update(void **state)
{
    const unsigned total = 13 * 70;
    dispatch(*state, build_atomics, 70, 1, 1);
    uint32_t parity = 0;
    for (unsigned i = 0; i < total; i++) {
        assert_int_equal(word_at(*state, 1, i), i + 1);
        parity ^= i - 5;
    }
    const uint32_t expected[] = {total, -5u, 0, total - 6, UINT32_MAX, 0, UINT32_MAX, parity, 1};
    for (unsigned i = 0; i < ARRAY_SIZE(expected); i++)
        assert_int_equal(word_at(*state, 0, i), expected[i]);
    assert_int_equal(word_at(*state, 0, NIR_ATOMIC_COMPARE_EXCHANGE) % 2, 1);
    assert_int_equal(word_at(*state, 0, 10 + NIR_ATOMIC_EXCHANGE), total / 2 - 1);
    assert_int_equal(word_at(*state, 0, 10 + NIR_ATOMIC_COMPARE_EXCHANGE), total / 2 - 1);
}

/* Invocation n uses buffer n + 1, of which only the first is bound. */
static void build_stray_accesses(nir_builder *b)
{
    set_local_size(b, 40, 1, 1);
    nir_value *id = nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, 0);
    nir_value *index = plus(b, id, -8);
    store_word(b, 1, index, nir_imm_int(b, 7));
    store_word(b, 0, id, load_word(b, 1, index));
    update_word(b, 1, 3, NIR_ATOMIC_ADD, id);

    nir_value *buffer = plus(b, id, 1);
    nir_value *zero = nir_imm_int(b, 0);
    nir_control_barrier(b);
    nir_store_storage(b, buffer, zero, nir_imm_int(b, 100));
    nir_value *size = nir_storage_size(b, buffer);
    store_word(b, 0, plus(b, id, 40), nir_iadd(b, size, nir_load_storage(b, buffer, zero)));
}

static void accesses_stay_within_the_bound_range(void **state)
{
    fixture *f = *state;
    f->pipe->set_storage_buffer(f->pipe, STAGE_COMPUTE, 1, &(pipe_buffer_range){f->buffers[1], 16, 14});
    dispatch(f, build_stray_accesses, 1, 1, 1);
    for (unsigned i = 0; i < 40; i++) {
        assert_int_equal(word_at(f, 0, i), i >= 8 && i < 11 ? 7 : 0);
        assert_int_equal(word_at(f, 0, 40 + i), i == 0 ? 114 : 0);
        assert_int_equal(word_at(f, 1, i), i == 4 ? 100 : i == 5 || i == 6 ? 7 : 0);
    }
}

/* Each invocation has a vector of four words. The first starts before the buffer, and the last ends after it. */
static void build_vectors_at_the_edges(nir_builder *b)
{
    set_local_size(b, 16, 1, 1);
    nir_value *offset = times(b, nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, 0), 16);
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *one = nir_imm_int(b, 1);
    nir_value *words[4];
    for (int i = 0; i < 4; i++)
        nir_store_storage(b, one, plus(b, offset, 4 * i - 4), plus(b, offset, i));
    for (int i = 0; i < 4; i++)
        words[i] = nir_load_storage(b, one, plus(b, offset, 4 * i - 4));
    for (int i = 0; i < 4; i++)
        nir_store_storage(b, zero, plus(b, offset, 4 * i), words[i]);
}

static void each_word_of_a_vector_is_checked(void **state)
{
    fixture *f = *state;
    const unsigned size = 61;
    f->pipe->set_storage_buffer(f->pipe, STAGE_COMPUTE, 1, &(pipe_buffer_range){f->buffers[1], 16, 4 * size});
    dispatch(f, build_vectors_at_the_edges, 1, 1, 1);
    for (unsigned i = 0; i < 64; i++) {
        unsigned expected = i >= 1 && i <= size ? i / 4 * 16 + i % 4 : 0;
        assert_int_equal(word_at(f, 0, i), expected);
        assert_int_equal(word_at(f, 1, 3 + i), expected);
    }
}

/* A loop that lanes leave at different times fills shared memory, and then they copy their left neighbours' words. */
static void build_strided_loop(nir_builder *b)
{
    set_local_size(b, 16, 1, 1);
    b->shader->shared_size = 4 * 48;
    nir_value *id = nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, 0);
    for (int pass = 0; pass < 2; pass++) {
        nir_instr *loop = nir_push_loop(b, &id, 1);
        nir_value *index = &loop->parameters[0];
        nir_break_if(b, nir_ige(b, index, nir_imm_int(b, pass ? 45 : 35)), NULL, 0);
        if (pass == 0) {
            store_word(b, NIR_SHARED_MEMORY, index, plus(b, index, 100));
        } else {
            nir_instr *branch = nir_push_if(b, nir_ine(b, index, nir_imm_int(b, 0)));
            store_word(b, 0, index, load_word(b, NIR_SHARED_MEMORY, plus(b, index, -1)));
            nir_pop_if(b, branch);
        }
        nir_continue(b, (nir_value *[]){plus(b, index, 16)}, 1);
        nir_pop_loop(b, loop);
        nir_control_barrier(b);
    }
}

static void idle_lanes_of_a_consecutive_store_write_nothing(void **state)
{
    dispatch(*state, build_strided_loop, 1, 1, 1);
    for (unsigned i = 0; i < 48; i++)
        assert_int_equal(word_at(*state, 0, i), i >= 1 && i <= 35 ? 99 + i : 0);
}

static void build_subgroup_reads(nir_builder *b)
{
    set_local_size(b, 8, 1, 1);
    nir_value *id = nir_load_system_value(b, SYSTEM_SUBGROUP_INVOCATION, 0);
    nir_value *value = times(b, id, 10);
    store_word(b, 1, id, nir_shuffle(b, value, plus(b, id, 3)));
    nir_instr *branch = nir_push_if(b, nir_ige(b, id, nir_imm_int(b, 5)));
    store_word(b, 0, id,
               nir_iadd(b, times(b, nir_read_first_lane(b, value), 1000), nir_ballot(b, nir_imm_bool(b, true))));
    nir_pop_if(b, branch);
}

static void subgroup_opcodes_see_the_active_lanes(void **state)
{
    dispatch(*state, build_subgroup_reads, 1, 1, 1);
    for (unsigned i = 0; i < 8; i++) {
        assert_int_equal(word_at(*state, 0, i), i >= 5 ? 50000 + 0xe0 : 0);
        assert_int_equal(word_at(*state, 1, i), (i + 3) % 8 * 10);
    }
}

/* A strip of four vertices covers the target, with a diagonal that leaves helper lanes on both sides. */
static void build_counting_vertices(nir_builder *b)
{
    count_in(b, 0);
    nir_value *id = nir_load_system_value(b, SYSTEM_VERTEX_ID, 0);
    for (uint8_t axis = 0; axis < 2; axis++) {
        nir_value *bit = nir_iand(b, nir_ushr(b, id, nir_imm_int(b, axis)), nir_imm_int(b, 1));
        nir_store_output(b, nir_i2f(b, plus(b, times(b, bit, 2), -1), 32),
                         (nir_io){VARYING_POSITION, .component = axis});
    }
}

static void build_counting_fragments(nir_builder *b)
{
    count_in(b, 1);
    nir_value *x = nir_load_system_value(b, SYSTEM_FRAG_COORD, 0);
    nir_discard_if(b, nir_fge(b, x, nir_imm_float(b, 5)));
    count_in(b, 2);
    store_word(b, 1, nir_f2i(b, x, 32), nir_imm_int(b, 1));
}

static void build_early_counting_fragments(nir_builder *b)
{
    b->shader->layout.early_fragment_tests = true;
    build_counting_fragments(b);
}

/* There is no colour target, and every fragment fails the depth test. */
static void draw_strip(const fixture *f, shader_source *fragments, bool discards_all)
{
    pipe_screen *screen = f->screen;
    pipe_context *pipe = f->pipe;
    pipe_resource_desc desc = {
        PIPE_TARGET_2D, FORMAT_Z16_UNORM, TARGET_WIDTH, TARGET_HEIGHT, 1, 1, 1, PIPE_USAGE_DEPTH_STENCIL_TARGET};
    pipe_resource *depth = screen->create_resource(screen, &desc);
    pipe->set_framebuffer(pipe, &(pipe_framebuffer){TARGET_WIDTH, TARGET_HEIGHT, 1, 1,
                                                    .depth_stencil = {depth, desc.format, .layer_count = 1}});
    pipe_resource_release(depth);
    pipe_viewport viewport = {{TARGET_WIDTH / 2.0f, TARGET_HEIGHT / 2.0f, 0.5f},
                              {TARGET_WIDTH / 2.0f, TARGET_HEIGHT / 2.0f, 0.5f}};
    pipe->set_viewport(pipe, 0, &viewport, &(pipe_rect){0});

#define USE_STATE(kind, ...)                                                                                           \
    pipe_##kind *kind = screen->create_##kind(screen, &(pipe_##kind##_desc){__VA_ARGS__});                             \
    pipe->bind_##kind(pipe, kind);                                                                                     \
    screen->destroy_##kind(screen, kind)
    USE_STATE(blend, .alpha_to_one = false);
    USE_STATE(depth_stencil, .depth_test = true, .depth_compare = PIPE_COMPARE_LESS);
    USE_STATE(rasterizer, .discard_all = discards_all);
    USE_STATE(vertex_layout, .count = 0);
#undef USE_STATE

    use_shader(f, STAGE_VERTEX, build_counting_vertices);
    use_shader(f, STAGE_FRAGMENT, fragments);
    assert_true(pipe->draw(pipe, &(pipe_draw){.mode = PRIMITIVE_TRIANGLE_STRIP, .count = 4, .instance_count = 1}));
}

static void only_real_vertices_and_fragments_write(void **state)
{
    draw_strip(*state, build_counting_fragments, false);
    assert_int_equal(word_at(*state, 0, 0), 4);
    assert_int_equal(word_at(*state, 0, 1), TARGET_WIDTH * TARGET_HEIGHT);
    assert_int_equal(word_at(*state, 0, 2), 5 * TARGET_HEIGHT);
    for (unsigned x = 0; x < TARGET_WIDTH; x++)
        assert_int_equal(word_at(*state, 1, x), x < 5);
}

static void vertices_write_even_if_no_fragment_is_shaded(void **state)
{
    draw_strip(*state, build_early_counting_fragments, false);
    draw_strip(*state, build_counting_fragments, true);
    assert_int_equal(word_at(*state, 0, 0), 8);
    assert_int_equal(word_at(*state, 0, 1), 0);
}

/* It waits for a word that nothing writes. */
static void wait_for_ever(nir_builder *b)
{
    nir_instr *loop = nir_push_loop(b, NULL, 0);
    if (b->shader->stage == STAGE_COMPUTE)
        nir_control_barrier(b);
    nir_value *word = update_word(b, 1, BUFFER_WORDS - 1, NIR_ATOMIC_ADD, nir_imm_int(b, 0));
    nir_break_if(b, nir_ine(b, word, nir_imm_int(b, 0)), NULL, 0);
    nir_pop_loop(b, loop);
}

static void build_endless_workgroup(nir_builder *b)
{
    set_local_size(b, 32, 1, 1);
    wait_for_ever(b);
}

static void a_time_limit_resets_only_its_context(void **state)
{
    fixture *f = *state;
    pipe_context *unlimited = f->pipe;
    for (int is_compute = 0; is_compute < 2; is_compute++) {
        f->pipe = f->screen->create_context(f->screen);
        assert_true(f->pipe->limit_time(f->pipe, 20 * 1000 * 1000));
        assert_false(f->pipe->was_reset(f->pipe));
        if (is_compute)
            dispatch(f, build_endless_workgroup, 1000, 1000, 1);
        else
            draw_strip(f, wait_for_ever, false);
        f->pipe->finish(f->pipe);
        assert_true(f->pipe->was_reset(f->pipe));
        f->pipe->destroy(f->pipe);
    }
    f->pipe = unlimited;
    assert_false(f->pipe->was_reset(f->pipe));
    only_real_vertices_and_fragments_write(state);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_invocation_runs_once),
        TEST(barriers_order_shared_memory),
        TEST(atomics_lose_no_update),
        TEST(accesses_stay_within_the_bound_range),
        TEST(each_word_of_a_vector_is_checked),
        TEST(idle_lanes_of_a_consecutive_store_write_nothing),
        TEST(subgroup_opcodes_see_the_active_lanes),
        TEST(only_real_vertices_and_fragments_write),
        TEST(vertices_write_even_if_no_fragment_is_shaded),
        TEST(a_time_limit_resets_only_its_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
