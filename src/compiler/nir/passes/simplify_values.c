/* The simplifier's work on one pure instruction: folding, then rules, then value numbering. */
#include "compiler/nir/passes/simplifier.h"

/* A rule's replacement is simplified in turn. This bounds that recursion whatever the rules are. */
#define MAX_RULE_DEPTH 16
#define MAX_INPUT_CHOICES (SHADER_MAX_SLOTS * NIR_MAX_COMPONENTS)
#define CONSTANT_BUCKET_SHARE 8
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static void init_table(known_table *table, arena *pool, uint32_t expected_count)
{
    uint32_t bucket_count = BIT(floor_log2(CLAMP(expected_count, 64, BIT(20))));
    table->buckets = ARENA_NEW_ARRAY(pool, uint32_t, bucket_count);
    table->bucket_mask = bucket_count - 1;
}

void simplifier_init(simplifier *s, const nir_pass *pass)
{
    *s = (simplifier){.pass = pass, .options = pass->data};
    init_table(&s->computations, pass->temporary, pass->shader->value_count);
    init_table(&s->constants, pass->temporary, pass->shader->value_count / CONSTANT_BUCKET_SHARE);
}

static void remember(simplifier *s, known_table *table, nir_instr *instr, uint32_t hash, uint32_t memory_epoch)
{
    uint32_t *bucket = &table->buckets[hash & table->bucket_mask];
    array_push(s->pass->temporary, &table->entries, (known_instr){instr, hash, *bucket, memory_epoch});
    *bucket = table->entries.count;
}

void simplifier_forget(simplifier *s, uint32_t kept_count)
{
    known_table *table = &s->computations;
    while (table->entries.count > kept_count) {
        const known_instr *newest = &table->entries.items[--table->entries.count];
        table->buckets[newest->hash & table->bucket_mask] = newest->older;
    }
}

static const known_instr *entry_at(const known_table *table, uint32_t number)
{
    return number ? &table->entries.items[number - 1] : NULL;
}

#define foreach_candidate(entry, table, hash)                                                                          \
    for (const known_instr *entry = entry_at(table, (table)->buckets[(hash) & (table)->bucket_mask]); entry;           \
         entry = entry_at(table, entry->older))

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return ((hash ^ hash >> 32) + value) * HASH_MULTIPLIER;
}

static uint32_t hash_constant(uint64_t value)
{
    return mix(value, 0) >> 32;
}

static nir_value *find_constant(const simplifier *s, uint64_t value, unsigned bits)
{
    foreach_candidate (entry, &s->constants, hash_constant(value)) {
        if (entry->instr->constant == value && entry->instr->results->bits == bits)
            return entry->instr->results;
    }
    return NULL;
}

nir_value *simplifier_constant(simplifier *s, uint64_t value, unsigned bits)
{
    value &= low_bits(bits);
    nir_value *constant = find_constant(s, value, bits);
    if (!constant) {
        nir_builder b = nir_builder_at_start(s->pass->shader, s->pass->function);
        constant = nir_imm(&b, value, bits);
        remember(s, &s->constants, constant->instr, hash_constant(value), 0);
    }
    return constant;
}

nir_value *simplifier_float(simplifier *s, double value, unsigned bits)
{
    return simplifier_constant(s, nir_float_to_bits(value, bits), bits);
}

static void replace(simplifier *s, nir_instr *instr, nir_value *values)
{
    for (uint32_t i = 0; i < instr->result_count; i++)
        instr->results[i].replacement = &values[i];
    list_remove(&instr->link);
    s->changed = true;
}

static void visit_constant(simplifier *s, nir_instr *instr)
{
    nir_value *known = find_constant(s, instr->constant, instr->results->bits);
    if (known) {
        replace(s, instr, known);
        return;
    }
    list_remove(&instr->link);
    list_insert_before(s->pass->function->body->instrs.next, &instr->link);
    remember(s, &s->constants, instr, hash_constant(instr->constant), 0);
}

/* Which multiply is fused depends on the order of an addition's sources, so unrelated code must not choose it. */
static bool ignores_order(const nir_instr *instr)
{
    return nir_op_infos[instr->op].is_commutative && instr->op != NIR_OP_FADD;
}

static uint32_t hash_instr(const nir_instr *instr)
{
    uint64_t hash = mix(instr->op, instr->constant);
    if (ignores_order(instr)) {
        uint32_t first = instr->sources[0]->index;
        uint32_t second = instr->sources[1]->index;
        return mix(mix(hash, MIN(first, second)), MAX(first, second)) >> 32;
    }
    for (uint32_t i = 0; i < instr->source_count; i++)
        hash = mix(hash, instr->sources[i]->index);
    if (instr->op == NIR_OP_DEREF_VARIABLE)
        hash = mix(hash, instr->deref.variable->index);
    return mix(hash, instr->immediates[2]) >> 32;
}

static bool computes_the_same(const nir_instr *a, const nir_instr *b)
{
    if (a->op != b->op || a->source_count != b->source_count || a->result_count != b->result_count ||
        a->results->bits != b->results->bits || memcmp(a->immediates, b->immediates, sizeof(a->immediates)) != 0)
        return false;
    if (nir_is_deref(a) && a->deref.field != b->deref.field)
        return false;
    if (ignores_order(a) && a->sources[0] == b->sources[1] && a->sources[1] == b->sources[0])
        return true;
    for (uint32_t i = 0; i < a->source_count; i++) {
        if (a->sources[i] != b->sources[i])
            return false;
    }
    return true;
}

