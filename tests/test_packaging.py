import ast
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from course_lib.materials import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = {
    canonicalize_name(each.name): each for each in map(Requirement, PROJECT["dependencies"])
}
LOCKED = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]


def test_environment_yml_asks_for_what_pyproject_does():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    python, *from_conda, pip, from_pypi = environment["dependencies"]
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    assert (python, pip) == (f"python{PROJECT['requires-python']}", "pip")
    *pypi_only, itself = from_pypi["pip"]
    assert itself == "."
    # conda-forge's matplotlib would bring Qt.
    listed = [Requirement(line.replace("matplotlib-base", "matplotlib")) for line in from_conda]
    listed += map(Requirement, pypi_only)
    assert {canonicalize_name(each.name): (each.specifier, each.marker) for each in listed} == {
        name: (each.specifier, each.marker)
        for name, each in REQUIRED.items()
        # conda-forge builds for Intel Macs itself.
        if "darwin" not in str(each.marker)
    }


def test_the_lock_file_is_up_to_date():
    # run.py installs from it without looking at pyproject.toml.
    (itself,) = (package for package in LOCKED if package["name"] == PROJECT["name"])
    locked = {each["name"]: each["specifier"] for each in itself["metadata"]["requires-dist"]}
    assert locked == {name: each.specifier for name, each in REQUIRED.items()}


def installed_by_lock(environment):
    wanted, found = [{"name": PROJECT["name"]}], {}
    while wanted:
        need = wanted.pop()
        if "marker" in need and not Marker(need["marker"]).evaluate(environment):
            continue
        (package,) = (
            each
            for each in LOCKED
            if each["name"] == need["name"] and need.get("version") in (None, each["version"])
        )
        if package["name"] not in found:
            wanted += package.get("dependencies", [])
        for extra in need.get("extra", []):
            wanted += package["optional-dependencies"][extra]
        found[package["name"]] = package
    del found[PROJECT["name"]]
    return found.values()


GLIBC = [f"manylinux_2_{minor}" for minor in range(17, 35)] + ["manylinux2014"]
MACHINES = {
    "Intel Mac": ("darwin", "x86_64", list(tags.mac_platforms((14, 0), "x86_64"))),
    "Apple-silicon Mac": ("darwin", "arm64", list(tags.mac_platforms((14, 0), "arm64"))),
    "Windows": ("win32", "AMD64", ["win_amd64"]),
    "Arm Linux": ("linux", "aarch64", [f"{glibc}_aarch64" for glibc in GLIBC]),
    "Linux": ("linux", "x86_64", [f"{glibc}_x86_64" for glibc in GLIBC]),
}


@pytest.mark.parametrize("minor", range(11, 16))
@pytest.mark.parametrize("machine", MACHINES)
def test_the_lock_installs_without_a_compiler(machine, minor):
    system, processor, platforms = MACHINES[machine]
    environment = {
        "sys_platform": system,
        "os_name": "nt" if system == "win32" else "posix",
        "platform_machine": processor,
        "python_full_version": f"3.{minor}.7",
    }
    usable = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
        *tags.compatible_tags((3, minor), platforms=platforms),
    }
    packages = installed_by_lock(environment)
    assert len(packages) > 100
    assert not [
        package["name"]
        for package in packages
        if all(
            usable.isdisjoint(parse_wheel_filename(wheel["url"].rpartition("/")[2])[3])
            for wheel in package.get("wheels", [])
        )
    ]


def test_every_package_that_the_source_imports_is_declared():
    imported = set()
    for file in ROOT.glob("course_lib/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    undeclared = {
        module
        for module in imported - sys.stdlib_module_names - {"course_lib"}
        if REQUIRED.keys().isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }
    assert undeclared == set()


def files_in(folder):
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {name for name in names if not any(p.startswith((".", "__pyc")) for p in name.parts)}


def test_the_wheel_holds_the_package_and_the_course(installed):
    package = files_in(ROOT / "course_lib")
    assert {".csv", ".css", ".html", ".js", ".json", ".pyi"} <= {name.suffix for name in package}
    course = {
        "shipped" / notebook.relative_to(ROOT)
        for folder in ("notebooks", "exercises", "solutions")
        for notebook in ROOT.glob(f"{folder}/**/*.ipynb")
        if ".ipynb_checkpoints" not in notebook.parts
    }
    assert files_in(installed / "course_lib") == package | course


def test_the_wheel_runs_outside_the_checkout(installed, tmp_path):
    script = """
import sys
from pathlib import Path
from course_lib import cli, datasets, materials, widgets, workspace

assert materials.ROOT.is_relative_to(sys.argv[1])
assert len(datasets.ames()) == 2930 and widgets.playground().scene.readouts
workspace.furnish(Path("mine"))
sys.exit(cli.main(["teach", "class"]))
"""
    own = {"PYTHONPATH": str(installed), "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    # As with pipx, or a virtual environment that was never activated.
    own["PATH"] = os.defpath
    subprocess.run(
        [sys.executable, "-c", script, installed], cwd=tmp_path, env=os.environ | own, check=True
    )
    assert (tmp_path / "mine/notebooks/00_start_here.ipynb").is_file()
    assert list(tmp_path.glob("class/handouts/01_house_prices*"))
