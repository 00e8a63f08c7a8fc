[compute shader]
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Data { float values[]; };
uniform uint stride;
void main() {
coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c = coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1.0);
coopMatLoad(a, values, 0, stride, gl_CooperativeMatrixLayoutRowMajor);
coopMatLoad(b, values, 4, 8, gl_CooperativeMatrixLayoutColumnMajor);
c = coopMatMulAdd(a, b, c) * 2.0;
c[stride] += float(c.length());
coopMatStore(c, values, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
