/* Subgroup operations, in divergent flow and in a workgroup whose last subgroup is not full, against plain C. */
#include <math.h>

#include "tests/gl/compute/harness.h"

#define INVOCATIONS 44
#define GROUPS 2
#define MAX_RESULTS 48
#define QUAD 4
/* What a reference gives where the result is undefined. */
#define ANY UINT64_MAX

typedef struct lane_input {
    uint64_t bits;
    int32_t small;
    uint32_t is_active;
} lane_input;

/* What one invocation sees. */
typedef struct subgroup {
    const lane_input *lanes;
    uint32_t active;
    uint32_t size;
    uint32_t lane;
} subgroup;

typedef struct experiment {
    lane_input inputs[GROUPS * INVOCATIONS];
    uint64_t results[GROUPS * INVOCATIONS][MAX_RESULTS];
} experiment;

static const char prelude[] = "#version 450\n"
                              "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                              "#extension GL_KHR_shader_subgroup_vote : require\n"
                              "#extension GL_KHR_shader_subgroup_ballot : require\n"
                              "#extension GL_KHR_shader_subgroup_shuffle : require\n"
                              "#extension GL_KHR_shader_subgroup_shuffle_relative : require\n"
                              "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                              "#extension GL_KHR_shader_subgroup_clustered : require\n"
                              "#extension GL_KHR_shader_subgroup_quad : require\n"
                              "#extension GL_EXT_shader_subgroup_extended_types_int8 : enable\n"
                              "#extension GL_EXT_shader_subgroup_extended_types_int16 : enable\n"
                              "#extension GL_EXT_shader_subgroup_extended_types_int64 : enable\n"
                              "#extension GL_EXT_shader_subgroup_extended_types_float16 : enable\n"
                              "#extension GL_ARB_gpu_shader_int64 : require\n"
                              "#extension GL_ARB_shader_ballot : require\n"
                              "#extension GL_ARB_shader_group_vote : require\n"
                              "#extension GL_AMD_shader_ballot : enable\n";

static experiment *new_experiment(uint64_t seed)
{
    static experiment e;
    memset(&e, 0, sizeof(e));
    for (size_t i = 0; i < ARRAY_SIZE(e.inputs); i++) {
        e.inputs[i].bits = (uint64_t)compute_random(&seed) << 32;
        e.inputs[i].bits |= compute_random(&seed);
        e.inputs[i].small = (int32_t)(compute_random(&seed) % 5) - 2;
        /* The first subgroups are whole. */
        e.inputs[i].is_active = i < 16 || compute_random(&seed) % 4;
    }
    return &e;
}

/* `statements` see `bits`, `small` and `lane`, and give each result to put(). */
static void run(experiment *e, front_end from, const char *statements)
{
    compute_program(
        from, compute_text("%slayout(local_size_x = %d) in;"
                           "struct Lane { uint64_t bits; int small; uint is_active; };"
                           "layout(binding = 0, std430) buffer I { Lane inputs[]; };"
                           "layout(binding = 1, std430) buffer O { uint64_t results[]; };"
                           "uint next = gl_GlobalInvocationID.x * %du; void put(uint64_t x) { results[next++] = x; }"
                           "void main() { Lane own = inputs[gl_GlobalInvocationID.x];"
                           "  uint64_t bits = own.bits; int small = own.small; uint lane = gl_SubgroupInvocationID;"
                           "  if (own.is_active != 0u) { %s } }",
                           prelude, INVOCATIONS, MAX_RESULTS, statements));
    memset(e->results, 0, sizeof(e->results));
    compute_run(GROUPS, e->inputs, sizeof(e->inputs), e->results, sizeof(e->results));
}

static subgroup subgroup_of(const experiment *e, uint32_t invocation)
{
    uint32_t size = fixture_integer(GL_SUBGROUP_SIZE_KHR);
    assert_in_range(size, QUAD, 32);
    uint32_t local = invocation % INVOCATIONS;
    subgroup group = {.size = size, .lane = local % size};
    group.lanes = &e->inputs[invocation - group.lane];
    for (uint32_t lane = 0; lane < size && local - group.lane + lane < INVOCATIONS; lane++)
        group.active |= group.lanes[lane].is_active ? BIT(lane) : 0;
    return group;
}

