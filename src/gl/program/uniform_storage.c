/* Keeps each stage's copy of a uniform equal to its exact value, as nearly as the stage's format allows. */
#include "gl/program/uniform.h"
#include "gl/texture/handle.h"
#include "util/float_mode.h"

const char *gl_uniform_format_name(uniform_format format)
{
    static const char *const names[UNIFORM_FORMAT_COUNT] = {
        [UNIFORM_FORMAT_NATIVE] = "native",
        [UNIFORM_FORMAT_INT_AS_FLOAT] = "int-as-float",
        [UNIFORM_FORMAT_BOOLEAN] = "boolean",
        [UNIFORM_FORMAT_PACKED_16] = "packed-16",
    };
    return names[format];
}

/* A large integer is rounded, and glUniform runs under the host's floating-point mode. */
static void convert_to_floats(uint32_t *floats, const uint32_t *words, uint32_t count, type_base base)
{
    float_mode saved = float_mode_enter();
    for (uint32_t i = 0; i < count; i++)
        floats[i] = float_to_bits(base == TYPE_INT ? (float)(int32_t)words[i] : (float)words[i]);
    float_mode_leave(saved);
}

/* The one conversion from an exact value to a driver's. Scalars are adjacent on both sides. */
static void convert_words(void *destination, const uint32_t *words, uint32_t count, uniform_format format,
                          type_base base, uint32_t true_bits)
{
    uint32_t *wide = destination;
    uint16_t *narrow = destination;
    switch (format) {
    case UNIFORM_FORMAT_INT_AS_FLOAT:
        convert_to_floats(wide, words, count, base);
        break;
    case UNIFORM_FORMAT_BOOLEAN:
        for (uint32_t i = 0; i < count; i++)
            wide[i] = words[i] ? true_bits : 0;
        break;
    case UNIFORM_FORMAT_PACKED_16:
        for (uint32_t i = 0; i < count; i++)
            narrow[i] = base == TYPE_FLOAT ? float_to_half(bits_to_float(words[i])) : (uint16_t)words[i];
        break;
    default:
        memcpy(destination, words, count * sizeof(uint32_t));
        break;
    }
}

static void propagate_values(gl_executable *executable, const linked_uniform *uniform,
                             const uniform_association *association, uint32_t first, uint32_t count)
{
    gl_executable_stage *stage = &executable->stages[association->stage];
    /* The linker leaves no gap between columns or elements, so any run of elements is one run of scalars. */
    convert_words(stage->constants + association->offset + first * association->element_stride,
                  gl_uniform_words(executable, uniform, first), count * uniform->words_per_element, association->format,
                  uniform->type->base, executable->linked->true_bits);
    gl_version_advance(&stage->constants_version);
}

static void propagate_units(gl_executable *executable, const linked_uniform *uniform,
                            const uniform_association *association, uint32_t first, uint32_t count)
{
    gl_executable_stage *stage = &executable->stages[association->stage];
    uint8_t *units = uniform->type->base == TYPE_IMAGE ? stage->image_units : stage->texture_units;
    for (uint32_t i = first; i < first + count; i++)
        units[association->offset + i] = *gl_uniform_words(executable, uniform, i);
    gl_version_advance(&executable->bindings_version);
}

/* A stage reads a bindless uniform only as a handle, so a unit becomes the handle that stands for it. */
static void propagate_handles(gl_executable *executable, const linked_uniform *uniform,
                              const uniform_association *association, uint32_t first, uint32_t count)
{
    gl_executable_stage *stage = &executable->stages[association->stage];
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t *words = gl_uniform_words(executable, uniform, i);
        uint32_t handle[] = {words[0], words[1]};
        /* An application may give any number for a handle. */
        unsigned unit = words[0] % (uniform->type->base == TYPE_IMAGE ? MAX_IMAGE_UNITS : MAX_TEXTURE_UNITS);
        if (!gl_uniform_holds_handle(uniform, words))
            handle[0] = uniform->type->base == TYPE_IMAGE ? gl_handle_of_image_unit(unit)
                                                          : gl_handle_of_texture_unit(unit, uniform->type->sampler);
        memcpy(stage->constants + association->offset + (size_t)i * association->element_stride, handle,
               sizeof(handle));
    }
    gl_version_advance(&stage->constants_version);
}