static void merge_with_equal(simplifier *s, nir_instr *instr, uint32_t memory_epoch)
{
    uint32_t hash = hash_instr(instr) + memory_epoch;
    /* What these give depends on which lanes are active, and so on their place. */
    if (instr->op == NIR_OP_BALLOT || instr->op == NIR_OP_READ_FIRST_LANE || !instr->result_count)
        return;
    foreach_candidate (entry, &s->computations, hash) {
        nir_instr *earlier = entry->instr;
        if (entry->hash == hash && entry->memory_epoch == memory_epoch && computes_the_same(earlier, instr)) {
            earlier->exact |= instr->exact;
            if (precision_is_narrow(earlier->precision) && !precision_is_narrow(instr->precision))
                earlier->precision = instr->precision;
            replace(s, instr, earlier->results);
            return;
        }
    }
    remember(s, &s->computations, instr, hash, memory_epoch);
}

static nir_value *fold(simplifier *s, nir_op op, nir_value *const *sources, unsigned result_bits)
{
    const nir_op_info *info = &nir_op_infos[op];
    uint64_t constants[NIR_MAX_FIXED_SOURCES];
    for (unsigned i = 0; i < info->source_count; i++) {
        if (!nir_is_constant(sources[i]))
            return NULL;
        constants[i] = sources[i]->instr->constant;
    }
    return simplifier_constant(s, nir_fold(op, constants, sources[info->sizing_source]->bits, result_bits),
                               result_bits);
}

static nir_value *simplify_arithmetic(simplifier *s, nir_instr *instr)
{
    nir_value **sources = instr->sources;
    if (nir_is_constant(sources[0])) {
        nir_value *folded = fold(s, instr->op, sources, instr->results->bits);
        if (folded)
            return folded;
        if (nir_op_infos[instr->op].is_commutative) {
            nir_value *constant = sources[0];
            sources[0] = sources[1];
            sources[1] = constant;
        }
    }
    if (s->rule_depth == MAX_RULE_DEPTH)
        return NULL;
    s->rule_depth++;
    nir_value *simpler = simplifier_apply_rules(s, instr);
    s->rule_depth--;
    return simpler;
}

/* A 16-bit input, or a select among such, as it was before it was rounded; or NULL. */
static nir_value *before_rounding(simplifier *s, nir_instr *root, nir_value *value, unsigned depth)
{
    nir_value *const *sources = value->instr->sources;
    if (nir_is_constant(value))
        return simplifier_float(s, nir_constant_float(value), 32);
    if (value->instr->op == NIR_OP_F2F)
        return sources[0]->bits == 32 ? sources[0] : NULL;
    if (value->instr->op != NIR_OP_SELECT || depth == MAX_INPUT_CHOICES)
        return NULL;
    nir_value *first = sources[1]->instr->op == NIR_OP_SELECT ? NULL : before_rounding(s, root, sources[1], depth + 1);
    nir_value *second = first ? before_rounding(s, root, sources[2], depth + 1) : NULL;
    return second ? simplifier_emit(s, root, NIR_OP_SELECT, (nir_value *[]){sources[0], first, second}, 0) : NULL;
}

/* A driver must see the input itself, which always has 32 bits. */
static void expose_interpolant(simplifier *s, nir_instr *instr)
{
    const nir_instr *widening = instr->sources[0]->instr;
    if (widening->op != NIR_OP_F2F || widening->sources[0]->bits != 16)
        return;
    nir_value *input = before_rounding(s, instr, widening->sources[0], 0);
    if (input)
        instr->sources[0] = input;
}

void simplifier_visit_pure(simplifier *s, nir_instr *instr)
{
    if (instr->op == NIR_OP_CONSTANT) {
        visit_constant(s, instr);
        return;
    }
    if (instr->op == NIR_OP_INTERPOLATE_AT_CENTROID || instr->op == NIR_OP_INTERPOLATE_AT_SAMPLE ||
        instr->op == NIR_OP_INTERPOLATE_AT_OFFSET)
        expose_interpolant(s, instr);
    nir_value *simpler = nir_op_infos[instr->op].is_alu ? simplify_arithmetic(s, instr) : NULL;
    if (simpler)
        replace(s, instr, simpler);
    else
        merge_with_equal(s, instr, 0);
}

void simplifier_visit_load(simplifier *s, nir_instr *load)
{
    merge_with_equal(s, load, s->memory_epoch);
}

nir_value *simplifier_emit(simplifier *s, nir_instr *root, nir_op op, nir_value *const *sources, unsigned result_bits)
{
    nir_instr *instr = nir_instr_create(s->pass->shader, op, nir_op_infos[op].source_count, 1);
    for (uint32_t i = 0; i < instr->source_count; i++)
        instr->sources[i] = nir_resolve(sources[i]);
    instr->results->bits = nir_result_bits(op, sources, result_bits);
    instr->position = root->position;
    instr->precision = root->precision;
    instr->exact = root->exact;
    list_insert_before(&root->link, &instr->link);
    simplifier_visit_pure(s, instr);
    return nir_resolve(instr->results);
}
