#!/usr/bin/env python3
"""Runs Allele on six Debian packages through their own build systems, as the README says, on one core each.

Each suite must then pass in order and shuffled: built plainly, with sanitizers, and by GCC.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import subjects
from results import CORES
from subjects import CACHE, CONFINE, run

CMAKE = "cmake -B out -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
# The commands that build each package, and the words for `allele gen`.
PROJECTS = {
    "lz4": ("CC=allele-cc make -C lib liblz4.a",
            "-p lib --api lib/lz4.h --api lib/lz4hc.h --api lib/lz4frame.h --api lib/lz4file.h"),
    "utf8proc": (CMAKE, "-p out --api utf8proc.h"),
    "jansson": (f"{CMAKE} -DJANSSON_BUILD_DOCS=OFF", "-p out --api out/include/jansson.h"),
    "geographiclib": (CMAKE, "-p out --api include src"),
    "tinyobjloader": (CMAKE, "-p out --api tiny_obj_loader.h"),
    # Debian's patches have broken its build with CMake. This one needs autoconf, automake and libtool.
    "expat": ("cd expat && ./buildconf.sh && CC=allele-cc CXX=allele-c++ ./configure && make -C lib",
              "-p expat --api expat/lib/expat.h"),
}
BUILDS = {
    "plain": ("clang-22", "clang++-22", "-O0"),
    "sanitizers": ("clang-22", "clang++-22", "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"),
    "gcc": ("gcc", "g++", "-O2"),
}


def failing_builds(top: Path, programs: list[str], pinned: list[str]) -> list[str]:
    failing = []
    for name, (c, cxx, flags) in BUILDS.items():
        build = top / f"suite-{name}"
        run(["cmake", "-S", top / "allele-tests", "-B", build, "-GNinja", f"-DCMAKE_C_COMPILER={c}",
             f"-DCMAKE_CXX_COMPILER={cxx}", f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags}"])
        runs = [[str(CONFINE), str(build), "300", str(build / program), order, "--gtest_random_seed=1"]
                for program in programs for order in ("--gtest_shuffle=0", "--gtest_shuffle=1")]
        with open(top / f"{name}.log", "w") as log:
            if any(subprocess.run([*pinned, *command], stdout=log, stderr=log).returncode
                   for command in [["ninja", "-C", str(build), "-j1"], *runs]):
                failing.append(name)
    return failing


def measure(name: str, options: argparse.Namespace) -> str:
    top = CACHE / "projects" / name
    shutil.rmtree(top, ignore_errors=True)
    shutil.copytree(subjects.unpack(name), top, symlinks=True)
    commands, words = PROJECTS[name]
    core = CORES.get()
    try:
        pinned = ["taskset", "-c", str(core)]
        run([*pinned, "sh", "-c", commands], top)
        start = time.monotonic()
        with open(top / "allele.log", "w") as log:
            driver = subprocess.Popen([*pinned, "allele", "gen", "--time", str(options.time), *words.split()],
                                      cwd=top, stdout=log, stderr=log)
            _, status, usage = os.wait4(driver.pid, 0)
        seconds = time.monotonic() - start
        if status:
            return f"| {name} | failed: see {log.name} |"
        report = json.loads((top / "allele-tests" / "report.json").read_text())
        failing = ["not tried"] if options.quick else failing_builds(top, report["programs"], pinned)
    finally:
        CORES.put(core)
    branch, mcdc = (report["criteria"][key] for key in ("branch", "mcdc"))
    return (f"| {name} | {report['functions']['called']} of {report['functions']['total']} "
            f"| {branch['total']} | {100 * branch['covered'] / branch['total']:.1f} "
            f"| {100 * mcdc['covered'] / max(mcdc['total'], 1):.1f} | {len(report['tests'])} "
            f"| {len(report['faults'])} | {seconds:.0f} | {usage.ru_maxrss // 1024} "
            f"| {', '.join(failing) or 'none'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", nargs="+", default=list(PROJECTS), choices=list(PROJECTS))
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=60, help="seconds of search")
    parser.add_argument("--quick", action="store_true", help="do not build the suites again")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.allele.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    print("| Package | API called | Branches | Covered, % | MC/DC, % | Tests | Faults | Whole run, s "
          "| Largest process, MB | Failing builds |\n" + "|---" * 10 + "|")
    with ThreadPoolExecutor(CORES.qsize()) as pool:
        for row in pool.map(lambda name: measure(name, options), options.packages):
            print(row, flush=True)


if __name__ == "__main__":
    main()
