<!-- An arm over a table of objects. Shadow and sample settings are MuJoCo's defaults: a 4096 map, and four samples. -->
<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.4 0.55 0.7" rgb2="0 0 0" width="256" height="256"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.2 0.3 0.4" rgb2="0.25 0.35 0.45" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="4 4" reflectance="0.2"/>
  </asset>
  <worldbody>
    <light pos="0.6 -0.8 3" dir="-0.2 0.25 -1"/>
    <camera name="front" pos="0 -1.9 1.5" xyaxes="1 0 0 0 0.5 0.87"/>
    <geom type="plane" size="2.5 2.5 0.1" material="floor"/>
    <geom type="box" pos="0 0 0.4" size="0.7 0.45 0.025" rgba="0.65 0.5 0.35 1"/>
    <geom type="cylinder" pos="0 0 0.19" size="0.08 0.19" rgba="0.3 0.3 0.3 1"/>
    <geom type="box" pos="0.2 -0.2 0.485" size="0.06 0.06 0.06" euler="0 0 30" rgba="0.9 0.2 0.2 1"/>
    <geom type="sphere" pos="0.45 0 0.505" size="0.08" rgba="0.2 0.8 0.3 1"/>
    <geom type="ellipsoid" pos="-0.05 -0.25 0.475" size="0.1 0.06 0.05" rgba="0.9 0.8 0.2 1"/>
    <geom type="cylinder" pos="0.3 0.25 0.525" size="0.06 0.1" rgba="0.2 0.4 0.9 1"/>
    <body pos="-0.45 0.1 0.425">
      <geom type="cylinder" pos="0 0 0.05" size="0.1 0.05" rgba="0.25 0.25 0.3 1"/>
      <geom type="capsule" fromto="0 0 0.1 0.1 0 0.5" size="0.055"/>
      <geom type="sphere" pos="0.1 0 0.5" size="0.075" rgba="0.9 0.5 0.1 1"/>
      <geom type="capsule" fromto="0.1 0 0.5 0.5 -0.15 0.5" size="0.045"/>
      <geom type="sphere" pos="0.5 -0.15 0.5" size="0.06" rgba="0.9 0.5 0.1 1"/>
      <geom type="capsule" fromto="0.5 -0.15 0.5 0.62 -0.25 0.3" size="0.035"/>
      <geom type="box" pos="0.58 -0.27 0.22" size="0.008 0.02 0.05" rgba="0.2 0.2 0.2 1"/>
      <geom type="box" pos="0.68 -0.27 0.22" size="0.008 0.02 0.05" rgba="0.2 0.2 0.2 1"/>
    </body>
  </worldbody>
</mujoco>
