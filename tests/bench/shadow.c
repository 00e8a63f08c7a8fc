/* A shadow map: a pass that writes only depth, then one that compares with it nine times for each pixel. */
#include "tests/bench/bench.h"

#define OBJECTS 60
#define MAP_SIZE 2048

#define PLACE_VERTEX                                                                                                   \
    "attribute vec3 position;\n"                                                                                       \
    "uniform vec3 centre;\n"                                                                                           \
    "uniform vec3 radii;\n"                                                                                            \
    "vec3 place() { return position * radii + centre; }\n"                                                             \
    "vec3 from_light(vec3 world) { return vec3(world.xz + world.y * vec2(-0.5, 0.3), -world.y) / 12.0; }\n"

typedef struct object_pass {
    GLuint program;
    GLint centre;
    GLint radii;
} object_pass;

static struct {
    float centre[3];
    float radii[3];
} objects[OBJECTS] = {
    /* The ground is a flattened sphere. */
    {{0, -0.2f, 0}, {11, 0.2f, 11}},
};
static object_pass depth_pass;
static object_pass color_pass;
static GLuint map_framebuffer;

static object_pass create_pass(const char *vertex_source, const char *fragment_source)
{
    GLuint program = use_program(vertex_source, fragment_source);
    return (object_pass){program, glGetUniformLocation(program, "centre"), glGetUniformLocation(program, "radii")};
}

static void create_map(void)
{
    GLuint map;
    glGenTextures(1, &map);
    glBindTexture(GL_TEXTURE_2D, map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &map_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static void prepare_shadow(void)
{
    prepare_spheres();
    create_map();
    depth_pass = create_pass(PLACE_VERTEX
                             "void main() { gl_Position = vec4(from_light(place()) * vec3(1.0, -1.0, 1.0), 1.0); }\n",
                             "void main() {}\n");
    color_pass = create_pass(
        PLACE_VERTEX "varying vec3 normal;\n"
                     "varying vec3 in_map;\n"
                     "void main() {\n"
                     "    vec3 world = place();\n"
                     "    normal = position / radii;\n"
                     "    in_map = from_light(world) * vec3(0.5, -0.5, 0.5) + vec3(0.5, 0.5, 0.497);\n"
                     "    vec3 eye = vec3(world.x, mat2(0.6, 0.8, -0.8, 0.6) * world.yz) - vec3(0.0, 0.0, 14.0);\n"
                     "    gl_Position = vec4(eye.xy * vec2(1.4, 2.5), -1.05 * eye.z - 2.05, -eye.z);\n"
                     "}\n",
        "uniform sampler2DShadow map;\n"
        "varying vec3 normal;\n"
        "varying vec3 in_map;\n"
        "void main() {\n"
        "    float lit = 0.0;\n"
        "    for (int y = -1; y <= 1; y++)\n"
        "        for (int x = -1; x <= 1; x++)\n"
        "            lit += shadow2D(map, in_map + vec3(x, y, 0.0) / 2048.0).r / 9.0;\n"
        "    float facing = max(dot(normalize(normal), vec3(0.43, 0.86, -0.26)), 0.0);\n"
        "    gl_FragColor = vec4(vec3(0.15, 0.17, 0.22) + vec3(0.8, 0.75, 0.6) * facing * lit, 1.0);\n"
        "}\n");
    for (int i = 1; i < OBJECTS; i++) {
        float radius = 0.3f + 0.5f * next_random();
        for (int axis = 0; axis < 3; axis++) {
            objects[i].centre[axis] = axis == 1 ? radius + 1.5f * next_random() : 14 * next_random() - 7;
            objects[i].radii[axis] = radius;
        }
    }
}

static void draw_objects(const object_pass *pass, GLuint framebuffer, int width, int height)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(pass->program);
    for (int i = 0; i < OBJECTS; i++) {
        glUniform3fv(pass->centre, 1, objects[i].centre);
        glUniform3fv(pass->radii, 1, objects[i].radii);
        glDrawElements(GL_TRIANGLES, SPHERE_INDICES, GL_UNSIGNED_SHORT, NULL);
    }
}

static void draw_shadow(void)
{
    draw_objects(&depth_pass, map_framebuffer, MAP_SIZE, MAP_SIZE);
    draw_objects(&color_pass, target.framebuffer, target.width, target.height);
}

const workload shadow_workload = {"shadow", prepare_shadow, draw_shadow};