typedef void reference(const subgroup *group, const void *context, uint64_t *expected);

static void check(const experiment *e, front_end from, const char *what, reference *expect, const void *context)
{
    for (uint32_t i = 0; i < ARRAY_SIZE(e->inputs); i++) {
        uint64_t expected[MAX_RESULTS] = {0};
        subgroup group = subgroup_of(e, i);
        if (e->inputs[i].is_active)
            expect(&group, context, expected);
        for (unsigned k = 0; k < MAX_RESULTS; k++) {
            if (expected[k] != ANY && e->results[i][k] != expected[k])
                fail_msg("%s, from %s: result %u of invocation %u is %#llx, not %#llx", what, front_end_name(from), k,
                         i, (unsigned long long)e->results[i][k], (unsigned long long)expected[k]);
        }
    }
}

static void check_both(const char *what, const char *statements, reference *expect, const void *context)
{
    experiment *e = new_experiment(strlen(statements));
    for (front_end from = 0; from < FRONT_END_COUNT; from++) {
        run(e, from, statements);
        check(e, from, what, expect, context);
    }
}

static uint32_t positive_lanes(const subgroup *group)
{
    uint32_t ballot = 0;
    bits_foreach (lane, group->active)
        ballot |= group->lanes[lane].small > 0 ? BIT(lane) : 0;
    return ballot;
}

static void expect_ballots(const subgroup *group, UNUSED const void *context, uint64_t *expected)
{
    uint32_t ballot = positive_lanes(group);
    uint32_t below = BIT(group->lane) - 1;
    uint32_t whole = low_bits(group->size);
    uint32_t given = (uint32_t)group->lanes[group->lane].bits & whole;
    const uint64_t results[] = {
        !(group->active & below),
        ballot != 0,
        ballot == group->active,
        ballot == 0 || ballot == group->active,
        true,
        ballot,
        (0x5a5a5a5a >> group->lane) & 1,
        (ballot >> 2) & 1,
        __builtin_popcount(given),
        __builtin_popcount(given & (2 * below + 1)),
        __builtin_popcount(given & below),
        given ? (uint64_t)__builtin_ctz(given) : ANY,
        given ? floor_log2(given) : ANY,
        BIT(group->lane),
        below,
        whole & ~below,
        group->size,
        DIVIDE_ROUND_UP(INVOCATIONS, group->size),
        true,
        ballot,
        ballot != 0,
        ballot == group->active,
        ballot == 0 || ballot == group->active,
        below,
    };
    memcpy(expected, results, sizeof(results));
}

static void votes_and_ballots_see_the_active_invocations(UNUSED void **state)
{
    check_both("ballots",
               "bool p = small > 0; uvec4 given = uvec4(uint(bits), 7u, 0u, 9u);"
               "put(uint(subgroupElect())); put(uint(subgroupAny(p))); put(uint(subgroupAll(p)));"
               "put(uint(subgroupAllEqual(dvec2(1.5, p)))); put(uint(subgroupAllEqual(small > 0 ? 0.0 : -0.0)));"
               "put(subgroupBallot(p).x); put(uint(subgroupInverseBallot(uvec4(0x5a5a5a5au))));"
               "put(uint(subgroupBallotBitExtract(subgroupBallot(p), 2u))); put(subgroupBallotBitCount(given));"
               "put(subgroupBallotInclusiveBitCount(given)); put(subgroupBallotExclusiveBitCount(given));"
               "put(subgroupBallotFindLSB(given)); put(subgroupBallotFindMSB(given));"
               "put(gl_SubgroupEqMask.x); put(gl_SubgroupLtMask.x); put(gl_SubgroupGeMask.x);"
               "put(gl_SubgroupSize); put(gl_NumSubgroups); subgroupBarrier(); subgroupMemoryBarrier();"
               "put(uint(gl_SubgroupID * gl_SubgroupSize + lane == gl_LocalInvocationIndex));"
               "put(ballotARB(p)); put(uint(anyInvocationARB(p))); put(uint(allInvocationsARB(p)));"
               "put(uint(allInvocationsEqualARB(p))); put(gl_SubGroupLtMaskARB);",
               expect_ballots, NULL);
}

static uint64_t bits_of_lane(const subgroup *group, uint32_t lane, uint64_t mask)
{
    return lane < group->size && group->active & BIT(lane) ? group->lanes[lane].bits & mask : ANY;
}

