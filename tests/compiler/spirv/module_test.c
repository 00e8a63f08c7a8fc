/* What a module's declarations become, and how bad modules are refused. */
#include "compiler/link/link.h"
#include "tests/compiler/spirv/harness.h"

#define HEADER_WORDS 5
#define MUTATIONS_PER_MODULE 1500

static const char *const stage_sources[STAGE_COUNT] = {
    [STAGE_VERTEX] =
        "layout(location = 1) in dvec3 wide; layout(location = 4) uniform vec2 start[2] = vec2[](vec2(1), vec2(2));"
        "layout(location = 2, xfb_buffer = 1, xfb_stride = 64) out B { layout(xfb_offset = 8) dvec3 a; flat int b; } o;"
        "layout(binding = 3, std140) uniform U { float f; layout(row_major, offset = 32) mat2x3 m[2]; } u[2];"
        "void main() { o.a = wide; o.b = gl_VertexID; gl_Position = vec4(u[1].m[gl_InstanceID] * start[o.b], 1); }",
    [STAGE_TESS_CONTROL] =
        "layout(vertices = 3) out; layout(location = 0) patch out vec4 p;"
        "void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; barrier();"
        "  p = gl_out[2].gl_Position; for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = 2.0; }",
    [STAGE_TESS_EVALUATION] = "layout(quads, cw, fractional_odd_spacing) in; layout(location = 0) patch in vec4 p;"
                              "void main() { gl_Position = gl_in[1].gl_Position * gl_TessCoord.x + p; }",
    [STAGE_GEOMETRY] = "layout(lines, invocations = 2) in; layout(points, max_vertices = 5) out;"
                       "layout(location = 0, stream = 1) out float f;"
                       "void main() { f = gl_in[1].gl_ClipDistance[1]; gl_Layer = gl_PrimitiveIDIn;"
                       "  EmitStreamVertex(1); }",
    [STAGE_FRAGMENT] =
        "layout(binding = 2) uniform sampler2DShadow depth; layout(binding = 3) uniform sampler2DArray layers[2];"
        "layout(binding = 0, offset = 8) uniform atomic_uint count; layout(location = 0) centroid in vec4 c;"
        "layout(location = 0, index = 1) out vec4 color;"
        "vec4 look(sampler2DArray s) { return textureGrad(s, c.xyz, dFdx(c.xy), c.zw) + texelFetch(s, ivec3(c), 1); }"
        "void main() { if (c.x < 0.0) discard; color = look(layers[1]) + textureProj(depth, c);"
        "  switch (atomicCounterIncrement(count)) { case 1u: color.x++; default: color *= gl_FragCoord; }"
        "  color += textureGatherOffset(depth, c.xy, 0.5, ivec2(1)) + interpolateAtOffset(c, vec2(0.25)); }",
    [STAGE_COMPUTE] =
        "layout(local_size_x_id = 1, local_size_y = 2) in; shared uint sum;"
        "layout(binding = 1, r32ui) uniform uimageCube cube; layout(binding = 2) buffer S { int n; vec3 v[]; } s;"
        "void main() { atomicAdd(sum, imageAtomicCompSwap(cube, ivec3(gl_GlobalInvocationID), 1u, 2u)); barrier();"
        "  while (s.n < s.v.length()) s.v[s.n++] = vec3(imageSize(cube), sum);"
        "  imageStore(cube, ivec3(0), imageLoad(cube, ivec3(1))); }",
};

static nir_shader *read_stage(shader_stage stage)
{
    spirv_request module = module_from_glsl(stage, stage_sources[stage], false);
    return assert_read(&module);
}

static void blocks_keep_their_offsets_and_strides(UNUSED void **state)
{
    const nir_variable *uniforms = variable_named(read_stage(STAGE_VERTEX), "u");
    assert_int_equal(uniforms->mode, NIR_MODE_UNIFORM_BLOCK);
    assert_int_equal(uniforms->binding, 3);
    const type_field *matrices = &uniforms->type->element->fields[1];
    assert_int_equal(matrices->offset, 32);
    assert_int_equal(matrices->type->explicit_stride, 48);
    assert_int_equal(matrices->type->element->explicit_stride, 16);
    assert_true(matrices->type->element->row_major);

    const nir_variable *storage = variable_named(read_stage(STAGE_COMPUTE), "s");
    assert_int_equal(storage->mode, NIR_MODE_STORAGE_BLOCK);
    assert_int_equal(storage->type->fields[1].type->length, 0);
    assert_int_equal(storage->type->fields[1].type->explicit_stride, 16);
}

static void members_take_on_their_block_s_decorations(UNUSED void **state)
{
    const nir_shader *shader = read_stage(STAGE_VERTEX);
    const type_field *fields = variable_named(shader, "o")->type->fields;
    assert_int_equal(fields[0].location, 2);
    assert_int_equal(fields[0].xfb_buffer, 1);
    assert_int_equal(fields[0].xfb_offset, 8);
    assert_int_equal(fields[1].location, 4);
    assert_int_equal(fields[1].xfb_offset, -1);
    assert_int_equal(fields[1].interpolation, INTERPOLATE_FLAT);
    assert_int_equal(shader->layout.xfb_stride[1], 64);
}

