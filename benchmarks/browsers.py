"""Ten browsers at work while two runs train: no lock error, and nobody sees another's patient.

python -m benchmarks.browsers [--browsers 10] [--rounds 20]
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from tests.browser.crowd import crowd
from tests.browser.driver import Tab, chromium
from tests.servers import serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browsers", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ["RADRISK_HOME"] = str(home)
        with serving(home, "--no-demo") as server, chromium() as browser:
            tally = crowd(
                server,
                lambda link: Tab(browser, server.url).sign_in(link),
                browsers=options.browsers,
                rounds=options.rounds,
            )
    print(
        f"{options.browsers} browsers, {options.rounds} rounds "
        f"({tally.rounds_beside_two_runs} beside two runs): no error, and nothing crossed."
    )
    print(
        f"Until all {options.browsers} simultaneous look-ups were on screen: "
        f"median {statistics.median(tally.seconds):.1f} s, worst {max(tally.seconds):.1f} s."
    )
    if not tally.rounds_beside_two_runs:
        sys.exit("The runs ended before the first round did, so nothing was shown.")


if __name__ == "__main__":
    main()