static void expect_moves(const subgroup *group, const void *mask, uint64_t *expected)
{
    uint32_t lane = group->lane;
    const uint32_t sources[] = {
        __builtin_ctz(group->active),
        3,
        (lane * 3 + 1) % group->size,
        lane ^ 5,
        lane - 2,
        lane + 3,
        lane / QUAD * QUAD + 2,
        lane ^ 1,
        lane ^ 2,
        lane ^ 3,
    };
    for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
        expected[i] = bits_of_lane(group, sources[i], *(const uint64_t *)mask);
}

static void values_of_every_size_move_between_invocations(UNUSED void **state)
{
    static const struct {
        const char *type;
        uint64_t mask;
    } types[] = {
        {"u64vec2", UINT64_MAX}, {"uvec2", UINT32_MAX}, {"u16vec2", UINT16_MAX}, {"u8vec2", UINT8_MAX}, {"bvec2", 1}};
    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        const char *statements = compute_text(
            "%s v = %s(small, bits & %#llxul);\n#define PUT(x) put(uint64_t((x).y));\n"
            "PUT(subgroupBroadcastFirst(v)) PUT(subgroupBroadcast(v, 3u))"
            "PUT(subgroupShuffle(v, (lane * 3u + 1u) %% gl_SubgroupSize)) PUT(subgroupShuffleXor(v, 5u))"
            "PUT(subgroupShuffleUp(v, 2u)) PUT(subgroupShuffleDown(v, 3u)) PUT(subgroupQuadBroadcast(v, 2u))"
            "PUT(subgroupQuadSwapHorizontal(v)) PUT(subgroupQuadSwapVertical(v)) PUT(subgroupQuadSwapDiagonal(v))",
            types[i].type, types[i].type, (unsigned long long)types[i].mask);
        check_both(types[i].type, statements, expect_moves, &types[i].mask);
    }
}

typedef enum number_kind {
    BOOLEAN,
    SIGNED,
    UNSIGNED,
    FLOATING
} number_kind;
typedef enum operation {
    ADD,
    MUL,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    OPERATION_COUNT
} operation;

typedef struct number_type {
    const char *name;
    number_kind kind;
    unsigned bits;
} number_type;

static bool has_operation(const number_type *type, operation op)
{
    return op >= AND ? type->kind != FLOATING : type->kind != BOOLEAN;
}

/* As a conversion to uint64_t leaves it. */
static uint64_t wrap(const number_type *type, uint64_t value)
{
    uint64_t sign = type->kind == SIGNED ? BIT64(type->bits - 1) : 0;
    return ((value & low_bits(type->bits)) ^ sign) - sign;
}

static uint64_t combine_integers(const number_type *type, operation op, const subgroup *group, uint32_t lanes)
{
    uint64_t sign = type->kind == SIGNED ? BIT64(type->bits - 1) : 0;
    const uint64_t identities[OPERATION_COUNT] = {[MUL] = 1, [MINIMUM] = ~sign, [MAXIMUM] = sign, [AND] = UINT64_MAX};
    uint64_t a = wrap(type, identities[op]);
    bits_foreach (lane, lanes) {
        int32_t small = group->lanes[lane].small;
        uint64_t b = wrap(type, type->kind == BOOLEAN ? small != 0 : small);
        bool is_less = type->kind == SIGNED ? (int64_t)a < (int64_t)b : a < b;
        const uint64_t results[] = {a + b, a * b, is_less ? a : b, is_less ? b : a, a & b, a | b, a ^ b};
        a = wrap(type, results[op]);
    }
    return a;
}

/* The numbers are small and whole, so no order of operations rounds. Adding zero drops the sign of a zero. */
static uint64_t combine_floats(operation op, const subgroup *group, uint32_t lanes)
{
    const double identities[] = {0, 1, INFINITY, -INFINITY};
    double a = identities[op];
    bits_foreach (lane, lanes) {
        double b = group->lanes[lane].small;
        const double results[] = {a + b, a * b, MIN(a, b), MAX(a, b)};
        a = results[op];
    }
    return float_to_bits(a == 0 ? 0 : (float)a);
}

