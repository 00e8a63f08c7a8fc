/*
 * Draws in which the driver's detours meet: rewritten indices, converted vertices, runs and pieces, indirect records,
 * conditions and transform feedback. They must record, count and cover what they do on the CPU driver.
 */
#include <stdlib.h>

#include "gl_rig.h"
#include "pipe/primitive.h"

#define SCENE_COUNT 40
#define DRAWS_PER_SCENE 3
#define VERTEX_COUNT 16
#define INDEX_COUNT 14
#define RECORD_WORDS 256
#define ONE 0x10000

static const GLenum query_targets[] = {GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
                                       GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_SAMPLES_PASSED};
#define SAMPLES_QUERY 3

typedef struct outcome {
    GLuint64 counts[ARRAY_SIZE(query_targets)];
    GLuint64 replayed;
    GLint recorded[RECORD_WORDS];
    uint32_t pixels[FIXTURE_SIZE * FIXTURE_SIZE];
    /* Devices may draw points and lines otherwise. */
    bool is_filled;
} outcome;

static unsigned seed;

static unsigned choose(unsigned count)
{
    return (unsigned)rand_r(&seed) / 16 % count;
}

static void set_enabled(GLenum name, bool is_enabled)
{
    if (is_enabled)
        glEnable(name);
    else
        glDisable(name);
}

static const char *const vertex_source = "#version 460\nin vec4 position; flat out int value;\n"
                                         "void main() { gl_Position = position;\n"
                                         "    value = gl_VertexID + 100 * gl_InstanceID + 1000 * gl_BaseVertex; }";

static const char *const fragment_sources[] = {
    "#version 460\nflat in int value; out vec4 shade;\n"
    "void main() { shade = vec4((value % 100 + 1) / 255.0, 0, 0, 1); }",
    "#version 460\nout vec4 shade; void main() { shade = vec4(0, (gl_PrimitiveID + 1) / 255.0, 0, 1); }",
};

static GLuint make_program(const char *fragment_source)
{
    GLuint program = fixture_compile(vertex_source, fragment_source);
    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    fixture_link(program);
    return program;
}

static GLuint make_multisampled_framebuffer(void)
{
    GLuint renderbuffer;
    GLuint framebuffer;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorageMultisample(renderbuffer, 4, GL_RGBA8, FIXTURE_SIZE, FIXTURE_SIZE);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return framebuffer;
}

static void bind_vertices(void)
{
    GLfixed fixed[VERTEX_COUNT * 2];
    GLfloat floats[VERTEX_COUNT * 2];
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++) {
        fixed[i] = ((GLfixed)choose(256) - 128) * (ONE / 128);
        floats[i] = (GLfloat)fixed[i] / ONE;
    }
    bool is_fixed = choose(3) == 0;
    fixture_buffer(GL_ARRAY_BUFFER, sizeof(fixed), is_fixed ? (void *)fixed : floats);
    glVertexAttribPointer(0, 2, is_fixed ? GL_FIXED : GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void bind_indices(void)
{
    GLushort indices[INDEX_COUNT];
    for (size_t i = 0; i < INDEX_COUNT; i++)
        indices[i] = (GLushort)(i * 5 % INDEX_COUNT);
    bool restarts = choose(2);
    GLushort restart = choose(2) ? UINT16_MAX : 99;
    if (restarts)
        indices[choose(INDEX_COUNT)] = restart;
    set_enabled(GL_PRIMITIVE_RESTART, restarts);
    glPrimitiveRestartIndex(restart);
    pending_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices);
}

static void draw_in_some_way(GLenum mode)
{
    GLuint count = INDEX_COUNT - choose(5);
    /* Polygons that restart may be drawn one by one, each with all its instances. */
    GLuint instances = 1 + (choose(4) == 0 && mode != GL_POLYGON);
    GLuint base = choose(3);
    bool is_indexed = choose(2);
    bool is_indirect = choose(2);
    bind_indices();
    pending_buffer(GL_DRAW_INDIRECT_BUFFER, 5 * sizeof(GLuint),
                   (GLuint[]){count, instances, is_indexed ? 0 : base, is_indexed ? base : 0, 0});
    if (is_indirect && is_indexed)
        glDrawElementsIndirect(mode, GL_UNSIGNED_SHORT, NULL);
    else if (is_indirect)
        glDrawArraysIndirect(mode, NULL);
    else if (is_indexed)
        glDrawElementsInstancedBaseVertex(mode, (GLsizei)count, GL_UNSIGNED_SHORT, NULL, (GLsizei)instances,
                                          (GLint)base);
    else
        glDrawArraysInstanced(mode, (GLint)base, (GLsizei)count, (GLsizei)instances);
}

/* Its result is above 0, and is not ready. */
static GLuint start_condition(void)
{
    GLuint query = begin_query(GL_SAMPLES_PASSED);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    glClear(GL_COLOR_BUFFER_BIT);
    return query;
}

