"""Mends the SPEF file of a global route.

OpenROAD lists no capacitor at a pin, though it puts half of each pin's stub there, and counts it in the
net's total. A tool that reads the file would get about a tenth less wire than the layout was timed with.
"""

import re

_NET = re.compile(r"^\*D_NET \S+ (\S+)\n\*CONN\n(.*?)^\*CAP\n(.*?)(?=^\*RES$)", re.M | re.S)


def with_pin_stubs(spef: str) -> str:
    """What each net's capacitors lack of its total is shared among its pins."""
    return "".join(_NET.sub(_mended, net) for net in re.split(r"(?<=\*END\n)", spef))


def _mended(net: re.Match[str]) -> str:
    pins = [line.split()[1] for line in net[2].splitlines()]
    listed = [float(line.split()[-1]) for line in net[3].splitlines()]
    share = max(0.0, float(net[1]) - sum(listed)) / len(pins)
    return net[0] + "".join(
        f"{number} {pin} {share:.6g}\n" for number, pin in enumerate(pins, len(listed) + 1)
    )