static uint64_t combine(const number_type *type, operation op, const subgroup *group, uint32_t lanes)
{
    lanes &= group->active;
    return type->kind == FLOATING ? combine_floats(op, group, lanes) : combine_integers(type, op, group, lanes);
}

static void expect_arithmetic(const subgroup *group, const void *context, uint64_t *expected)
{
    uint32_t below = BIT(group->lane) - 1;
    const uint32_t spans[] = {
        UINT32_MAX, 2 * below + 1, below, BIT(group->lane), 3u << (group->lane & ~1u), 15u << (group->lane & ~3u)};
    for (operation op = 0; op < OPERATION_COUNT; op++) {
        for (size_t i = 0; i < ARRAY_SIZE(spans) && has_operation(context, op); i++)
            *expected++ = combine(context, op, group, spans[i]) + 2;
    }
}

/* The sum keeps a result of -1 from looking undefined. */
static const char *put_number(const number_type *type)
{
    if (type->kind == FLOATING)
        return "\n#define PUT(x) { float f = float(x); put((f == 0.0 ? 0ul : uint64_t(floatBitsToUint(f))) + 2ul); }\n";
    return type->kind == SIGNED ? "\n#define PUT(x) put(uint64_t(int64_t(x)) + 2ul);\n"
                                : "\n#define PUT(x) put(uint64_t(x) + 2ul);\n";
}

static void reductions_scans_and_clusters_skip_idle_invocations(UNUSED void **state)
{
    static const number_type types[] = {
        {"bool", BOOLEAN, 1},       {"int", SIGNED, 32},         {"uint", UNSIGNED, 32},   {"int64_t", SIGNED, 64},
        {"uint64_t", UNSIGNED, 64}, {"int16_t", SIGNED, 16},     {"uint8_t", UNSIGNED, 8}, {"float", FLOATING, 32},
        {"double", FLOATING, 64},   {"float16_t", FLOATING, 16},
    };
    static const char *const names[OPERATION_COUNT] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};
    for (const number_type *type = types; type < types + ARRAY_SIZE(types); type++) {
        const char *text = compute_text("%s v = %s(small);%s", type->name, type->name, put_number(type));
        for (operation op = 0; op < OPERATION_COUNT; op++) {
            if (has_operation(type, op))
                text =
                    compute_text("%1$s PUT(subgroup%2$s(v)) PUT(subgroupInclusive%2$s(v)) PUT(subgroupExclusive%2$s(v))"
                                 "PUT(subgroupClustered%2$s(v, 1u)) PUT(subgroupClustered%2$s(v, 2u))"
                                 "PUT(subgroupClustered%2$s(v, 4u))",
                                 text, names[op]);
        }
        check_both(type->name, text, expect_arithmetic, type);
    }
}

static void expect_older_forms(const subgroup *group, UNUSED const void *context, uint64_t *expected)
{
    static const number_type integer = {"int", SIGNED, 32};
    uint32_t lane = group->lane;
    uint32_t below = BIT(lane) - 1;
    uint32_t swizzled = lane / QUAD * QUAD + (lane + 1) % QUAD;
    uint32_t masked = ((lane & 6) | 1) ^ 2;
    const uint64_t results[] = {
        bits_of_lane(group, __builtin_ctz(group->active), UINT32_MAX),
        bits_of_lane(group, 2, UINT32_MAX),
        (uint32_t)combine(&integer, ADD, group, UINT32_MAX),
        (uint32_t)combine(&integer, MINIMUM, group, 2 * below + 1),
        (uint32_t)combine(&integer, ADD, group, below),
        combine_floats(MAXIMUM, group, group->active),
        group->active & BIT(swizzled) ? (uint32_t)group->lanes[swizzled].bits : 0,
        group->active & BIT(masked) ? (uint32_t)group->lanes[masked].bits : 0,
        lane == 3 ? 77 : (uint32_t)group->lanes[lane].bits,
        __builtin_popcount(0xb5 & below),
    };
    memcpy(expected, results, sizeof(results));
}

