"""Gathers the layers into one archive, from which the libraries, the command and the tests link."""
Import("env")

# Each of these returns its position-independent objects.
LAYERS = ["src/util", "src/format", "src/compiler/*", "src/pipe", "src/gl", "src/winsys", "drivers/*"]
# Each of these links against the archive, and names its own default targets.
PRODUCTS = ["src/targets", "src/tools", "examples", "tests"]

layer_objects = [SConscript(script) for folder in LAYERS for script in Glob(f"{folder}/SConscript")]
core = env.StaticLibrary("eka_core", layer_objects)
env.Replace(CORE_LIBS=["m", "dl", "z"])
Default(core)

Export("core")
for folder in PRODUCTS:
    SConscript(Glob(f"{folder}/SConscript"))
