"""A shader beyond a limit gets a log that names it, within 4 GB and 20 s of CPU."""
import unittest

from harness import BUILD, EKA, EkaTest

# The other variants have sanitizers, or validate the shader after each pass.
LIMITS = ["prlimit", f"--as={4 << 30}", "--cpu=20"] if BUILD.name == "build" else []


def lines(pattern, count):
    """In the pattern, {0} is the line's number, from 1, and {1} is the number before it."""
    return "".join(pattern.format(number, number - 1) + "\n" for number in range(1, count + 1))


def shader(declarations, statements):
    return f"#version 460\nuniform int one;\nout vec4 result;\n{declarations}\nvoid main() {{\n{statements}\n}}\n"


# What the log says, and a function that makes the source.
CASES = {
    "source": ("64 MiB", lambda: shader(" " * (65 << 20), "")),
    "parentheses": ("levels deep", lambda: shader("", "result.x = " + "(" * 100000 + "1" + ")" * 100000 + ";")),
    "branches": ("control flow is nested too deeply", lambda: shader("", "if (one > 0) " * 240 + "discard;")),
    "macros": ("macros expand to more than", lambda: shader(
        "#define M0 one\n" + lines("#define M{0} (M{1} & M{1})", 40), "result.x = M40;")),
    "inlining": ("inlined", lambda: shader(
        "int f0(int x) { return x * 3 + one; }\n" + lines("int f{0}(int x) {{ return f{1}(f{1}(x)); }}", 40),
        "result.x = f40(one);")),
    "calls": ("calls are nested too deeply", lambda: shader(
        "int f0(int x) { return x; }\n" + lines("int f{0}(int x) {{ return f{1}(x) + 1; }}", 20000),
        "result.x = f20000(one);")),
    "inlined_branches": ("control flow is nested too deeply", lambda: shader(
        "void f0() { discard; }\n" + lines("void f{0}() {{ if (one > {0}) f{1}(); }}", 190), "f190();")),
    "array": ("too large", lambda: shader("", "float[1 << 30] items; items[one] = 2.0; result.x = items[2 * one];")),
    "locals": ("arrays are too large", lambda: shader(
        "", "float[1 << 21] items; items[one] = 2.0; result.x = items[2 * one];")),
    "uniform": ("scalars|large|limit", lambda: shader("uniform float items[1 << 21];", "result.x = items[one];")),
    "values": ("too large", lambda: shader("vec4 items[1000000];", "result.x = float(items == items);")),
    "structures": ("too large", lambda: shader(
        "struct S0 { float x; };\n" + lines("struct S{0} {{ S{1} a, b; }};", 40), "S40 vast;")),
    "members": ("members", lambda: shader("struct S {" + lines("float m{0};", 20000) + "};", "")),
    "parameters": ("parameters", lambda: shader("void f(" + lines("float p{0},", 2000) + "float last) {}", "")),
}


class LimitsTest(EkaTest):
    def test_each_limit_gives_a_log(self):
        for name, (log, make_source) in CASES.items():
            with self.subTest(name):
                path = self.write(f"{name}.frag", make_source())
                self.assertRegex(self.call(*LIMITS, EKA, "compile", "--quiet", path, status=1), f"error: .*({log})")

    @unittest.skipUnless(LIMITS, "the other variants need more stack")
    def test_shaders_just_within_the_limits_need_a_small_stack(self):
        sources = [shader("", "result.x = " + "sin(" * 120 + "one" + ")" * 120 + ";"),
                   shader("", "if (one > result.x++) " * 180 + "discard;"),
                   shader("void f0() { discard; }\n" + lines("void f{0}() {{ if (one > result.x++) f{1}(); }}", 180),
                          "f180();")]
        for source in sources:
            self.call("env", "-i", *LIMITS, f"--stack={128 << 10}", EKA, "compile", "--quiet",
                      self.write("deep.frag", source))


if __name__ == "__main__":
    unittest.main()
