<?xml version="1.0" encoding="utf-8"?>
<!-- Tests of the GL, GLX and EGL calls. -->
<PiglitMetaProfile>
  <Profile>quick_gl</Profile>
</PiglitMetaProfile>
