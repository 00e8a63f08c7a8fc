"""Gathers the layers into one archive, from which the libraries, the command and the tests link."""
Import("env")

# Each of these returns its position-independent objects.
LAYERS = ["src/util", "src/format", "src/compiler/*", "src/pipe", "src/gl", "src/winsys", "drivers/*"]
# The fuzzers steer by the branches of these.
FUZZED_LAYERS = ["src/util", "src/compiler/*"]
# Each of these links against the archive, and names its own default targets.
PRODUCTS = ["src/targets", "src/tools", "examples", "tests"]

fuzzed_env = env.Clone()
fuzzed_env.Append(CFLAGS=env["COVERAGE_FLAGS"])
layer_objects = [SConscript(script, exports={"env": fuzzed_env if folder in FUZZED_LAYERS else env})
                 for folder in LAYERS for script in Glob(f"{folder}/SConscript")]
core = env.StaticLibrary("eka_core", layer_objects)
env.Replace(CORE_LIBS=["m", "dl", "z"])
Default(core)

Export("core")
for folder in PRODUCTS:
    SConscript(Glob(f"{folder}/SConscript"))
