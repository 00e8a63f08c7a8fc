<?xml version="1.0" encoding="utf-8"?>
<!-- Every test that Eka is held to. -->
<PiglitMetaProfile>
  <Profile>quick_gl</Profile>
  <Profile>quick_shader</Profile>
  <Profile>glslparser</Profile>
</PiglitMetaProfile>
