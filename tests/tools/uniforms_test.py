"""`eka uniforms`, and the options of `eka run` that debug uniforms."""
import json
import subprocess
import unittest

from harness import BUILD, EkaTest

BUGS = BUILD / "examples/uniform_bugs"
VERTEX = """#version 100
uniform mat4 mvp; uniform float fog_start; varying float fog;
void main() { gl_Position = mvp[0]; fog = fog_start; }
"""
FRAGMENT = """#version 100
precision mediump float; uniform vec3 shades[2]; uniform int count; uniform float spare;
void main() { gl_FragColor = vec4(shades[1], count); }
"""
SHADER_TEST = """# A comment.
[require]
GLSL >= 1.40

[vertex shader passthrough]

[fragment shader]
layout(std140) uniform Paint { float weight; vec3 tint; };
uniform vec2 given = vec2(0.5, 2);
out vec4 color;
void main() { color = vec4(tint, given.x); }

[test]
link success
"""
COMPUTE = """#version 430
layout(local_size_x = 4) in;
layout(std430, binding = 2) buffer Store { float scale; vec3 points[]; };
layout(binding = 0, offset = 4) uniform atomic_uint hits;
layout(r32f, binding = 3, location = 0) uniform image2D heights;
void main() { points[atomicCounterIncrement(hits)] = scale * imageLoad(heights, ivec2(0)).xyz; }
"""
SUBROUTINES = """#version 400
layout(triangles) in;
subroutine float Ease(float x); subroutine uniform Ease ease;
subroutine(Ease) float square(float x) { return x * x; }
void main() { gl_Position = vec4(ease(gl_TessCoord.x)); }
"""


class UniformsTest(EkaTest):
    def uniforms(self, *arguments):
        report = json.loads(self.eka("uniforms", "--json", *arguments, DISPLAY=None, EKA_DEBUG="unfinished"))
        return {item["name"]: item for item in report["uniforms"]}

    def stages(self):
        return self.write("a.vert", VERTEX), self.write("a.frag", FRAGMENT)

    def test_storage_follows_the_device(self):
        for device, name, stride, storage_format in [([], "shades[0]", 12, "native"),
                                                     (["--device", "gles3-fp16"], "shades[0]", 6, "packed-16"),
                                                     (["--device", "gles2-float"], "count", 4, "int-as-float")]:
            [storage] = self.uniforms(*device, *self.stages())[name]["storage"]
            self.assertEqual((storage["stage"], storage["stride"], storage["format"]),
                             ("fragment", stride, storage_format))

    def test_inactive_uniforms_have_reasons(self):
        uniforms = self.uniforms(*self.stages())
        self.assertEqual([name for name in uniforms if not uniforms[name]["active"]], ["fog_start", "spare"])
        self.assertIn("only reaches fog", uniforms["fog_start"]["reason"])
        self.assertEqual(uniforms["spare"]["location"], -1)
        self.assertTrue(self.uniforms(self.stages()[0])["fog_start"]["active"])

    def test_shader_test_with_a_block(self):
        uniforms = self.uniforms(self.write("a.shader_test", "\ufeff" + SHADER_TEST.replace("\n", "\r\n")))
        self.assertEqual((uniforms["tint"]["offset"], uniforms["weight"]["padding"]), (16, 12))
        self.assertEqual((uniforms["given"]["initial"], uniforms["given"]["call"]), ([0.5, 2], "glUniform2f"))

    def test_tables(self):
        output = self.eka("uniforms", *self.stages())
        self.assertRegex(output, r"shades\[0\.\.1\] +mediump vec3 +1 +glUniform3fv +fragment \+0, stride 12, native")
        self.assertRegex(output, r"spare +mediump float +fragment +is never read")

    def test_buffers_images_and_counters(self):
        path = self.write("a.comp", COMPUTE)
        report = json.loads(self.eka("uniforms", "--json", path))
        [block] = report["storage_blocks"]
        points = report["buffer_variables"][block["members"][1]]
        self.assertEqual((block["binding"], points["size"], points["offset"], points["array_stride"]), (2, 0, 16, 16))
        output = self.eka("uniforms", path)
        self.assertRegex(output, r"heights +image2D +0 +glUniform1i +compute image 0 +3")
        self.assertRegex(output, r"Storage block Store: std430, 32 bytes, binding 2")
        self.assertRegex(output, r"hits +0 +4 +compute")

    def test_subroutines(self):
        self.assertRegex(self.eka("uniforms", self.write("a.tese", SUBROUTINES)),
                         r"ease +Ease +tessellation evaluation +0 +square \(0\)")

    def test_spirv(self):
        module = self.folder / "a.spv"
        for strip, name in [([], "heights"), (["-g0"], r"\(unnamed\)")]:
            subprocess.run(["glslangValidator", "-G", "--quiet", *strip, "-o", module, self.write("a.comp", COMPUTE)],
                           check=True)
            self.assertRegex(self.eka("uniforms", module), name + r" +image2D +0 +glUniform1i +compute image 0 +3")
        self.assertIn("image_load", self.eka("compile", module))
        module.write_bytes(module.read_bytes()[:-40])
        self.assertIn("a.spv", self.eka("uniforms", module, status=1))

    def test_bad_input(self):
        self.assertIn("error", self.eka("uniforms", self.write("a.frag", "void main() { x; }"), status=1))
        self.assertIn("main()", self.eka("uniforms", self.write("a.frag", "float x;"), status=1))
        broken = self.write("a.shader_test", SHADER_TEST.replace("given.x", "x"))
        self.assertIn("0:11(", self.eka("uniforms", broken, status=1, EKA_DEBUG="unfinished"))
        self.assertIn("no GLSL shader", self.eka("uniforms", self.write("a.shader_test", "[test]\n"), status=1))
        self.assertIn("cannot read", self.eka("uniforms", "missing.frag", status=2))


