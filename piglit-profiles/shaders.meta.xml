<?xml version="1.0" encoding="utf-8"?>
<!-- Tests of the compiler: shaders that run, and shaders that must compile or must not. -->
<PiglitMetaProfile>
  <Profile>quick_shader</Profile>
  <Profile>glslparser</Profile>
</PiglitMetaProfile>
