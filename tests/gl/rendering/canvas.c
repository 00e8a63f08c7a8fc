#include "tests/gl/rendering/canvas.h"

#include <stdio.h>

GLuint canvas_bind(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, CANVAS_WIDTH, CANVAS_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, 0);

    GLuint depth_stencil;
    glGenRenderbuffers(1, &depth_stencil);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_stencil);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, CANVAS_WIDTH, CANVAS_HEIGHT);

    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth_stencil);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, CANVAS_VIEWPORT, CANVAS_VIEWPORT);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    return texture;
}

GLuint canvas_program(const char *body)
{
    char fragment_source[1024];
    snprintf(fragment_source, sizeof(fragment_source),
             "varying vec4 shade; uniform sampler2D image; void main() { %s }", body);
    return fixture_program(
        "attribute vec3 position; attribute vec4 color; varying vec4 shade;"
        "void main() { shade = color; gl_Position = vec4(position.xy / 128.0 - 1.0, position.z, 1); }",
        fragment_source);
}

void canvas_draw(GLenum mode, const canvas_vertex *vertices, GLsizei count)
{
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(*vertices), &vertices->x);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(*vertices), vertices->color);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glDrawArrays(mode, 0, count);
}

void canvas_fill(const float color[4])
{
    canvas_vertex corners[4] = {
        {.x = 0}, {.x = CANVAS_VIEWPORT}, {.y = CANVAS_VIEWPORT}, {.x = CANVAS_VIEWPORT, .y = CANVAS_VIEWPORT}};
    for (unsigned i = 0; i < 4; i++)
        memcpy(corners[i].color, color, sizeof(corners[i].color));
    canvas_draw(GL_TRIANGLE_STRIP, corners, 4);
}

void canvas_read(canvas_image *image)
{
    glReadPixels(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
}

float canvas_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return (float)(*seed >> 8) * 0x1p-24f;
}