class TraceTest(EkaTest):
    def test_each_bug_fails_and_each_fix_passes(self):
        run = ["run", "--device", "gles3-fp16", "--fail-on-warning", BUGS]
        for bug, warning in [("typo", "unknown-name"), ("relink", "stale-location"), ("clock", "does-not-fit")]:
            output = self.eka(*run, bug, status=1)
            self.assertIn(f"[{warning}]", output)
            self.assertIn("black", output)
            self.assertEqual(self.eka(*run, bug, "fixed"), "the pixel is green\n")

    def test_the_programs_own_failure_comes_first(self):
        self.eka("run", "--fail-on-warning", "sh", "-c", f"{BUGS} typo; exit 7", status=7)

    def test_json_lines_in_a_file(self):
        output = self.eka("run", "--trace-uniforms", "--trace-json", "--trace-file", "trace", "--trace-match", "pa*",
                          "--dump-draw", "1", BUGS, "relink", "fixed")
        self.assertEqual(output, "the pixel is green\n")
        records = [json.loads(line) for line in (self.folder / "trace").read_text().splitlines()]
        self.assertEqual([record.get("call", record["event"]) for record in records],
                         ["glGetUniformLocation", "glGetUniformLocation", "glUniform4f", "dump"])
        self.assertEqual(records[-1]["storage"][0]["value"], [0, 1, 0, 1])

    def test_saved_shaders_can_be_read_back(self):
        self.eka("run", "--save-shaders", "saved", BUGS, "typo")
        [path] = (self.folder / "saved").glob("program-*.shader_test")
        self.assertIn("light.color", self.eka("uniforms", path))

    def test_misuse(self):
        self.assertIn("numbered from 1", self.eka("run", "--dump-frame", "0", "true", status=2))
        self.assertIn("cannot write", self.eka("run", "--trace-file", "no/such/file", "true", status=2))
        self.assertIn("nothing was dumped", self.eka("run", "--dump-frame", "9", BUGS, "typo"))


if __name__ == "__main__":
    unittest.main()
