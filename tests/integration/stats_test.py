"""EKA_DEBUG=stats, and through it the budget of bin memory. No test here depends on how long anything takes."""
import re
import unittest

from harness import BUILD, EkaTest

BENCH = BUILD / "tests/bench/bench"
# Two scenes of 16 MB can be in flight, each with a block of 2 MB that each of the two threads has only begun.
BIN_BUDGET_MEGABYTES = 40


class StatsTest(EkaTest):
    def reports(self, workload, seconds="0"):
        output = self.eka("run", BENCH, workload, seconds, EKA_DEBUG="stats", EKA_THREADS="2")
        self.assertIn("renderer Eka", output)
        return [{name: int(number) for name, number in re.findall(r"([a-z]+) (\d+)", line)}
                for line in output.splitlines() if line.startswith("eka: stats: ")]

    def test_is_silent_unless_asked(self):
        self.assertNotIn("stats", self.eka("run", BENCH, "startup", "0", EKA_DEBUG=None))

    def test_reports_the_first_frame_alone_and_then_every_other(self):
        first, *later = self.reports("startup", "0.000001")
        self.assertEqual((first["frames"], first["to"]), (1, 1))
        self.assertEqual((later[0]["frames"], later[-1]["to"]), (2, 4))
        self.assertGreater(first["compiles"], 0)
        self.assertGreater(first["tiles"], 0)
        self.assertEqual([later[-1][name] for name in ("compiles", "compute", "draws", "vertices", "triangles")],
                         [0, 0, 1, 4, 2])

    def test_ten_million_triangles_stay_within_the_budget(self):
        report, = self.reports("triangles-10x")
        self.assertGreater(report["triangles"], 5_000_000)
        self.assertLessEqual(report["bins"], BIN_BUDGET_MEGABYTES)
        # The mesh has half a million vertices, and only the rows that two chunks share are shaded twice.
        self.assertLess(report["vertices"], 6_500_000)

    def test_many_draws_stay_within_the_budget(self):
        report, = self.reports("draws-10x")
        self.assertEqual(report["draws"], 100_000)
        self.assertLessEqual(report["bins"], BIN_BUDGET_MEGABYTES)


if __name__ == "__main__":
    unittest.main()
