#include "gl_rig.h"

#include <stdlib.h>

#include "tests/drivers/vulkan/device/rig.h"

static void *open_rig;

int gl_rig_open(void **state)
{
    setenv("EKA_CACHE", "0", false);
    rig_open_discrete(&open_rig);
    *state = fixture_open(&((rig *)open_rig)->screen->base, GL_API_COMPATIBILITY);
    return 0;
}

int gl_rig_close(void **state)
{
    GLenum error = fixture_close(*state);
    return rig_close(&open_rig) || error != GL_NO_ERROR;
}

GLuint begin_query(GLenum target)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    return query;
}

GLuint64 query_result(GLuint query)
{
    GLuint64 result = UINT64_MAX;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
    return result;
}

GLuint pending_buffer(GLenum target, size_t size, const void *data)
{
    fixture_buffer(GL_COPY_READ_BUFFER, size, data);
    GLuint buffer = fixture_buffer(target, size, NULL);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, target, 0, 0, (GLsizeiptr)size);
    return buffer;
}
