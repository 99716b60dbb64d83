"""The issues of the localization set, and the source tree that each was filed against.

COPPICE_DATA names the folder that holds `localize/dev.jsonl`. Trees are made once, under
COPPICE_TREES. COPPICE_CLONES may name a folder of bare clones, as OWNER+NAME/repo, to take commits
from in place of GitHub. What is fetched is only unpacked, never built or run.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

BUILD = Path(__file__).resolve().parents[2] / "build"
TREES = Path(os.environ.get("COPPICE_TREES", BUILD / "trees")).resolve()
BINARIES = {".so", ".pyd", ".pyc", ".pth"}
PYTHONS = ("3.9", "3.7", "3.6")  # Old releases have compiled wheels only for old Pythons.
PLATFORMS = ("manylinux2014_x86_64", "manylinux2010_x86_64", "manylinux1_x86_64")

# These have no wheel, and pip would run the setup.py of a source archive: repository, tag, package.
TAGGED = {
    f"sympy=={version}": ("sympy/sympy", f"sympy-{version}", "sympy")
    for version in ("1.0", "1.1.1", "1.3")
}


class UnavailableError(Exception):
    """A tree cannot be had on this machine."""


@dataclass(frozen=True)
class Instance:
    id: str
    language: str
    source: dict[str, str]
    query: str
    files: list[str]
    symbols: list[str]
    sets: list[str]

    @property
    def project(self) -> str:
        return self.source.get("github") or self.source["pypi"].partition("==")[0]


def instances() -> list[Instance]:
    """Empty if the data is not at hand."""
    data = os.environ.get("COPPICE_DATA")
    if not data or not (path := Path(data, "localize/dev.jsonl")).exists():
        return []
    rows = map(json.loads, path.read_text().splitlines())
    return [Instance(**{name: row[name] for name in Instance.__annotations__}) for row in rows]


def run(*command: str | Path, cwd: Path | None = None) -> bytes:
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, cwd=cwd)
    if done.returncode:
        raise UnavailableError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done.stdout


def unpack_commit(scratch: Path, repository: str, commit: str, *folders: str) -> None:
    if clones := os.environ.get("COPPICE_CLONES"):
        clone = Path(clones, repository.replace("/", "+"), "repo")
    else:
        clone = scratch / "clone"
        run("git", "init", "--bare", clone)
        run("git", "-C", clone, "fetch", "--depth=1", f"https://github.com/{repository}", commit)
        commit = "FETCH_HEAD"
    archive = run("git", "--git-dir", clone, "archive", commit, *folders)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(scratch / "tree", [each for each in tar if each.isfile()], filter="data")


def download_wheel(scratch: Path, release: str) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    pip += [f"--platform={platform}" for platform in PLATFORMS]
    for python in PYTHONS:
        try:
            run(*pip, f"--python-version={python}", "--dest", scratch, release)
        except UnavailableError:
            continue
        return next(scratch.glob("*.whl"))
    raise UnavailableError(f"no wheel of {release}")


def is_source(name: str) -> bool:
    path = PurePosixPath(name)
    metadata = path.parts[0].endswith((".dist-info", ".data", ".libs"))
    return not metadata and BINARIES.isdisjoint(path.suffixes)


def unpack_release(scratch: Path, release: str) -> None:
    with zipfile.ZipFile(download_wheel(scratch, release)) as wheel:
        wheel.extractall(scratch / "tree", [name for name in wheel.namelist() if is_source(name)])


def tree(source: dict[str, str]) -> Path:
    """The tree of an instance's `source`, made if need be. Raises UnavailableError."""
    release = source.get("pypi")
    name = release or f"{source['github']}=={source['commit'][:12]}"
    path = TREES / name.replace("/", "+").replace("==", "-")
    if path.exists():
        return path
    TREES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TREES) as scratch:
        if not release:
            unpack_commit(Path(scratch), source["github"], source["commit"])
        elif release in TAGGED:
            unpack_commit(Path(scratch), *TAGGED[release])
        else:
            unpack_release(Path(scratch), release)
        Path(scratch, "tree/.coppice").mkdir()  # Or the repository around it is the project.
        Path(scratch, "tree").rename(path)
    return path


def package(registry: str, name: str) -> Path:
    """The files of a package from `npm` or `deb`, unpacked if need be. Raises UnavailableError."""
    path = TREES / f"{registry}-{name}"
    if path.exists():
        return path
    program = "npm" if registry == "npm" else "apt-get"
    if not shutil.which(program):
        raise UnavailableError(f"{name} needs {program}")
    TREES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TREES) as folder:
        scratch = Path(folder)
        if registry == "npm":
            run("npm", "pack", "--ignore-scripts", name, cwd=scratch)
            run("tar", "-xzf", *scratch.glob("*.tgz"), cwd=scratch)
        else:
            run("apt-get", "download", name, cwd=scratch)
            run("dpkg-deb", "--extract", *scratch.glob("*.deb"), "package", cwd=scratch)
        (scratch / "package").rename(path)
    return path


def main() -> None:
    """Makes every tree, and names the instances that lack one or a file of the fix."""
    for instance in instances():
        try:
            root = tree(instance.source)
        except UnavailableError as error:
            print(f"{instance.id}: {error}")
            continue
        for name in instance.files:
            if not (root / name).exists():
                print(f"{instance.id}: no {name}")


if __name__ == "__main__":
    main()
