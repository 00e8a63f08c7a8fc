/* Lit spheres as robotics and CAD programs draw them: from glBegin and glEnd, and from a display list. */
#include "tests/bench/bench.h"

#define COLUMNS 16
#define ROWS 9

static GLuint sphere_list;

static void send_sphere(void)
{
    const sphere_mesh *sphere = get_sphere();
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < SPHERE_INDICES; i++) {
        glNormal3fv(sphere->positions[sphere->indices[i]]);
        glVertex3fv(sphere->positions[sphere->indices[i]]);
    }
    glEnd();
}

static void prepare(void)
{
    glMatrixMode(GL_PROJECTION);
    glOrtho(-1, 2 * COLUMNS - 1, -1, 2 * ROWS - 1, -2, 2);
    glMatrixMode(GL_MODELVIEW);
    glLightfv(GL_LIGHT0, GL_POSITION, (const float[]){1, 1, 2, 0});
    glMaterialfv(GL_FRONT, GL_SPECULAR, (const float[]){0.5f, 0.5f, 0.5f, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 20);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_COLOR_MATERIAL);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);

    sphere_list = glGenLists(1);
    glNewList(sphere_list, GL_COMPILE);
    send_sphere();
    glEndList();
}

static void draw_grid(void (*draw_sphere)(void))
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            glPushMatrix();
            glTranslatef(2.0f * (float)column, 2.0f * (float)row, 0);
            glColor3f((float)column / COLUMNS, (float)row / ROWS, 0.5f);
            draw_sphere();
            glPopMatrix();
        }
    }
}

static void call_sphere_list(void)
{
    glCallList(sphere_list);
}

static void draw_immediate(void)
{
    draw_grid(send_sphere);
}

static void draw_lists(void)
{
    draw_grid(call_sphere_list);
}

const workload immediate_workload = {"immediate", prepare, draw_immediate};
const workload lists_workload = {"lists", prepare, draw_lists};
