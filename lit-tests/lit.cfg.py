"""Configures lit. `config` is given by lit itself."""

import os
import subprocess

import lit.formats

here = os.path.dirname(__file__)
config.name = "Allele"
config.test_format = lit.formats.ShTest(execute_external=False)
config.test_source_root = here
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([config.allele_bin, config.llvm_bin, os.environ["PATH"]])

plugin = f"-fpass-plugin={config.allele_lib}/allele-plugin.so"
runtime = subprocess.check_output([f"{config.allele_bin}/allele", "config", "libs"], text=True).strip()
config.substitutions += [
    ("%runtime", runtime),
    ("%quick", "--jobs 1 --ranking pagerank"),
    ("%cc", f"clang {plugin}"),
    ("%cxx", f"clang++ {plugin}"),
    ("%lib", config.allele_lib),
    ("%root", os.path.dirname(here)),
]
