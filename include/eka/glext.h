/* Eka's own extensions of OpenGL. docs/extensions.md specifies them. None of them has a function to load. */
#ifndef EKA_GLEXT_H
#define EKA_GLEXT_H

#define GL_EKA_explicit_arithmetic_types 1

#define GL_EKA_cooperative_matrix 1
/* For glGetIntegerv. */
#define GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA 0x454b0001
/* For glGetIntegeri_v, with an index below that number. It writes GL_COOPERATIVE_MATRIX_FIELDS_EKA values. */
#define GL_COOPERATIVE_MATRIX_SHAPE_EKA 0x454b0002

/* Where each value of a shape is. A is M by K, B is K by N, and C and the result are M by N. */
enum {
    GL_COOPERATIVE_MATRIX_M_EKA,
    GL_COOPERATIVE_MATRIX_N_EKA,
    GL_COOPERATIVE_MATRIX_K_EKA,
    /* GL_FLOAT or GL_FLOAT16_NV: the elements of A and B, and those of C and the result. */
    GL_COOPERATIVE_MATRIX_FACTOR_TYPE_EKA,
    GL_COOPERATIVE_MATRIX_RESULT_TYPE_EKA,
    GL_COOPERATIVE_MATRIX_FIELDS_EKA
};

#endif
