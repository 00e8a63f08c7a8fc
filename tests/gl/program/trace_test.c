/* Each warning is provoked, and then left silent by the same program done right. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "gl/program/trace/trace.h"
#include "support.h"

#define TINT_SHADER "precision mediump float; uniform vec4 tint; void main() { gl_FragColor = tint; }"
#define IMAGE_SHADER "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)); }"
#define BLOCK_SHADER                                                                                                   \
    "#version 300 es\nprecision highp float; layout(std140) uniform Paint { bool on; layout(row_major) mat2 m; };"     \
    "out vec4 result; void main() { result = vec4(m); }"

static char path[32];
static long read_position;

static void start_trace(trace_settings options)
{
    options.path = path;
    gl_trace_start(&options);
}

static int set_up(void **state)
{
    setenv("EKA_DEBUG", "unfinished", false);
    snprintf(path, sizeof(path), "/tmp/eka-trace-XXXXXX");
    close(mkstemp(path));
    read_position = 0;
    start_trace((trace_settings){.warns = true});
    return fixture_set_up_es2(state);
}

static int tear_down(void **state)
{
    unlink(path);
    return fixture_tear_down(state);
}

/* What was written since the last call. */
static const char *new_text(void)
{
    static char text[4096];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    fseek(file, read_position, SEEK_SET);
    size_t length = fread(text, 1, sizeof(text) - 1, file);
    fclose(file);
    text[length] = '\0';
    read_position += (long)length;
    return text;
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in: %s", part, text);
}

static void assert_one_warning(const char *kind, const char *detail)
{
    const char *text = new_text();
    assert_has(text, kind);
    assert_has(text, detail);
    assert_string_equal(strchr(text, '\n'), "\n");
}

#define assert_silent() assert_string_equal(new_text(), "")

static void warns_of_a_name_that_was_optimised_out(void **state UNUSED)
{
    use_fragment_shader("precision mediump float; uniform float spare, w[4];"
                        "void main() { float x = spare; gl_FragColor = vec4(w[1]); }");
    locate("w[1]");
    assert_silent();
    locate("spare");
    assert_one_warning("[optimised-out]", "spare was optimised out: it has no effect");
    locate("w[2]");
    locate("w[3]");
    assert_one_warning("[optimised-out]", "beyond the last element that is read, w[1]");
}

static void warns_of_a_misspelt_name(void **state UNUSED)
{
    use_fragment_shader("precision mediump float; struct L { vec4 color, glow; }; uniform L light; uniform vec4 base;"
                        "void main() { gl_FragColor = light.color + base; }");
    locate("light.glow");
    assert_silent();
    locate("light.colour");
    locate("light.colour");
    assert_one_warning("[unknown-name]", "the nearest name is light.color");
    locate("light");
    assert_one_warning("[unknown-name]", "name one of its parts");
    locate("position");
    assert_one_warning("[unknown-name]", "an attribute");
}

static void warns_of_the_wrong_call(void **state UNUSED)
{
    use_fragment_shader(TINT_SHADER);
    glUniform4fv(locate("tint"), 1, (float[4]){0});
    assert_silent();
    assert_gl_error(GL_INVALID_OPERATION, glUniform3f(locate("tint"), 0, 0, 0));
    assert_one_warning("[wrong-call]", "glUniform3f does nothing: tint has type vec4, which takes glUniform4f");
}

static void warns_of_a_set_with_no_program(void **state UNUSED)
{
    use_fragment_shader(TINT_SHADER);
    GLint location = locate("tint");
    glUniform4f(location, 0, 0, 0, 0);
    glUniform4f(-1, 0, 0, 0, 0);
    assert_silent();
    glUseProgram(0);
    assert_gl_error(GL_INVALID_OPERATION, glUniform4f(location, 0, 0, 0, 0));
    assert_one_warning("[no-program]", "last looked up for tint");
    assert_gl_error(GL_INVALID_OPERATION, glUniform4f(location, 1, 1, 1, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform4f(9, 0, 0, 0, 0));
    assert_one_warning("[no-program]", "location 9");
}

static void warns_of_a_stale_location(void **state UNUSED)
{
    GLuint program = use_fragment_shader(TINT_SHADER);
    GLint location = locate("tint");
    assert_true(relink(program, "precision mediump float; uniform vec4 w[2]; void main() { gl_FragColor = w[1]; }"));
    glUniform4f(location, 0, 0, 0, 0);
    assert_one_warning("[stale-location]", "it was that of tint before the program was linked again");

    assert_true(relink(program, "precision mediump float; uniform vec4 v[2]; void main() { gl_FragColor = v[1]; }"));
    glUniform4f(locate("v") + 1, 0, 0, 0, 0);
    assert_silent();
    assert_gl_error(GL_INVALID_OPERATION, glUniform4f(7, 0, 0, 0, 0));
    assert_one_warning("[stale-location]", "no uniform at location 7");
}

static void warns_of_a_uniform_that_was_never_set(void **state)
{
    use_fragment_shader(TINT_SHADER);
    glUniform4f(locate("tint"), 0, 0, 0, 0);
    draw();
    assert_silent();
    use_fragment_shader(TINT_SHADER);
    draw();
    draw();
    assert_one_warning("[never-set]", "tint was not set");

    fixture_tear_down(state);
    fixture_set_up_compatibility(state);
    use_fragment_shader(
        "#version 120\nuniform vec4 given = vec4(1); void main() { gl_FragColor = given * gl_Fog.end; }");
    draw();
    assert_silent();
}

static void bind_texture(GLenum min_filter)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint32_t[4]){0});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)min_filter);
}

