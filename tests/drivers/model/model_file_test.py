"""Device models' files, as users write them."""
import unittest

from harness import BUILD, EkaTest

MODEL = """<device format="1" name="tiny" summary="A tiny GPU">
  <caps max_texture_size="512" max_gl_version="none"/>
  <stage name="fragment" fp16="yes" max_samplers="9"/>
</device>
"""


class ModelFileTest(EkaTest):
    def test_caps_come_from_the_file_and_else_from_the_driver(self):
        output = self.eka("info", "--device", self.write("a.xml", MODEL))
        for pattern in [r"Renderer +Eka .* as tiny\n", r"max_texture_size +512\n", r"OpenGL, compatibility +none",
                        r"fp16 +no .*yes\n", r"max_samplers .* 9\n", r"subpixel_bits +8\n"]:
            self.assertRegex(output, pattern)

    def test_versions_fall_to_what_the_caps_can_carry(self):
        for stage, gl, es in [('name="vertex" native_integers="no"', "2.1", "2.0"),
                              ('name="fragment" max_uniform_blocks="0"', "3.0", "2.0"),
                              ('name="geometry" supported="no"', "3.1", "3.1")]:
            path = self.write("a.xml", f'<device format="1" name="a"><stage {stage}/></device>')
            self.assertRegex(self.eka("info", "--device", path), f"max_gl_version +{gl}\n +max_es_version +{es}\n")

    def test_users_folder_and_a_file_saved_on_windows(self):
        self.write("eka/devices/mine.xml", "\ufeff<!-- café -->\r\n" + MODEL.replace("\n", "\r\n"))
        self.assertRegex(self.eka("info"), "mine +A tiny GPU")
        self.assertRegex(self.eka("run", BUILD / "examples/torus", EKA_DEVICE="gles2-float"), "^Eka .* as gles2-float")
        self.assertRegex(self.eka("info", EKA_DEVICE="mine"), "as tiny")

    def test_faults_are_told_with_their_line(self):
        for old, new, message in [
            ('format="1"', 'format="2"', "1: the file has format 2"),
            ('format="1" ', "", "1: <device> needs format"),
            ('"512"', '"big"', "2: max_texture_size takes a whole number"),
            ('"512"', '"99999999999999999999"', "2: max_texture_size is 9+, and the driver has only"),
            ('"512"', '"0"', "2: max_texture_size is 0, and OpenGL needs"),
            ('"none"', '"two"', "2: max_gl_version takes a version"),
            ("fp16", "fp61", '3: there is no cap "fp61"'),
            ('"yes"', '"maybe"', "3: fp16 takes yes or no"),
            ('"fragment"', '"pixel"', "3: <stage> needs a name"),
            ('fp16="yes"', 'supported="no"', "3: every device needs a fragment stage"),
            ("<stage", "<phase", "3: <phase> does not belong here"),
            ("</device>", "</devise>", "4: mismatched tag"),
            (MODEL, "", "1: no element found"),
        ]:
            path = self.write("bad.xml", MODEL.replace(old, new))
            self.assertRegex(self.eka("info", "--device", path, status=2), f"^eka: .*bad.xml:{message}.*\n$")


if __name__ == "__main__":
    unittest.main()
