#include "compiler/nir/nir_builder.h"

typedef struct walk {
    nir_shader *shader;
    nir_function *function;
    nir_visitor *visit;
    void *data;
} walk;

static bool visit_block(const walk *w, nir_block *block, unsigned depth)
{
    bool changed = false;
    nir_foreach_instr (instr, block) {
        nir_resolve_sources(instr);
        nir_builder b = {
            .shader = w->shader,
            .function = w->function,
            .cursor = &instr->link,
            .depth = depth,
            .position = instr->position,
            .precision = instr->precision,
            .exact = instr->exact,
        };
        changed |= w->visit(&b, instr, w->data);

        bool was_removed = instr->link.next->previous != &instr->link;
        if (was_removed)
            continue;
        if (instr->op == NIR_OP_IF) {
            changed |= visit_block(w, instr->then_block, depth + 1);
            changed |= visit_block(w, instr->else_block, depth + 1);
        } else if (instr->op == NIR_OP_LOOP) {
            changed |= visit_block(w, instr->body, depth + 1);
        }
    }
    return changed;
}

bool nir_visit_function(nir_shader *shader, nir_function *function, nir_visitor *visit, void *data)
{
    return function->body && visit_block(&(walk){shader, function, visit, data}, function->body, 0);
}

bool nir_visit_instrs(nir_shader *shader, nir_visitor *visit, void *data)
{
    bool changed = false;
    nir_foreach_function (function, shader)
        changed |= nir_visit_function(shader, function, visit, data);
    return changed;
}

void nir_replace_instr(nir_instr *instr, nir_value *const *values)
{
    for (uint32_t i = 0; i < instr->result_count; i++)
        nir_replace_value(&instr->results[i], values[i]);
    nir_instr_remove(instr);
}
