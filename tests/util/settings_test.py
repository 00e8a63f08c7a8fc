"""Settings files, as `eka info` shows their effect."""
import unittest

from harness import EkaTest


class SettingsTest(EkaTest):
    def info(self, sections, start='<settings format="1">', **variables):
        self.write("eka/settings.xml", f"{start}\n{sections}\n</settings>\n")
        return self.eka("info", **{"EKA_THREADS": None, **variables})

    def assert_threads(self, output, count):
        self.assertRegex(output, rf"(?i)threads\W+{count}\b")

    def test_a_program_overrides_all_and_the_environment_overrides_both(self):
        sections = '<program name="ek?" threads="41"/> <program name="other" threads="42"/> <all threads="43"/>'
        self.assert_threads(self.info('<all threads="43"/>'), 43)
        self.assert_threads(self.info(sections), 41)
        self.assert_threads(self.info(sections, EKA_THREADS="44"), 44)

    def test_a_file_as_people_save_it(self):
        output = self.info('<!-- caf\u00e9 -->\r\n<all threads="43"/>\r', start='\ufeff<settings format="1">\r')
        self.assert_threads(output, 43)
        self.assertNotIn("ignoring", output)

    def test_a_bad_setting_is_ignored_alone(self):
        output = self.info('<all threads="43"/>\n<all threads="many" colour="red"/>')
        self.assertIn("settings.xml:3: ignoring threads=many: it takes a number from 1 to 64", output)
        self.assertIn("settings.xml:3: ignoring colour: there is no such setting", output)
        self.assert_threads(output, 43)

    def test_a_bad_variable_leaves_the_setting_of_the_file(self):
        output = self.info('<all threads="43"/>', EKA_THREADS="0")
        self.assertIn("ignoring EKA_THREADS=0", output)
        self.assert_threads(output, 43)

    def test_a_bad_file_is_ignored_whole(self):
        for fault in ["<all threads=2/>", "<every/>", '<program threads="2"/>']:
            with self.subTest(fault):
                output = self.info(f'<all threads="43"/>\n{fault}')
                self.assertIn("settings.xml:3: ", output)
                self.assertNotRegex(output, r"(?i)threads\W+43\b")


if __name__ == "__main__":
    unittest.main()
