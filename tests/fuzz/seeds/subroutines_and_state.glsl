[vertex shader]
#version 460 compatibility
#define TWICE(x) ((x) + (x))
#define JOIN(a, b) a##b
struct Light { vec3 color; mat2 turn; bool is_on; };
uniform Light lights[2];
uniform int choice = 1;
subroutine vec4 Shade(vec4 color);
subroutine(Shade) vec4 plain(vec4 color) { return color; }
subroutine(Shade) vec4 lit(vec4 color) { return TWICE(color) * gl_LightSource[choice].diffuse; }
subroutine uniform Shade shades[2];
void main() {
#if defined(TWICE) && __VERSION__ > 110
gl_Position = JOIN(gl_, ModelViewProjectionMatrix) * gl_Vertex;
#endif
gl_FrontColor = shades[choice](gl_Color);
if (lights[choice].is_on)
gl_TexCoord[1].xy = lights[1].turn * lights[0].color.xy;
}
