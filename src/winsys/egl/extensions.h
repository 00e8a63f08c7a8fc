/* EGL's extension strings. libglvnd asks for the platforms apart from the other client extensions. */
#pragma once

#define EGL_CLIENT_EXTENSIONS                                                                                          \
    "EGL_EXT_client_extensions "                                                                                       \
    "EGL_EXT_device_base "                                                                                             \
    "EGL_EXT_device_enumeration "                                                                                      \
    "EGL_EXT_device_query "                                                                                            \
    "EGL_EXT_platform_base "                                                                                           \
    "EGL_KHR_client_get_all_proc_addresses"

#define EGL_PLATFORM_EXTENSIONS                                                                                        \
    "EGL_EXT_platform_device "                                                                                         \
    "EGL_EXT_platform_wayland "                                                                                        \
    "EGL_EXT_platform_x11 "                                                                                            \
    "EGL_EXT_platform_xcb "                                                                                            \
    "EGL_KHR_platform_gbm "                                                                                            \
    "EGL_KHR_platform_wayland "                                                                                        \
    "EGL_KHR_platform_x11 "                                                                                            \
    "EGL_MESA_platform_gbm "                                                                                           \
    "EGL_MESA_platform_surfaceless"

#define EGL_DISPLAY_EXTENSIONS                                                                                         \
    "EGL_EXT_buffer_age "                                                                                              \
    "EGL_EXT_create_context_robustness "                                                                               \
    "EGL_KHR_config_attribs "                                                                                          \
    "EGL_KHR_context_flush_control "                                                                                   \
    "EGL_KHR_create_context "                                                                                          \
    "EGL_KHR_create_context_no_error "                                                                                 \
    "EGL_KHR_fence_sync "                                                                                              \
    "EGL_KHR_get_all_proc_addresses "                                                                                  \
    "EGL_KHR_gl_colorspace "                                                                                           \
    "EGL_KHR_gl_renderbuffer_image "                                                                                   \
    "EGL_KHR_gl_texture_2D_image "                                                                                     \
    "EGL_KHR_gl_texture_3D_image "                                                                                     \
    "EGL_KHR_gl_texture_cubemap_image "                                                                                \
    "EGL_KHR_image_base "                                                                                              \
    "EGL_KHR_no_config_context "                                                                                       \
    "EGL_KHR_surfaceless_context "                                                                                     \
    "EGL_KHR_wait_sync "                                                                                               \
    "EGL_MESA_configless_context "                                                                                     \
    "EGL_MESA_query_driver"