static void built_in_blocks_become_variables(UNUSED void **state)
{
    const nir_shader *shader = read_stage(STAGE_GEOMETRY);
    const nir_variable *distances = variable_named(shader, "gl_ClipDistance");
    assert_int_equal(distances->location, VARYING_CLIP_DISTANCE0);
    assert_string_equal(distances->type->name, "float[2][2]");
    assert_int_equal(variable_named(shader, "gl_PrimitiveIDIn")->mode, NIR_MODE_SYSTEM_VALUE);
    assert_true(variable_named(read_stage(STAGE_TESS_CONTROL), "gl_TessLevelOuter")->is_patch);
}

static void execution_modes_give_the_layout(UNUSED void **state)
{
    const nir_stage_layout *layout = &read_stage(STAGE_TESS_EVALUATION)->layout;
    assert_int_equal(layout->tess_primitive, PRIMITIVE_QUADS);
    assert_int_equal(layout->tess_spacing, TESS_SPACING_FRACTIONAL_ODD);
    assert_true(layout->tess_clockwise);

    spirv_request module = module_from_glsl(STAGE_COMPUTE, stage_sources[STAGE_COMPUTE], false);
    module.constant_count = 1;
    module.constant_ids = (const uint32_t[]){1};
    module.constant_values = (const uint32_t[]){24};
    assert_memory_equal(assert_read(&module)->layout.local_size, ((const uint32_t[]){24, 2, 1}), sizeof(uint32_t[3]));
}

static void opaque_uniforms_keep_their_qualifiers(UNUSED void **state)
{
    const nir_variable *counter = variable_named(read_stage(STAGE_FRAGMENT), "count");
    assert_ptr_equal(counter->type, type_atomic_counter());
    assert_int_equal(counter->offset, 8);
    const nir_variable *cube = variable_named(read_stage(STAGE_COMPUTE), "cube");
    assert_string_equal(cube->type->name, "uimageCube");
    assert_int_equal(cube->image_format, FORMAT_R32_UINT);
}

static void entry_points_are_found_by_name_and_stage(UNUSED void **state)
{
    spirv_request module = module_from_body("", "", "OpReturn");
    shader_stage stage;
    const char *name;
    assert_true(spirv_find_entry_point(&test_pool, module.binary, module.size, 0, &stage, &name));
    assert_int_equal(stage, STAGE_VERTEX);
    assert_string_equal(name, "main");
    assert_false(spirv_find_entry_point(&test_pool, module.binary, module.size, 1, &stage, &name));
    module.stage = STAGE_FRAGMENT;
    assert_refused(&module, SPIRV_NO_SUCH_ENTRY_POINT, "no fragment entry point named `main'");
}

static void either_byte_order_is_read(UNUSED void **state)
{
    spirv_request module = module_from_body("", "", "OpStore %result %v\n OpReturn");
    uint32_t *words = arena_copy(&test_pool, module.binary, module.size);
    for (size_t i = 0; i < module.size / sizeof(*words); i++)
        words[i] = __builtin_bswap32(words[i]);
    module.binary = words;
    assert_int_equal(run_with(assert_read(&module), 5), 5);
}

static void faults_are_named(UNUSED void **state)
{
    static const struct {
        const char *declarations;
        const char *body;
        const char *log;
    } cases[] = {
        {"", "OpStore %x %v\n OpReturn", "(OpStore): error: %3 cannot be written"},
        {"", "%a = OpIAdd %int %v %b\n %b = OpIAdd %int %v %v\n OpReturn", "is not defined here"},
        {"", "%a = OpIEqual %int %v %v\n OpReturn", "the result's type is wrong"},
        {"", "OpKill", "a vertex shader cannot do this"},
        {"", "", "OpFunctionEnd is not allowed here"},
        {"", "OpBranch %again\n %again = OpLabel\n OpBranch %again", "not structured"},
        {"%short = OpTypeInt 24 1", "OpReturn", "24 bits are not supported"},
        {"%s = OpTypeStruct %int\n %p = OpTypePointer Uniform %s\n %u = OpVariable %p Uniform",
         "%a = OpLoad %s %u\n OpReturn", "lacks an Offset"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        spirv_request module = module_from_body("", cases[i].declarations, cases[i].body);
        assert_refused(&module, SPIRV_REFUSED, cases[i].log);
    }
}

static void what_the_device_lacks_is_refused(UNUSED void **state)
{
    spirv_request module = module_from_body("", "%half = OpTypeFloat 16", "OpReturn");
    assert_read(&module);
    module.missing_features = SPIRV_FLOAT16;
    assert_refused(&module, SPIRV_REFUSED, "(OpTypeFloat): error: the device does not support this");
    assert_string_equal(spirv_offered_extension(0, 0), "SPV_AMD_gpu_shader_half_float");
    assert_string_equal(spirv_offered_extension(SPIRV_FLOAT16, 0), "SPV_AMD_gpu_shader_int16");
}

static uint32_t next_random(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*seed >> 32) * limit >> 32;
}