void gl_uniform_propagate(gl_executable *executable, const linked_uniform *uniform, uint32_t first, uint32_t count)
{
    bool names_unit = gl_uniform_names_unit(uniform) && !uniform->is_bindless;
    for (uint32_t i = 0; i < uniform->association_count; i++) {
        const uniform_association *association = &uniform->associations[i];
        if (first >= association->element_count)
            continue;
        uint32_t kept = MIN(count, association->element_count - first);
        if (names_unit)
            propagate_units(executable, uniform, association, first, kept);
        else if (uniform->is_bindless)
            propagate_handles(executable, uniform, association, first, kept);
        else
            propagate_values(executable, uniform, association, first, kept);
    }
    if (names_unit)
        gl_update_sampler_conflict(executable);
}

static bool samplers_differ(sampler_shape a, sampler_shape b, gl_sampler_difference difference)
{
    if (a.dim != b.dim || a.is_array != b.is_array)
        return true;
    return difference == SAMPLERS_DIFFER_IN_TYPE && (a.result != b.result || a.is_shadow != b.is_shadow);
}

bool gl_find_stage_sampler_conflict(gl_executable *const stages[STAGE_COUNT], uint32_t stage_mask,
                                    gl_sampler_difference difference, gl_sampler_conflict *conflict)
{
    /* The first sampler of each texture unit. An entry is valid once the unit's bit is set. */
    const linked_uniform *users[UINT8_MAX + 1];
    uint64_t is_used[ARRAY_SIZE(users) / 64] = {0};

    bits_foreach (stage, stage_mask) {
        const linked_program *linked = stages[stage]->linked;
        /* The elements of an array that the shader never reads do not count. */
        bits_foreach (i, linked->stages[stage].shader->usage.texture_units) {
            const linked_uniform *sampler = &linked->uniforms.items[linked->stages[stage].samplers[i].uniform];
            uint8_t unit = stages[stage]->stages[stage].texture_units[i];
            if (!(is_used[unit / 64] & BIT64(unit % 64))) {
                is_used[unit / 64] |= BIT64(unit % 64);
                users[unit] = sampler;
            } else if (samplers_differ(users[unit]->type->sampler, sampler->type->sampler, difference)) {
                *conflict = (gl_sampler_conflict){users[unit], sampler, stage, unit};
                return true;
            }
        }
    }
    return false;
}

bool gl_find_sampler_conflict(gl_executable *executable, gl_sampler_difference difference,
                              gl_sampler_conflict *conflict)
{
    gl_executable *stages[STAGE_COUNT];
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        stages[stage] = executable;
    return gl_find_stage_sampler_conflict(stages, executable->linked->stage_mask, difference, conflict);
}

void gl_explain_sampler_conflict(const gl_sampler_conflict *conflict, gl_sentence *sentence)
{
    gl_sentence_write(sentence, "%s %s and %s %s both use texture unit %u", conflict->first->type->name,
                      conflict->first->name, conflict->second->type->name, conflict->second->name, conflict->unit);
}

/*
 * GL 4.6, 7.10 forbids a draw with samplers of any two types on one unit. Applications do leave a sampler2D and an
 * idle sampler2DShadow on unit 0, and get away with it elsewhere, so only a clash of targets stops a draw.
 */
void gl_update_sampler_conflict(gl_executable *executable)
{
    gl_sampler_conflict conflict;
    executable->has_sampler_conflict = gl_find_sampler_conflict(executable, SAMPLERS_DIFFER_IN_TARGET, &conflict);
}
