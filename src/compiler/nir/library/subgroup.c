/* Votes, and reads of other invocations (GLSL 4.60, 8.18, and ARB_shader_ballot). */
#include "compiler/nir/nir_library.h"

nir_value *nir_build_vote_any(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *voters = nir_ballot(b, x[0]);
    return nir_ine(b, voters, nir_imm_int(b, 0));
}

nir_value *nir_build_vote_all(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *objectors = nir_ballot(b, nir_inot(b, x[0]));
    return nir_ieq(b, objectors, nir_imm_int(b, 0));
}

nir_value *nir_build_vote_equal(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *none = nir_inot(b, nir_build_vote_any(b, x, kind));
    return nir_ior(b, none, nir_build_vote_all(b, x, kind));
}

nir_value *nir_build_ballot_64(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *voters = nir_ballot(b, x[0]);
    return nir_pack_64(b, voters, nir_imm_int(b, 0));
}

nir_value *nir_build_read_invocation(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_shuffle(b, x[0], x[1]);
}

nir_value *nir_build_read_first_invocation(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_read_first_lane(b, x[0]);
}
