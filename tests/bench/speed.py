"""Updates per second: the whole `qbook sweep` process against its peers.

Run `cargo build --release`, then `python tests/bench/speed.py`.
"""

import json
import subprocess
import time
from pathlib import Path

import numba
from peers import WORKS, Work, gymnasium_rate, numba_rate

QBOOK = Path(__file__).parents[2] / "target" / "release" / "qbook"
ROUNDS = 7


def qbook_rate(world: str, work: Work, threads: int) -> float:
    settings = {**work._asdict(), "threads": threads}
    del settings["gym_id"]
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]
    began = time.perf_counter()
    output = subprocess.check_output([QBOOK, "sweep", world, "--json", *flags])
    return float(json.loads(output)[0]["updates"]) / (time.perf_counter() - began)


def main() -> None:
    numba.set_num_threads(1)
    print("| Job | qbook | Numba | Ratio | qbook, 2 threads | Gymnasium |")
    for world, work in WORKS.items():
        # Taking turns gives each the same share of any background load.
        rounds = [
            (qbook_rate(world, work, 1), numba_rate(work), qbook_rate(world, work, 2))
            for _ in range(ROUNDS)
        ]
        one, peer, two = (max(rates) / 1e6 for rates in zip(*rounds, strict=True))
        gym = f"{gymnasium_rate(work) / 1e6:.2f}" if work.gym_id else "none"
        print(
            f"| {world} | {one:.0f} | {peer:.0f} | {one / peer:.1f}× | {two:.0f} | {gym} |"
        )


if __name__ == "__main__":
    main()
