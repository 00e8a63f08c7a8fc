"""What the api.py tables offer, they have built."""
import pathlib
import re
import sys
import unittest

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[2] / "src/gl/generators"))

import registry  # noqa: E402
import rows  # noqa: E402

HIGHEST_VERSIONS = {"gl": 46, "glcore": 46, "gles1": 11, "gles2": 32}

# Extensions have these only beside another extension or a version that Eka lacks.
DEPENDENT = re.compile(r"glTexture.*EXT|glNamed.*EXT|glGetNamedProgramLocalParameterI.*EXT|glMultiTexRenderbufferEXT"
                       r"|glDepthRange(Arraydv|Indexedd)NV|glVertexWeighthv?NV")


class ApiTablesTest(unittest.TestCase):
    def setUp(self):
        self.data = registry.load()
        self.tables = rows.load_tables()
        self.built = {name for table in self.tables for name in table.commands}

    def unbuilt(self, interface):
        roots = {self.data.commands[name].root for name in interface.commands}
        return sorted(name for name in roots - self.built if not DEPENDENT.fullmatch(name))

    def test_versions_have_all_their_commands(self):
        for api, highest in HIGHEST_VERSIONS.items():
            for version, interface in self.data.versions[api].items():
                if version <= highest:
                    with self.subTest(api=api, version=version):
                        self.assertEqual(self.unbuilt(interface), [])

    def test_finished_extensions_have_all_their_commands(self):
        for row in (row for table in self.tables for row in table.extensions if not row.unfinished):
            for name in set(row.names.split()) & set(self.data.extensions):
                for api in set(row.apis.split() or self.data.extension_apis[name]) & set(registry.APIS):
                    with self.subTest(extension=name, api=api):
                        self.assertEqual(self.unbuilt(self.data.extensions[name][api]), [])


if __name__ == "__main__":
    unittest.main()
