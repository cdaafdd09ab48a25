"""The benchmark's libraries, unpacked from Debian's source packages, and their cached builds."""

import hashlib
import os
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "allele" / "bench"
DRIVER = HERE.parents[1] / "build" / "bin" / "allele"
CONFINE = DRIVER.parents[1] / "tests" / "bench" / "confine" / "bench_confine"
TABLE = tomllib.loads((HERE / "subjects.toml").read_text())
Words = Sequence[str | Path]


@dataclass(frozen=True)
class Subject:
    name: str
    sources: tuple[Path, ...]
    api: str | None
    flags: tuple[str, ...]
    umbrella: Path | None  # a header with code that no source includes; `allele gen` finds these itself
    harness: Path


def run(command: Words, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))}\n{done.stderr[-2000:]}")
    return done.stdout


def fingerprint(*parts: object) -> str:
    """A path stands for its contents."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.read_bytes() if isinstance(part, Path) else repr(part).encode())
    return hashed.hexdigest()[:16]


def unpack(package: str) -> Path:
    root = CACHE / "sources" / package
    if root.exists():
        return root
    # The machine's own lists have no sources, and are not ours to change.
    apt = CACHE / "apt"
    for folder in (apt / "lists" / "partial", apt / "parts", root.parent):
        folder.mkdir(parents=True, exist_ok=True)
    listed = Path("/etc/apt/sources.list.d/debian.sources").read_text()
    (apt / "parts" / "debian.sources").write_text(re.sub(r"(?m)^Types:.*", "Types: deb-src", listed))
    apt_get = ["apt-get", "-qq", "-oDir::Etc::SourceList=/dev/null", f"-oDir::Etc::SourceParts={apt}/parts",
               f"-oDir::State::Lists={apt}/lists", f"-oDir::Cache={apt}", "-oAPT::Sandbox::User=root"]
    run([*apt_get, "update"])
    with tempfile.TemporaryDirectory(dir=CACHE) as download:
        run([*apt_get, "source", package], Path(download))
        next(path for path in Path(download).iterdir() if path.is_dir()).rename(root)
    return root


def load(name: str) -> Subject:
    entry = TABLE[name]
    root = unpack(entry["package"])

    def fill(text: str) -> str:
        return text.format(root=root, bench=HERE)

    return Subject(
        name=name,
        sources=tuple(sorted({path for pattern in entry["sources"] for path in root.glob(pattern)})),
        api=fill(entry["api"]) if "api" in entry else None,
        flags=tuple(map(fill, entry["flags"])),
        umbrella=Path(fill(entry["umbrella"])) if "umbrella" in entry else None,
        harness=HERE / "harnesses" / f"{name}.cpp",
    )


def compile_all(sources: Sequence[Path], flags: Sequence[str], version: str = "") -> list[Path]:
    """`version` stands for whatever else decides the objects, such as the plugin."""
    objects = []
    for source in sources:
        target = CACHE / "objects" / f"{fingerprint(source, str(source), flags, version)}.o"
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            language = "c" if source.suffix == ".c" else "c++"
            run(["clang-22", "-w", *flags, "-c", "-x", language, source, "-o", target])
        objects.append(target)
    return objects


def link(objects: Sequence[Path], flags: Sequence[str], version: str = "") -> Path:
    program = CACHE / "programs" / fingerprint(list(map(str, objects)), flags, version)
    if not program.exists():
        program.parent.mkdir(exist_ok=True)
        run(["clang++-22", *objects, *flags, "-o", program])
    return program