static void warns_of_an_incomplete_texture(void **state UNUSED)
{
    use_fragment_shader(IMAGE_SHADER);
    bind_texture(GL_LINEAR);
    draw();
    assert_silent();
    bind_texture(GL_LINEAR_MIPMAP_LINEAR);
    draw();
    assert_one_warning("[incomplete-texture]", "no full set of mipmaps");
}

static void warns_of_samplers_that_share_a_unit(void **state UNUSED)
{
    use_fragment_shader("uniform sampler2D image; uniform samplerCube sky;"
                        "void main() { gl_FragColor = texture2D(image, vec2(0)) + textureCube(sky, vec3(1)); }");
    bind_texture(GL_LINEAR);
    glUniform1i(locate("sky"), 1);
    draw();
    assert_one_warning("[incomplete-texture]", "sky has no complete texture on unit 1: no texture of its type");
    glUniform1i(locate("sky"), 0);
    assert_gl_error(GL_INVALID_OPERATION, draw());
    assert_one_warning("[sampler-conflict]", "sampler2D image and samplerCube sky both use texture unit 0");
}

static GLuint bind_block_buffer(void)
{
    static const float contents[12] = {1, 0, 0, 0, 1, 2, 0, 0, 3, 4};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(contents), contents, GL_STATIC_DRAW);
    return buffer;
}

static void warns_of_a_short_buffer(void **state UNUSED)
{
    use_fragment_shader(BLOCK_SHADER);
    GLuint buffer = bind_block_buffer();
    draw();
    assert_silent();
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 16, 32);
    draw();
    assert_one_warning("[short-buffer]", "block Paint takes 48 bytes, but binding point 0 has only 32");
}

static void warns_of_nan(void **state UNUSED)
{
    use_fragment_shader(TINT_SHADER);
    glUniform4f(locate("tint"), 0, INFINITY, 1e30f, 0);
    assert_silent();
    glUniform4f(locate("tint"), 0, 0, NAN, NAN);
    assert_one_warning("[nan]", "component 2 of tint");
}

#define NUMBERS_SHADER                                                                                                 \
    "precision mediump float; uniform float big, small; uniform highp float wide; uniform int count;"                  \
    "void main() { gl_FragColor = vec4(big, small, wide, count); }"

static void warns_of_values_beyond_16_bits(void **state)
{
    add_16_bit_numbers(state);
    use_fragment_shader(NUMBERS_SHADER);
    glUniform1f(locate("big"), 2048);
    glUniform1f(locate("small"), 0.1f);
    glUniform1f(locate("wide"), 1e9f);
    glUniform1i(locate("count"), -32768);
    assert_silent();
    glUniform1f(locate("big"), 70000);
    assert_one_warning("[does-not-fit]", "as a 16-bit float, where it is inf");
    glUniform1f(locate("small"), 1e-9f);
    assert_one_warning("[does-not-fit]", "where it is 0.0");
    glUniform1i(locate("count"), 32768);
    assert_one_warning("[does-not-fit]", "as a 16-bit integer, where it is -32768");
}

static void warns_of_integers_beyond_a_float(void **state)
{
    remove_integers(state);
    use_fragment_shader(NUMBERS_SHADER);
    glUniform1i(locate("count"), 1 << 24);
    assert_silent();
    glUniform1i(locate("count"), (1 << 24) + 1);
    assert_one_warning("[does-not-fit]", "16777217");
}

static void warnings_reach_the_debug_log(void **state UNUSED)
{
    use_fragment_shader(TINT_SHADER);
    glEnable(GL_DEBUG_OUTPUT);
    locate("tnit");
    char message[128];
    assert_int_equal(glGetDebugMessageLog(1, sizeof(message), NULL, NULL, NULL, NULL, NULL, message), 1);
    assert_string_equal(message, "the program has no uniform named tnit; the nearest name is tint");
}

