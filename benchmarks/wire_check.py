"""The estimate against the layout, for cores and firmware that no wire model was fitted on.

Run `python -m benchmarks.wire_check TECHNOLOGY...`. It needs OpenROAD, and prints a table in Markdown.
"""

import sys

from benchmarks.wire_samples import route
from ibex_dse.settings import Settings

MOST_OFF = {"power_mw": 0.08, "fmax_mhz": 0.15}
HELD_OUT = (
    {"core": "micro", "algorithm": "aes-128-ccm"},
    {"core": "maxperf", "extensions": ["zbkb", "xascon"], "algorithm": "ascon-hash256"},
)


def main() -> int:
    usual = {"technology": sys.argv[1:], "clock_gating": [False, True], "workload": {"message_bytes": 16}}
    reports = [point.report for point in route(Settings(), [usual | sweep for sweep in HELD_OUT])]
    print("| Library | Core | Gated | Routed, mW | Estimate | Routed, MHz | Estimate |")
    print("|---|---|---|--:|--:|--:|--:|")
    misses = 0
    for report in sorted(reports, key=lambda report: sys.argv.index(report.technology)):
        cells = [f"`{report.technology}`", f"`{report.label}`", "yes" if report.clock_gating else "no"]
        for metric, most in MOST_OFF.items():
            routed = report.metrics[metric]
            assert routed
            off = report.estimates[metric] / routed - 1
            cells += [f"{routed:.3g}", f"{off:+.1%}"]
            misses += abs(off) > most
        print(f"| {' | '.join(cells)} |")
    print(f"{misses} figures are further off than {MOST_OFF} allows")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
