/*
 * Vulkan draws only triangles, numbers each, and in line or point mode draws all its edges or corners. To draw what GL
 * draws, a geometry shader numbers triangles by the quad or polygon that they came from, and tells the fragment shader
 * where the edges lie that splitting made or that an edge flag hides. Culling, facing and offsets stay the device's.
 */
#pragma once

#include "drivers/vulkan/draw/shader.h"

typedef enum vulkan_polygon_flags {
    /* The corner that all of a polygon's triangles share comes first in each, not last. */
    VULKAN_POLYGON_HUB_FIRST = BIT(0),
    VULKAN_POLYGON_HAS_EDGE_FLAGS = BIT(1),
    VULKAN_POLYGON_AS_POINTS = BIT(2),
} vulkan_polygon_flags;

/* The geometry shader that follows this vertex shader, for lists of triangles. */
vulkan_shader_builder vulkan_build_polygon_shader;

/* This fragment shader, less the fragments of hidden edges. */
vulkan_shader_builder vulkan_build_edge_hiding_shader;