static void the_older_forms_of_spirv_agree(UNUSED void **state)
{
    experiment *e = new_experiment(1);
    run(e, FROM_SPIRV,
        "uint v = uint(bits); put(readFirstInvocationARB(v)); put(readInvocationARB(uvec2(1u, v), 2u).y);"
        "put(uint(addInvocationsNonUniformAMD(small))); put(uint(minInvocationsInclusiveScanNonUniformAMD(small)));"
        "put(uint(addInvocationsExclusiveScanAMD(small))); put(floatBitsToUint(maxInvocationsAMD(float(small))));"
        "put(swizzleInvocationsAMD(v, uvec4(1, 2, 3, 0))); put(swizzleInvocationsMaskedAMD(v, uvec3(6, 1, 2)));"
        "put(writeInvocationAMD(v, 77u, 3u)); put(mbcntAMD(0xb5ul));");
    check(e, FROM_SPIRV, "older forms", expect_older_forms, NULL);
}

/* glslang makes neither of these. The result is 1000 * (lane ^ 1) + 100 * 2 + 10 * 3 + 1. */
static void composites_move_by_an_index_of_any_width(UNUSED void **state)
{
    compute_program_from_assembly(
        "OpCapability Shader\n OpCapability Int8\n OpCapability Int16\n OpCapability Int64\n OpCapability Groups\n"
        "OpCapability GroupNonUniformShuffle\n OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %main \"main\" %index\n OpExecutionMode %main LocalSize 4 1 1\n"
        "OpDecorate %index BuiltIn LocalInvocationIndex\n OpDecorate %words ArrayStride 4\n"
        "OpDecorate %block Block\n OpMemberDecorate %block 0 Offset 0\n OpDecorate %out Binding 1\n"
        "%void = OpTypeVoid\n %procedure = OpTypeFunction %void\n %bool = OpTypeBool\n %uint = OpTypeInt 32 0\n"
        "%byte = OpTypeInt 8 0\n %short = OpTypeInt 16 1\n %long = OpTypeInt 64 0\n %pair = OpTypeStruct %bool %uint\n"
        "%words = OpTypeRuntimeArray %uint\n %block = OpTypeStruct %words\n"
        "%to_block = OpTypePointer StorageBuffer %block\n %to_word = OpTypePointer StorageBuffer %uint\n"
        "%to_input = OpTypePointer Input %uint\n %out = OpVariable %to_block StorageBuffer\n"
        "%index = OpVariable %to_input Input\n %zero = OpConstant %uint 0\n %one = OpConstant %uint 1\n"
        "%ten = OpConstant %uint 10\n %subgroup = OpConstant %uint 3\n"
        "%byte1 = OpConstant %byte 1\n %short2 = OpConstant %short 2\n %long3 = OpConstant %long 3\n"
        "%main = OpFunction %void None %procedure\n %entry = OpLabel\n %lane = OpLoad %uint %index\n"
        "%is_one = OpIEqual %bool %lane %one\n %own = OpCompositeConstruct %pair %is_one %lane\n"
        "%other = OpGroupNonUniformShuffleXor %pair %subgroup %own %byte1\n %a = OpCompositeExtract %uint %other 1\n"
        "%b = OpGroupBroadcast %uint %subgroup %lane %short2\n %c = OpGroupNonUniformShuffle %uint %subgroup %lane "
        "%long3\n"
        "%any = OpGroupAny %bool %subgroup %is_one\n %all = OpGroupAll %bool %subgroup %is_one\n"
        "%only_some = OpLogicalNotEqual %bool %any %all\n %d = OpSelect %uint %only_some %one %zero\n"
        "%a0 = OpIMul %uint %a %ten\n %ab = OpIAdd %uint %a0 %b\n %ab0 = OpIMul %uint %ab %ten\n"
        "%abc = OpIAdd %uint %ab0 %c\n %abc0 = OpIMul %uint %abc %ten\n %abcd = OpIAdd %uint %abc0 %d\n"
        "%place = OpAccessChain %to_word %out %zero %lane\n OpStore %place %abcd\n OpReturn\n OpFunctionEnd");
    uint32_t words[QUAD] = {0};
    compute_run(1, words, sizeof(words), words, sizeof(words));
    assert_memory_equal(words, ((const uint32_t[]){1231, 231, 3231, 2231}), sizeof(words));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        compute_test(votes_and_ballots_see_the_active_invocations),
        compute_test(values_of_every_size_move_between_invocations),
        compute_test(reductions_scans_and_clusters_skip_idle_invocations),
        compute_test(the_older_forms_of_spirv_agree),
        compute_test(composites_move_by_an_index_of_any_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