static void logs_matching_calls_with_their_frame_and_draw(void **state)
{
    start_trace((trace_settings){.logs_calls = true, .patterns = "other,*ht"});
    GLuint program = use_fragment_shader("precision mediump float; uniform vec2 light[2], lighter;"
                                         "void main() { gl_FragColor = vec4(light[1], lighter); }");
    GLint location = locate("light[1]");
    new_text();
    draw();
    gl_drawable_swap(((fixture *)*state)->ctx, ((fixture *)*state)->drawable);
    draw();
    glUniform2f(locate("lighter"), 0, 0);
    glUniform2f(location, 0.1f, -2);

    char expected[128];
    snprintf(expected, sizeof(expected),
             "eka: frame 2 draw 2 program %u: glUniform2f light[1] (location 1) = (0.1, -2.0)\n", program);
    assert_string_equal(new_text(), expected);
}

static void dumps_the_chosen_draw(void **state)
{
    start_trace((trace_settings){.dump_frame = 1, .dump_draw = 2, .is_json = true});
    add_16_bit_numbers(state);
    use_fragment_shader(TINT_SHADER);
    glUniform4f(locate("tint"), 0.1f, 70000, 0, 0);
    draw();
    assert_silent();
    draw();
    assert_has(new_text(), "\"name\": \"tint\", \"type\": \"vec4\", \"value\": [0.1, 70000.0, 0.0, 0.0], \"storage\": "
                           "[{\"place\": \"fragment\", \"offset\": 0, \"format\": \"packed-16\", \"value\": "
                           "[0.099975586, \"inf\", 0.0, 0.0]}]}\n");
    draw();
    assert_silent();
}

static void dumps_blocks_and_state(void **state UNUSED)
{
    start_trace((trace_settings){.dump_frame = 1});
    use_fragment_shader(BLOCK_SHADER);
    bind_block_buffer();
    draw();
    const char *text = new_text();
    assert_has(text, "bool on = true");
    assert_has(text, "mat2 m = (1.0, 3.0) (2.0, 4.0)");

    use_fragment_shader("void main() { gl_FragColor = vec4(gl_DepthRange.far); }");
    glDepthRangef(0, 0.5f);
    draw();
    assert_has(new_text(), "float gl_DepthRange.far = 0.5");
}

static void dumps_fixed_function(void **state)
{
    start_trace((trace_settings){.dump_frame = 1});
    fixture_tear_down(state);
    fixture_set_up_compatibility(state);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT2);
    glLightfv(GL_LIGHT2, GL_DIFFUSE, (float[]){1, 2, 3, 4});
    draw();
    const char *text = new_text();
    assert_has(text, "vec4 gl_LightSource[2].diffuse = (1.0, 2.0, 3.0, 4.0); for fixed function");
    assert_null(strstr(text, "gl_Fog"));
}

static void start_again_in_core(void **state, trace_settings options)
{
    start_trace(options);
    fixture_tear_down(state);
    fixture_set_up_core(state);
}

static void warns_of_a_forgotten_subroutine(void **state)
{
    start_again_in_core(state, (trace_settings){.warns = true});
    GLuint program = use_fragment_shader("#version 400\nsubroutine vec4 Paint(); subroutine uniform Paint paint;"
                                         "subroutine(Paint) vec4 dark() { return vec4(0); }"
                                         "subroutine(Paint) vec4 light() { return vec4(1); }"
                                         "out vec4 color; void main() { color = paint(); }");
    GLuint choice = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "light");
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &choice);
    draw();
    assert_silent();
    glUseProgram(program);
    draw();
    assert_one_warning("never-set", "subroutine uniform paint");
    glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "lihgt");
    assert_one_warning("unknown-name", "nearest name is light");
    locate("paint");
    assert_one_warning("unknown-name", "glGetSubroutineUniformLocation");
}

static void warns_of_a_missing_image(void **state UNUSED)
{
    use_fragment_shader(
        "#version 310 es\nprecision highp float; layout(r32f, binding = 2) uniform highp image2D heights;"
        "out vec4 color; void main() { color = imageLoad(heights, ivec2(0)); }");
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32F, 1, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindImageTexture(2, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32F);
    draw();
    assert_silent();
    glDeleteTextures(1, &texture);
    draw();
    assert_one_warning("incomplete-texture", "heights has no image on unit 2");
}

