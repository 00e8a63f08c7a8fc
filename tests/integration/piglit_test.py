"""A few of piglit's tests from each area."""
import unittest

from harness import BUILD, ROOT, EkaTest


class PiglitTest(EkaTest):
    def test_quick_profile(self):
        count = len((ROOT / "piglit-profiles/quick.txt").read_text().splitlines())
        self.assertIn(f"{count} passed, 0 failed", self.call(ROOT / "scripts/piglit", "quick", "--build", BUILD))


if __name__ == "__main__":
    unittest.main()
