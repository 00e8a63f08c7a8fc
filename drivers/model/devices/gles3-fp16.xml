<?xml version="1.0" encoding="UTF-8"?>
<device format="1" name="gles3-fp16" summary="An ES 3.0 phone GPU: integers, 16-bit mediump, packed 16-bit uniforms">
  <caps max_gl_version="none" max_es_version="3.0" true_value="one"
        max_texture_size="4096" max_3d_texture_size="1024" max_texture_layers="256" max_uniform_block_size="16384"
        max_color_targets="8" max_samples="4" max_viewports="1"/>
  <stage name="vertex" fp16="yes" int16="yes" constant_buffers_16bit="yes"
         max_uniform_components="1024" max_output_components="64" max_samplers="16" max_uniform_blocks="12"/>
  <stage name="geometry" supported="no"/>
  <stage name="fragment" fp16="yes" int16="yes" fp16_derivatives="yes" constant_buffers_16bit="yes"
         max_uniform_components="1024" max_input_components="64" max_samplers="16" max_uniform_blocks="12"/>
</device>