static void warns_of_values_beyond_a_narrow_type(void **state)
{
    start_again_in_core(state, (trace_settings){.warns = true});
    use_fragment_shader("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                        "uniform int8_t steps; uniform float16_t far; out vec4 color;"
                        "void main() { color = vec4(steps, far, 0, 0); }");
    glUniform1i(locate("steps"), -128);
    glUniform1f(locate("far"), 0.1f);
    assert_silent();
    glUniform1i(locate("steps"), 200);
    assert_one_warning("does-not-fit", "int8_t that is -56");
    glUniform1f(locate("far"), 1e5f);
    assert_one_warning("does-not-fit", "float16_t that is inf");
}

static void warns_of_a_handle_that_is_not_resident(void **state)
{
    start_again_in_core(state, (trace_settings){.warns = true});
    use_fragment_shader("#version 450\n#extension GL_ARB_bindless_texture : require\n"
                        "layout(bindless_sampler) uniform sampler2D paint; out vec4 color;"
                        "void main() { color = texture(paint, vec2(0)); }");
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 1, 1);
    glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, (float[]){0, 1, 0, 1});
    glBindTextureUnit(3, texture);
    glUniform1i(locate("paint"), 3);
    assert_int_equal(draw(), GREEN);

    glBindTextureUnit(3, 0);
    GLuint64 handle = glGetTextureHandleARB(texture);
    glMakeTextureHandleResidentARB(handle);
    glUniformHandleui64ARB(locate("paint"), handle);
    assert_int_equal(draw(), GREEN);
    assert_silent();
    glMakeTextureHandleNonResidentARB(handle);
    draw();
    assert_one_warning("incomplete-texture", "not resident");
}

/* Puts a compute shader in a pipeline, and gives it a storage buffer and a counter buffer of three words each. */
static GLuint use_compute_pipeline(void)
{
    const char *source = "#version 310 es\nlayout(local_size_x = 1) in; uniform uint step;"
                         "layout(std430) buffer Store { uint first; uint rest[]; };"
                         "layout(binding = 0, offset = 8) uniform atomic_uint hits;"
                         "void main() { rest[first] = step + atomicCounter(hits); }";
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_COMPUTE_SHADER_BIT, program);
    glBindProgramPipeline(pipeline);
    glProgramUniform1ui(program, glGetProgramResourceLocation(program, GL_UNIFORM, "step"), 4);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, fixture_buffer(GL_COPY_READ_BUFFER, 12, (uint32_t[]){1, 2, 3}));
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, fixture_buffer(GL_COPY_READ_BUFFER, 12, (uint32_t[]){7, 8, 9}));
    return program;
}

static void warns_of_short_buffers_in_a_dispatch(void **state UNUSED)
{
    use_compute_pipeline();
    glDispatchCompute(1, 1, 1);
    assert_silent();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
    glDispatchCompute(1, 1, 1);
    assert_one_warning("short-buffer", "storage block Store");
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, fixture_buffer(GL_COPY_READ_BUFFER, 8, NULL));
    glDispatchCompute(1, 1, 1);
    assert_one_warning("short-buffer", "hits takes 12 bytes");
    assert_gl_error(GL_INVALID_OPERATION, glUniform1ui(0, 1));
    assert_one_warning("no-program", "glActiveShaderProgram");
}

static void dumps_a_dispatch(void **state UNUSED)
{
    start_trace((trace_settings){.dump_frame = 1});
    use_compute_pipeline();
    glDispatchCompute(1, 1, 1);
    const char *text = new_text();
    assert_has(text, "uint step = 4");
    assert_has(text, "atomic_uint hits = 9");
    assert_has(text, "uint[] rest = 2, 3");
}

#define trace_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        trace_test(warns_of_a_name_that_was_optimised_out),
        trace_test(warns_of_a_misspelt_name),
        trace_test(warns_of_the_wrong_call),
        trace_test(warns_of_a_set_with_no_program),
        trace_test(warns_of_a_stale_location),
        trace_test(warns_of_a_uniform_that_was_never_set),
        trace_test(warns_of_an_incomplete_texture),
        trace_test(warns_of_samplers_that_share_a_unit),
        trace_test(warns_of_a_short_buffer),
        trace_test(warns_of_nan),
        trace_test(warns_of_values_beyond_16_bits),
        trace_test(warns_of_integers_beyond_a_float),
        trace_test(warnings_reach_the_debug_log),
        trace_test(logs_matching_calls_with_their_frame_and_draw),
        trace_test(dumps_the_chosen_draw),
        trace_test(dumps_blocks_and_state),
        trace_test(dumps_fixed_function),
        trace_test(warns_of_a_forgotten_subroutine),
        trace_test(warns_of_short_buffers_in_a_dispatch),
        trace_test(warns_of_a_missing_image),
        trace_test(warns_of_values_beyond_a_narrow_type),
        trace_test(warns_of_a_handle_that_is_not_resident),
        trace_test(dumps_a_dispatch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
