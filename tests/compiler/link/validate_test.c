/* A program whose bytes can be read, but which would send the GL layer or a driver out of bounds, is refused. */
#include "harness.h"

static linked_program *link_sample(void)
{
    const linked_program *program =
        LINK("vs:450:uniform vec4 offsets[2]; uniform Block { vec4 scale; }; in vec4 position; out vec2 place;"
             "void main() { gl_Position = position * scale + offsets[gl_VertexID]; place = position.xy; }",
             "fs:450:uniform sampler2D picture; in vec2 place; out vec4 color;"
             "void main() { color = texture(picture, place); }");
    return (linked_program *)reload(program);
}

static bool is_refused(const linked_program *program)
{
    arena pool = {0};
    size_t size;
    const void *bytes = link_serialize(&pool, program, &size);
    assert_non_null(bytes);
    bool refused = !link_deserialize(&pool, bytes, size, &test_options);
    arena_release(&pool);
    return refused;
}

static nir_instr *find(const linked_program *program, shader_stage stage, nir_op op)
{
    nir_foreach_instr (instr, program->stages[stage].shader->entry->body) {
        if (instr->op == op)
            return instr;
    }
    fail_msg("there is no %s", nir_op_infos[op].name);
    return NULL;
}

static linked_uniform *uniform(const linked_program *program, const char *name)
{
    return (linked_uniform *)uniform_named(program, name);
}

#define ASSERT_REFUSED_AFTER(change)                                                                                   \
    do {                                                                                                               \
        linked_program *program = link_sample();                                                                       \
        assert_false(is_refused(program));                                                                             \
        change;                                                                                                        \
        assert_true(is_refused(program));                                                                              \
    } while (0)

static void lists_must_agree(void **state UNUSED)
{
    ASSERT_REFUSED_AFTER(program->stage_mask |= BIT(STAGE_GEOMETRY));
    ASSERT_REFUSED_AFTER(uniform(program, "offsets")->associations[0].offset += 4);
    ASSERT_REFUSED_AFTER(uniform(program, "offsets")->element_count++);
    ASSERT_REFUSED_AFTER(program->initial_words[uniform(program, "picture")->first_word] = 200);
    ASSERT_REFUSED_AFTER(program->locations.items[0].element = 2);
    ASSERT_REFUSED_AFTER(program->blocks.items[0].initial_binding = 1000);
    ASSERT_REFUSED_AFTER(program->stages[STAGE_VERTEX].blocks[0] = 1);
    ASSERT_REFUSED_AFTER(program->stages[STAGE_FRAGMENT].samplers[0].uniform = 9);
    ASSERT_REFUSED_AFTER(memset(&program->is_separable, 2, 1));
}

static void instructions_must_suit_their_stage(void **state UNUSED)
{
    ASSERT_REFUSED_AFTER(find(program, STAGE_FRAGMENT, NIR_OP_TEX)->tex.unit = 1);
    ASSERT_REFUSED_AFTER(find(program, STAGE_FRAGMENT, NIR_OP_TEX)->tex.shape.dim = SAMPLER_DIM_3D);
    ASSERT_REFUSED_AFTER(find(program, STAGE_FRAGMENT, NIR_OP_TEX)->tex.op = NIR_TEX_SAMPLE_GRADIENT);
    ASSERT_REFUSED_AFTER(find(program, STAGE_FRAGMENT, NIR_OP_STORE_OUTPUT)->io.slot = FRAGMENT_RESULT_SLOT_COUNT);
    ASSERT_REFUSED_AFTER(find(program, STAGE_VERTEX, NIR_OP_LOAD_INPUT)->io.slot = ATTRIBUTE_SLOT_COUNT);
    ASSERT_REFUSED_AFTER(find(program, STAGE_VERTEX, NIR_OP_LOAD_INPUT)->op = NIR_OP_LANE_INDEX);
    ASSERT_REFUSED_AFTER(find(program, STAGE_VERTEX, NIR_OP_LOAD_CONSTANT)->immediates[0] = 2);
    ASSERT_REFUSED_AFTER(find(program, STAGE_VERTEX, NIR_OP_LOAD_SYSTEM_VALUE)->io.slot = SYSTEM_FRAG_COORD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LINK_TEST(lists_must_agree), LINK_TEST(instructions_must_suit_their_stage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
