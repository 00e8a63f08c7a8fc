"""scripts/bench-report, on runs with made-up figures."""
import json
import unittest

from harness import ROOT, EkaTest

REPORT = ROOT / "scripts/bench-report"


def row(name, group, eka, first_peer, second_peer):
    return {"name": name, "group": group, "milliseconds": {"Eka": eka, "old": first_peer, "new": second_peer},
            "peak_megabytes": {"Eka": 10, "old": 40, "new": 50}}


class BenchReportTest(EkaTest):
    def save(self, name, **members):
        run = {"format": 1, "cpu": "Café", "threads": 2, "rows": [], "figures": [], "scaling": [], "wrong_pictures": []}
        return self.write(name, "\ufeff" + json.dumps(run | members, ensure_ascii=False))

    def test_compares_with_the_faster_peer_across_runs(self):
        output = self.call(REPORT, self.save("a.json", rows=[row("blend", "kernels", 2, 4, 5)]),
                           self.save("b.json", rows=[row("loop", "kernels", 20, 200, 160)]))
        self.assertIn("| `blend` | 2.00 | 4.00 | 5.00 | 2.00 | 0.25 |", output)
        self.assertIn("| `loop` | 20.0 | 200 | 160 | 8.00 | 0.25 |", output)
        self.assertRegex(output, r"kernels\*\*: geometric mean .* \*\*4\.00\*\*")

    def test_gives_a_large_group_by_its_mean_unless_asked(self):
        run = self.save("run.json", rows=[row(f"scene{i}", "glmark2", 1, 3, 9) for i in range(20)])
        self.assertNotIn("scene7", self.call(REPORT, run))
        self.assertIn("geometric mean of 20, from 3.00 to 3.00", self.call(REPORT, run))
        self.assertIn("scene7", self.call(REPORT, "--all", run))

    def test_gives_scaling_as_a_share_of_what_processes_gain(self):
        scaling = {"name": "pbr", "threads_gain": 1.8, "processes_gain": 2, "caller_share": 0.012}
        self.assertIn("| `pbr` | 1.80 | 2.00 | 90% | 1.2% |", self.call(REPORT, self.save("a.json", scaling=[scaling])))

    def test_refuses_what_must_not_be_published(self):
        self.assertIn("wrong picture", self.call(REPORT, self.save("a.json", wrong_pictures=["blend"]), status=1))
        self.assertIn("differ", self.call(REPORT, self.save("a.json"), self.save("b.json", threads=8), status=1))
        for text in ("", "[]", '{"format": 1}', '{"format": 2}'):
            self.assertIn("cannot read", self.call(REPORT, self.write("bad.json", text), status=1))


if __name__ == "__main__":
    unittest.main()
