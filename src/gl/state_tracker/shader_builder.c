#include "gl/state_tracker/shader_builder.h"

static gl_state_uniform find_state(arena *pool, const char *name)
{
    gl_state_uniform uniform;
    if (!gl_state_uniform_find(name, &uniform))
        arena_fail(arena_printf(pool, "%s is not a built-in uniform", name));
    return uniform;
}

static void add_binding(st_builder *builder, arena *pool, gl_state_uniform uniform, uint32_t offset)
{
    st_state_binding binding = {
        .dirty_bits = gl_state_uniform_dirty_bits(uniform), .uniform = uniform, .offset = offset};
    array_push(pool, &builder->bindings, binding);
    builder->constant_size = MAX(builder->constant_size, offset + gl_state_uniform_size(uniform) * sizeof(float));
}

void st_bind_state(st_builder *builder, arena *pool, const char *name, uint32_t offset)
{
    add_binding(builder, pool, find_state(pool, name), offset);
}

static st_state_binding find_binding(st_builder *builder, const char *name, unsigned index)
{
    arena *pool = builder->b->shader->pool;
    gl_state_uniform uniform = find_state(pool, name);
    uniform.index = index;
    array_foreach (binding, &builder->bindings) {
        if (binding->uniform.row == uniform.row && binding->uniform.index == index)
            return *binding;
    }
    add_binding(builder, pool, uniform, builder->constant_size);
    return builder->bindings.items[builder->bindings.count - 1];
}

uint32_t st_state_offset(st_builder *builder, const char *name, unsigned index)
{
    return find_binding(builder, name, index).offset;
}

static st_vector load_words(nir_builder *b, size_t offset, unsigned count)
{
    st_vector vector = {0};
    for (unsigned i = 0; i < count; i++)
        vector.c[i] = nir_load_constant(b, nir_imm(b, offset + i * sizeof(float), 32), 0, 32);
    return vector;
}

st_vector st_load_state(st_builder *builder, const char *name, unsigned index)
{
    st_state_binding binding = find_binding(builder, name, index);
    return load_words(builder->b, binding.offset, MIN(gl_state_uniform_size(binding.uniform), 4));
}

st_vector st_transform(st_builder *builder, const char *name, unsigned index, st_vector vector)
{
    nir_builder *b = builder->b;
    st_state_binding binding = find_binding(builder, name, index);
    unsigned size = gl_state_uniform_size(binding.uniform) == 16 ? 4 : 3;
    st_vector sum = {0};
    for (unsigned i = 0; i < size; i++) {
        st_vector column = load_words(b, binding.offset + sizeof(float) * size * i, size);
        st_vector term = st_scale(b, column, vector.c[i]);
        sum = i == 0 ? term : st_add(b, sum, term);
    }
    return sum;
}

st_vector st_load_inputs(nir_builder *b, unsigned slot)
{
    st_vector vector;
    for (unsigned i = 0; i < 4; i++)
        vector.c[i] = nir_load_input(b, (nir_io){.slot = slot, .component = i});
    return vector;
}

void st_store_outputs(nir_builder *b, unsigned slot, st_vector vector)
{
    for (unsigned i = 0; i < 4; i++) {
        if (vector.c[i])
            nir_store_output(b, vector.c[i], (nir_io){.slot = slot, .component = i});
    }
}

st_vector st_splat(nir_value *value)
{
    return (st_vector){{value, value, value, value}};
}

st_vector st_xyz(st_vector vector)
{
    vector.c[3] = NULL;
    return vector;
}

static st_vector each_component(nir_builder *b, nir_op op, st_vector x, st_vector y)
{
    st_vector result = {0};
    for (unsigned i = 0; i < 4; i++) {
        if (x.c[i] && y.c[i])
            result.c[i] = nir_alu(b, op, (nir_value *[]){x.c[i], y.c[i]}, 32);
    }
    return result;
}

st_vector st_add(nir_builder *b, st_vector x, st_vector y)
{
    return each_component(b, NIR_OP_FADD, x, y);
}

st_vector st_subtract(nir_builder *b, st_vector x, st_vector y)
{
    return each_component(b, NIR_OP_FSUB, x, y);
}

st_vector st_multiply(nir_builder *b, st_vector x, st_vector y)
{
    return each_component(b, NIR_OP_FMUL, x, y);
}

st_vector st_scale(nir_builder *b, st_vector vector, nir_value *factor)
{
    return st_multiply(b, vector, st_splat(factor));
}

st_vector st_saturate(nir_builder *b, st_vector vector)
{
    return each_component(b, NIR_OP_FSAT, vector, vector);
}

nir_value *st_dot(nir_builder *b, st_vector x, st_vector y)
{
    st_vector products = st_multiply(b, x, y);
    nir_value *sum = products.c[0];
    for (unsigned i = 1; i < 4 && products.c[i]; i++)
        sum = nir_fadd(b, sum, products.c[i]);
    return sum;
}

st_vector st_normalize(nir_builder *b, st_vector vector)
{
    /* A vector of zeros stays one, where it would otherwise become NaN. */
    nir_value *square = nir_fmax(b, st_dot(b, vector, vector), nir_imm_float(b, 0x1p-126f));
    return st_scale(b, vector, nir_frsq(b, square));
}

st_vector st_mix(nir_builder *b, st_vector from, st_vector to, st_vector weight)
{
    return st_add(b, from, st_multiply(b, st_subtract(b, to, from), weight));
}
