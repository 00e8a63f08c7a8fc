/* Swaps for ever. Each frame has its number as its colour, but for a red bottom row. */
#include "tests/integration/pbuffer.h"

int main(void)
{
    pbuffer target = pbuffer_open(EGL_NO_CONTEXT, NULL);
    glScissor(0, 0, PBUFFER_WIDTH, 1);
    for (uint32_t frame = 1;; frame++) {
        clear_to(frame);
        glEnable(GL_SCISSOR_TEST);
        clear_to(RED);
        glDisable(GL_SCISSOR_TEST);
        eglSwapBuffers(target.display, target.surface);
    }
}
