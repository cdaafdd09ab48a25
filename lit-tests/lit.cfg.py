"""Configures lit. `config` is given by lit itself."""

import os
import subprocess
import sys

import lit.formats

here = os.path.dirname(__file__)
config.name = "Allele"
config.test_format = lit.formats.ShTest(execute_external=False)
config.test_source_root = here
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([config.allele_bin, config.llvm_bin, os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
if os.path.exists(f"{config.allele_lib}/allele-mpi"):
    config.available_features.add("mpi")

plugin = f"-fpass-plugin={config.allele_lib}/allele-plugin.so"


def configured(topic):
    return subprocess.check_output([f"{config.allele_bin}/allele", "config", topic], text=True).strip()


config.substitutions += [
    ("%runtime", configured("libs")),
    ("%tracer", configured("trace-libs")),
    ("%trace", configured("trace")),
    ("%quick", "%resuming --fresh"),
    ("%resuming", "--jobs 1 --ranking pagerank"),
    ("%cc", f"clang {plugin}"),
    ("%cxx", f"clang++ {plugin}"),
    ("%python", f"{sys.executable} -B"),
    ("%lib", config.allele_lib),
    ("%root", os.path.dirname(here)),
]
