[compute shader]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Data { f16vec4 halves[2]; int16_t shorts[4]; uint64_t wide; uint words[]; } data[2];
shared uint counts[8];
uniform int choice;
void main() {
uint lane = gl_SubgroupInvocationID;
counts[lane] = subgroupInclusiveAdd(data[choice].words[lane]);
barrier();
data[0].halves[choice] *= float16_t(subgroupClusteredMax(float(counts[choice]), 4));
data[1].shorts[lane] = int16_t(subgroupShuffle(counts[0], uint(choice)));
if (subgroupElect())
data[1].wide += uint64_t(subgroupBallot(lane > 2u).x) << choice;
atomicAdd(data[0].words[data[0].words.length() - 1], 1u);
}