static void draw_under_some_condition(GLenum mode, GLuint condition)
{
    bool has_condition = choose(3) == 0;
    if (has_condition)
        glBeginConditionalRender(condition, choose(2) ? GL_QUERY_WAIT : GL_QUERY_WAIT_INVERTED);
    draw_in_some_way(mode);
    if (has_condition)
        glEndConditionalRender();
}

static void reset_state(void)
{
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glDisable(GL_COLOR_LOGIC_OP);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}

/* Returns whether it fills all polygons. */
static bool choose_state(void)
{
    bool fills = choose(3);
    bind_vertices();
    set_enabled(GL_COLOR_LOGIC_OP, choose(2));
    glProvokingVertex(choose(2) ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    glPolygonMode(GL_BACK, fills ? GL_FILL : GL_LINE);
    return fills;
}

static void record_draws(GLenum mode, GLuint condition, outcome *result)
{
    size_t size = choose(3) ? sizeof(result->recorded) : sizeof(result->recorded) / 16;
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, fixture_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL));
    GLuint queries[ARRAY_SIZE(query_targets)];
    for (size_t i = 0; i < ARRAY_SIZE(queries); i++)
        queries[i] = begin_query(query_targets[i]);
    glBeginTransformFeedback(primitive_class(mode));
    for (unsigned i = 0; i < DRAWS_PER_SCENE; i++)
        draw_under_some_condition(mode, condition);
    glEndTransformFeedback();
    for (size_t i = 0; i < ARRAY_SIZE(queries); i++) {
        glEndQuery(query_targets[i]);
        result->counts[i] = query_result(queries[i]);
    }
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, result->recorded);
}

static void play_scene(GLenum mode, GLuint framebuffer, outcome *result)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    reset_state();
    GLuint condition = start_condition();
    result->is_filled = choose_state() && mode >= GL_TRIANGLES;
    record_draws(mode, condition, result);
    if (framebuffer) {
        glBlitNamedFramebuffer(framebuffer, 0, 0, 0, FIXTURE_SIZE, FIXTURE_SIZE, 0, 0, FIXTURE_SIZE, FIXTURE_SIZE,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glReadPixels(0, 0, FIXTURE_SIZE, FIXTURE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, result->pixels);

    GLuint replayed = begin_query(GL_PRIMITIVES_GENERATED);
    glDrawTransformFeedback(GL_POINTS, 0);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    result->replayed = query_result(replayed);
}

static void play_scenes(outcome results[SCENE_COUNT])
{
    const GLuint programs[] = {make_program(fragment_sources[0]), make_program(fragment_sources[1])};
    GLuint multisampled = make_multisampled_framebuffer();
    glDisable(GL_MULTISAMPLE);
    glLogicOp(GL_COPY_INVERTED);
    memset(results, 0, SCENE_COUNT * sizeof(*results));
    for (unsigned i = 0; i < SCENE_COUNT; i++) {
        seed = i;
        glUseProgram(programs[choose(3) == 0]);
        play_scene(i % (GL_POLYGON + 1), choose(3) ? 0 : multisampled, &results[i]);
    }
}

static outcome expected[SCENE_COUNT];

static int play_on_cpu(UNUSED void **state)
{
    void *test;
    fixture_set_up_compatibility(&test);
    play_scenes(expected);
    return fixture_tear_down(&test);
}

static const char *find_difference(const outcome *wanted, const outcome *got)
{
    size_t query_count = wanted->is_filled ? ARRAY_SIZE(query_targets) : SAMPLES_QUERY;
    if (memcmp(wanted->counts, got->counts, query_count * sizeof(*got->counts)) != 0)
        return "queries";
    if (wanted->replayed != got->replayed || memcmp(wanted->recorded, got->recorded, sizeof(got->recorded)) != 0)
        return "recorded vertices";
    return wanted->is_filled && memcmp(wanted->pixels, got->pixels, sizeof(got->pixels)) != 0 ? "pixels" : NULL;
}

static void scenes_match_the_cpu_drivers(UNUSED void **state)
{
    static outcome results[SCENE_COUNT];
    play_scenes(results);
    unsigned visible_count = 0;
    for (unsigned i = 0; i < SCENE_COUNT; i++) {
        const char *difference = find_difference(&expected[i], &results[i]);
        if (difference)
            fail_msg("the %s of scene %u differ", difference, i);
        visible_count += results[i].replayed && results[i].counts[SAMPLES_QUERY];
    }
    assert_true(visible_count > SCENE_COUNT / 2);
}

static void scenes_match_with_fewer_features(void **state)
{
    vulkan_features *features = &gl_rig_screen(state)->features;
    features->core.logicOp = false;
    features->primitives_generated.primitivesGeneratedQuery = false;
    features->list_restart.primitiveTopologyListRestart = false;
    scenes_match_the_cpu_drivers(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        vulkan_gl_test(scenes_match_the_cpu_drivers),
        vulkan_gl_test(scenes_match_with_fewer_features),
    };
    return cmocka_run_group_tests(tests, play_on_cpu, NULL);
}
