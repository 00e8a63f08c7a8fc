[vertex shader]
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in dvec3 wide;
layout(location = 0) out vec4 shade;
layout(std140, binding = 0) uniform Block { mat4 transform; vec3 offsets[3]; } blocks[2];
layout(location = 0) uniform int choice;
void main() {
gl_Position = position + blocks[choice].transform[choice] * 0.0;
shade = vec4(wide + blocks[1].offsets[choice], gl_VertexID);
}
[tessellation control shader]
#version 460
layout(vertices = 3) out;
layout(location = 0) in vec4 shade[];
layout(location = 0) out vec4 corner[];
layout(location = 1) patch out float weights[2];
void main() {
corner[gl_InvocationID] = shade[gl_InvocationID];
gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
barrier();
weights[gl_InvocationID] = corner[2].x;
gl_TessLevelOuter = float[](1, 2, 1, 1);
gl_TessLevelInner[0] = 2.0;
}
[tessellation evaluation shader]
#version 460
layout(triangles, fractional_odd_spacing) in;
layout(location = 0) in vec4 corner[];
layout(location = 1) patch in float weights[2];
layout(location = 0) out vec4 point;
void main() {
gl_Position = gl_in[0].gl_Position * gl_TessCoord.x + gl_in[1].gl_Position * gl_TessCoord.y + gl_in[2].gl_Position * gl_TessCoord.z;
point = corner[gl_PrimitiveID] * weights[1];
}
[geometry shader]
#version 460
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 point[];
layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out vec4 tint;
void main() {
for (int i = 0; i < 3; i++) {
gl_Position = gl_in[i].gl_Position;
gl_ClipDistance[1] = 1.0;
gl_Layer = gl_InvocationID;
tint = point[i];
EmitVertex();
}
}
[fragment shader]
#version 460
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
layout(location = 1, binding = 2) uniform sampler2D pictures[2];
layout(location = 3, binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 0, offset = 4) uniform atomic_uint counter;
layout(location = 0) uniform int choice;
void main() {
float table[5] = float[](1, 2, 3, 4, 5);
table[choice] = dFdx(tint.x);
color = texture(pictures[choice], interpolateAtOffset(tint, vec2(0.25)).xy) + table[int(tint.w)];
switch (choice) {
case 2:
discard;
default:
imageAtomicAdd(counts, ivec2(gl_FragCoord.xy), atomicCounterIncrement(counter));
}
}
