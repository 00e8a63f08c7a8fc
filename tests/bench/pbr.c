/* Workloads with a costly shader: physically based shading under four lights. */
#include <stdio.h>

#include "tests/bench/bench.h"

#define OBJECTS 150

static const char vertex_source[] =
    "attribute vec3 position;\n"
    "uniform vec4 placement;\n"
    "varying vec3 normal;\n"
    "varying vec3 world;\n"
    "void main() {\n"
    "    normal = position;\n"
    "    world = position * placement.w + placement.xyz;\n"
    "    gl_Position = vec4(world.xy * vec2(1.125, 2.0), -1.05 * world.z - 2.05, -world.z);\n"
    "}\n";

static const char fragment_format[] =
    "uniform vec3 light_positions[4];\n"
    "uniform vec3 light_colors[4];\n"
    "uniform vec3 albedo;\n"
    "uniform vec2 material;\n"
    "varying vec3 normal;\n"
    "varying vec3 world;\n"
    "const float PI = 3.14159265;\n"
    "float distribution(float n_h, float roughness) {\n"
    "    float a2 = roughness * roughness * roughness * roughness;\n"
    "    float d = n_h * n_h * (a2 - 1.0) + 1.0;\n"
    "    return a2 / (PI * d * d);\n"
    "}\n"
    "float masking(float cosine, float roughness) {\n"
    "    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;\n"
    "    return cosine / (cosine * (1.0 - k) + k);\n"
    "}\n"
    "vec3 fresnel(float cosine, vec3 f0) {\n"
    "    return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);\n"
    "}\n"
    "void main() {\n"
    "    float roughness = material.x;\n"
    "    float metallic = material.y;\n"
    "    vec3 n = normalize(normal);\n"
    "    vec3 v = normalize(-world);\n"
    "    float n_v = max(dot(n, v), 0.0);\n"
    "    vec3 f0 = mix(vec3(0.04), albedo, metallic);\n"
    "    vec3 color = albedo * 0.03%05u;\n"
    "    for (int i = 0; i < 4; i++) {\n"
    "        vec3 to_light = light_positions[i] - world;\n"
    "        vec3 l = normalize(to_light);\n"
    "        vec3 h = normalize(v + l);\n"
    "        float n_l = max(dot(n, l), 0.0);\n"
    "        vec3 f = fresnel(max(dot(h, v), 0.0), f0);\n"
    "        float d = distribution(max(dot(n, h), 0.0), roughness);\n"
    "        float g = masking(n_v, roughness) * masking(n_l, roughness);\n"
    "        vec3 specular = d * g * f / (4.0 * n_v * n_l + 0.0001);\n"
    "        vec3 diffuse = (1.0 - f) * (1.0 - metallic) * albedo / PI;\n"
    "        color += (diffuse + specular) * light_colors[i] / dot(to_light, to_light) * n_l;\n"
    "    }\n"
    "    gl_FragColor = vec4(pow(color / (color + 1.0), vec3(1.0 / 2.2)), 1.0);\n"
    "}\n";

typedef struct pbr_object {
    /* The centre, then the radius. */
    float placement[4];
    float albedo[3];
    float material[2];
} pbr_object;

static pbr_object objects[OBJECTS];
static GLint placement_location;
static GLint albedo_location;
static GLint material_location;

/* Each `serial` gives a shader that no cache has seen, and the same picture. */
static GLuint use_pbr_program(unsigned serial)
{
    static const float light_positions[4][3] = {{-8, 8, 0}, {8, 8, 0}, {-8, -8, 0}, {8, -8, -2}};
    static const float light_colors[4][3] = {{300, 280, 250}, {120, 150, 300}, {90, 60, 60}, {100, 160, 100}};

    char source[sizeof(fragment_format) + 16];
    snprintf(source, sizeof(source), fragment_format, serial);
    GLuint program = use_program(vertex_source, source);
    glUniform3fv(glGetUniformLocation(program, "light_positions"), 4, light_positions[0]);
    glUniform3fv(glGetUniformLocation(program, "light_colors"), 4, light_colors[0]);
    placement_location = glGetUniformLocation(program, "placement");
    albedo_location = glGetUniformLocation(program, "albedo");
    material_location = glGetUniformLocation(program, "material");
    return program;
}

static void draw_object(const pbr_object *object)
{
    glUniform4fv(placement_location, 1, object->placement);
    glUniform3fv(albedo_location, 1, object->albedo);
    glUniform2fv(material_location, 1, object->material);
    glDrawElements(GL_TRIANGLES, SPHERE_INDICES, GL_UNSIGNED_SHORT, NULL);
}

static void prepare_pbr(void)
{
    prepare_spheres();
    use_pbr_program(0);
    for (pbr_object *object = objects; object < objects + OBJECTS; object++) {
        object->placement[0] = 16 * next_random() - 8;
        object->placement[1] = 9 * next_random() - 4.5f;
        object->placement[2] = -7 - 6 * next_random();
        object->placement[3] = 0.7f + 0.8f * next_random();
        for (int channel = 0; channel < 3; channel++)
            object->albedo[channel] = next_random();
        object->material[0] = 0.25f + 0.6f * next_random();
        object->material[1] = next_random();
    }
}

static void draw_pbr(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < OBJECTS; i++)
        draw_object(&objects[i]);
}

static GLuint multisampled;

static void prepare_pbr_msaa(void)
{
    multisampled = create_framebuffer(4);
    prepare_pbr();
}

static void draw_pbr_msaa(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    draw_pbr();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
    glBlitFramebuffer(0, 0, target.width, target.height, 0, 0, target.width, target.height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
}

/* The object is a few pixels across, so nearly all of the time goes to compiling. */
static void draw_with_new_program(void)
{
    static const pbr_object object = {{0, 0, -10, 0.2f}, {0.9f, 0.5f, 0.2f}, {0.4f, 0.3f}};
    static unsigned serial;

    GLuint program = use_pbr_program(serial++);
    glDepthFunc(GL_LEQUAL);
    draw_object(&object);
    glDeleteProgram(program);
}

const workload pbr_workload = {"pbr", prepare_pbr, draw_pbr};
const workload pbr_msaa_workload = {"pbr-msaa", prepare_pbr_msaa, draw_pbr_msaa};
const workload compile_workload = {"compile", prepare_spheres, draw_with_new_program};
