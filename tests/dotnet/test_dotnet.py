"""Runs the .NET tests, and then builds the examples and the manual's programs from the package, as a user would."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = Path(os.environ["DWELL_LIBRARY"])
DOTNET = ROOT / "scripts/dotnet"
WINDOW_SUM = ROOT / "examples/window_sum"
HAS_MINGW = shutil.which("x86_64-w64-mingw32-g++-posix") is not None
SKIPPED = 77

MANUAL = (ROOT / "docs/dotnet.md").read_text()
EXAMPLES = re.findall(r"^```csharp( gpu)?\n(.*?)^```\n\n```text\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
FRAMEWORKS = pytest.mark.parametrize("framework", ["net8.0", "net48"])


def run(*command, **environment):
    result = subprocess.run(command, env=os.environ | environment, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(project, *options):
    run(DOTNET, "build", project, "--configuration", "Release", "-maxCpuCount:1", "-warnAsError", *options)


def program(folder, name, framework):
    return [DOTNET, folder / f"{name}.dll"] if framework == "net8.0" else ["mono", folder / f"{name}.exe"]


@pytest.fixture(scope="module", autouse=True)
def sdk():
    result = subprocess.run([DOTNET, "--list-sdks"], text=True, capture_output=True, check=False)
    if result.returncode == SKIPPED:
        pytest.exit(result.stderr, returncode=SKIPPED)


@pytest.fixture(scope="module")
def fake_gpu():
    """What goes before a command to give it one."""
    launcher = LIBRARY.parents[1] / "bin/on_fake_gpu"
    if not launcher.exists() or subprocess.run([launcher, "true"], check=False).returncode == SKIPPED:
        pytest.skip("there is no fake GPU")
    return [launcher]


@pytest.fixture(scope="module")
def run_tests():
    build(ROOT / "bindings/dotnet/Tests")

    def on(framework, device, launcher=()):
        tests = program(ROOT / f"build/dotnet/bin/Tests/release_{framework}", "Dwell.Tests", framework)
        return run(*launcher, *tests, device, LD_LIBRARY_PATH=str(LIBRARY.parent))

    return on


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    feed = tmp_path_factory.mktemp("feed")
    run(ROOT / "scripts/package-dotnet", *([] if HAS_MINGW else ["--linux-only"]), LIBRARY, feed)
    (made,) = feed.glob("Dwell.*.nupkg")
    return made


def build_from_package(project, package, *options):
    build(project, "--source", package.parent, "--packages", project.parent / "packages", *options)
    return project / "bin/Release"


@pytest.fixture(scope="module")
def window_sum(package, tmp_path_factory):
    return build_from_package(
        shutil.copytree(WINDOW_SUM, tmp_path_factory.mktemp("example") / WINDOW_SUM.name), package
    )


@pytest.fixture(scope="module")
def manual(package, tmp_path_factory):
    """One program, which runs the example whose number it is given."""
    project = tmp_path_factory.mktemp("manual") / "manual"
    project.mkdir()
    shutil.copy(WINDOW_SUM / f"{WINDOW_SUM.name}.csproj", project / "manual.csproj")
    for number, (_, source, _) in enumerate(EXAMPLES):
        usings, body = source.split("\n\n", 1)
        method = f"public static async System.Threading.Tasks.Task Run() {{\n{body}}}"
        (project / f"Example{number}.cs").write_text(f"{usings}\nstatic class Example{number} {{ {method} }}")
    cases = "".join(f'if (args[0] == "{number}") await Example{number}.Run();\n' for number in range(len(EXAMPLES)))
    (project / "Program.cs").write_text(cases)
    not_all_await = "-p:NoWarn=CS1998"
    folder = build_from_package(project, package, "--framework", "net8.0", not_all_await)
    return program(folder / "net8.0", "manual", "net8.0")


@FRAMEWORKS
def test_the_binding_on_the_cpu(run_tests, framework):
    assert "ok     LifetimeTests.AHundredThousand" in run_tests(framework, "cpu")


def test_the_binding_on_the_fake_gpu(run_tests, fake_gpu):
    assert "ok     KernelTests.AfterAFault" in run_tests("net8.0", "fake-gpu", fake_gpu)


def test_the_linux_library_needs_only_what_dotnet_itself_does(package, tmp_path):
    library = zipfile.ZipFile(package).extract("runtimes/linux-x64/native/libdwell.so", tmp_path)
    dynamic = run("readelf", "--dynamic", library)
    assert re.findall(r"PATH.*\[(.*)\]", dynamic) == ["$ORIGIN/../lib"]
    needed = set(re.findall(r"NEEDED.*\[(.*?)\.so", dynamic))
    assert "libc" in needed
    assert needed <= {"libc", "libm", "libdl", "libpthread", "libstdc++", "libgcc_s", "ld-linux-x86-64"}


@pytest.mark.skipif(not HAS_MINGW, reason="there is no MinGW")
def test_both_frameworks_get_the_windows_library(window_sum):
    library = (ROOT / "build/mingw/bin/dwell.dll").read_bytes()
    assert (window_sum / "net48/dwell.dll").read_bytes() == library
    assert (window_sum / "net8.0/runtimes/win-x64/native/dwell.dll").read_bytes() == library


@FRAMEWORKS
def test_the_window_sum_on_two_contexts(window_sum, framework):
    shown = run(*program(window_sum / framework, WINDOW_SUM.name, framework), "cpu", "cpu", LD_LIBRARY_PATH="")
    assert "10000 calls on cpu and cpu in turn: every sum is exact" in shown


def test_a_buffer_goes_to_the_users_own_dll(package, fake_gpu, tmp_path):
    stand_in = LIBRARY.parent / "stand-in"
    if not stand_in.exists():
        pytest.skip("the build had no nvcc")
    project = shutil.copytree(ROOT / "examples/csharp_own_dll", tmp_path / "csharp_own_dll")
    example = program(build_from_package(project, package) / "net8.0", project.name, "net8.0")
    shown = run(*fake_gpu, "env", "DWELL_NVRTC=/nonexistent", *example, LD_LIBRARY_PATH=str(stand_in))
    assert shown == "after 200 launches of add_ten(float*, int), 0 values are wrong\n"


def test_a_missing_library_says_what_to_do(window_sum, tmp_path):
    folder = shutil.copytree(window_sum / "net48", tmp_path / "bare", ignore=shutil.ignore_patterns("libdwell.so"))
    if "libdwell.so " in run("/sbin/ldconfig", "-p"):
        pytest.skip("dwell is installed on this machine")
    with pytest.raises(AssertionError, match="Deploy it with the program"):
        run(*program(folder, WINDOW_SUM.name, "net48"), LD_LIBRARY_PATH="")


@pytest.mark.parametrize("number", range(MANUAL.count("```csharp")))
def test_the_programs_of_the_manual_print_what_follows_them(manual, number, request):
    needs_gpu, _, shown = EXAMPLES[number]
    launcher = request.getfixturevalue("fake_gpu") if needs_gpu else []
    assert run(*launcher, *manual, str(number)) == shown
