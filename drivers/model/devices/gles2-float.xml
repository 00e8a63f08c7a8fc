<?xml version="1.0" encoding="UTF-8"?>
<device format="1" name="gles2-float" summary="An ES 2.0 phone GPU: no integers, 16-bit fragment arithmetic, small limits">
  <caps max_gl_version="none" max_es_version="2.0" true_value="float-one"
        max_texture_size="2048" max_color_targets="1" max_samples="4" max_viewports="1"
        max_point_size="100" max_line_width="100"/>
  <stage name="vertex" native_integers="no"
         max_uniform_components="1024" max_output_components="48" max_samplers="4" max_uniform_blocks="0"/>
  <stage name="geometry" supported="no"/>
  <stage name="fragment" native_integers="no" fp16="yes" fp16_derivatives="yes"
         max_uniform_components="1024" max_input_components="48" max_samplers="8" max_uniform_blocks="0"/>
</device>