/* Most changes make an operand another id or a small number, since those get furthest. */
static void mutate(uint32_t *words, uint32_t count, uint64_t *seed)
{
    uint32_t *word = &words[HEADER_WORDS + next_random(seed, count - HEADER_WORDS)];
    uint32_t id_bound = words[3];
    switch (next_random(seed, 5)) {
    case 0:
        *word ^= BIT(next_random(seed, 32));
        break;
    case 1:
        *word += next_random(seed, 7) - 3;
        break;
    case 2:
        *word = words[next_random(seed, count)];
        break;
    default:
        *word = (*word & ~UINT16_MAX) | next_random(seed, *word > UINT16_MAX ? 400 : id_bound);
    }
}

static link_options generous_limits(void)
{
    link_options options = {
        .true_bits = 1,
        .max_attributes = 16,
        .max_draw_buffers = 8,
        .max_dual_source_draw_buffers = 1,
        .max_clip_distances = 8,
        .max_combined_clip_and_cull_distances = 8,
        .max_combined_samplers = 8,
        .max_combined_images = 8,
        .max_combined_uniform_blocks = 8,
        .max_combined_storage_blocks = 8,
        .max_combined_atomic_counters = 8,
        .max_combined_atomic_buffers = 8,
        .max_combined_output_resources = 16,
        .max_uniform_block_size = 16384,
        .max_storage_block_size = 16384,
        .max_shared_size = 1024,
        .max_uniform_locations = 1024,
        .max_patch_vertices = 32,
        .max_patch_components = 120,
        .max_tess_control_total_output_components = 4096,
        .max_geometry_total_output_components = 1024,
        .max_interleaved_feedback_components = 64,
        .max_geometry_output_vertices = 256,
        .max_geometry_invocations = 32,
        .max_workgroup_sides = {1024, 1024, 64},
        .max_workgroup_invocations = 1024,
        .texture_units = 32,
        .image_units = 32,
        .uniform_buffer_bindings = 32,
        .storage_buffer_bindings = 32,
        .atomic_buffer_bindings = 8,
    };
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        options.stages[stage] = (link_stage_options){
            .abilities.native_integers = true,
            .max_uniform_components = 256,
            .max_input_components = 64,
            .max_output_components = 64,
            .max_samplers = 8,
            .max_images = 8,
            .max_uniform_blocks = 8,
            .max_storage_blocks = 8,
            .max_atomic_counters = 8,
            .max_atomic_buffers = 8,
        };
    }
    return options;
}

/* Returns whether it was read. What was read must then link or be refused. */
static bool read_and_link(const spirv_request *module)
{
    arena pool = {0};
    spirv_result result = spirv_compile(&pool, module);
    assert_true(result.shader || strstr(result.log, "error: "));
    if (result.shader) {
        link_options options = generous_limits();
        const nir_shader *shader = result.shader;
        link_request request = {.shaders = &shader, .shader_count = 1, .options = &options, .is_separable = true};
        link_result linked = link_program(&pool, &request);
        assert_true(linked.program || *linked.log);
    }
    arena_release(&pool);
    return result.shader;
}

static void damaged_modules_never_crash(UNUSED void **state)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const spirv_request whole = module_from_glsl(stage, stage_sources[stage], true);
        uint32_t count = whole.size / sizeof(uint32_t);
        spirv_request module = whole;
        for (module.size = 0; module.size < whole.size; module.size += 7 * sizeof(uint32_t))
            read_and_link(&module);

        uint32_t *words = ARENA_NEW_ARRAY(&test_pool, uint32_t, count);
        module.binary = words;
        module.size = whole.size;
        uint64_t seed = stage;
        unsigned read_count = 0;
        for (unsigned i = 0; i < MUTATIONS_PER_MODULE; i++) {
            memcpy(words, whole.binary, whole.size);
            mutate(words, count, &seed);
            read_count += read_and_link(&module);
        }
        assert_in_range(read_count, 1, MUTATIONS_PER_MODULE - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPIRV_TEST(blocks_keep_their_offsets_and_strides),
        SPIRV_TEST(members_take_on_their_block_s_decorations),
        SPIRV_TEST(built_in_blocks_become_variables),
        SPIRV_TEST(execution_modes_give_the_layout),
        SPIRV_TEST(opaque_uniforms_keep_their_qualifiers),
        SPIRV_TEST(entry_points_are_found_by_name_and_stage),
        SPIRV_TEST(either_byte_order_is_read),
        SPIRV_TEST(faults_are_named),
        SPIRV_TEST(what_the_device_lacks_is_refused),
        SPIRV_TEST(damaged_modules_never_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
