"""How dwell.dll finds and uses the driver, NVRTC, headers and its cache. The two libraries are fakes."""

import re
import shutil

import pytest
from wine_text import fields, on_windows

NO_DEVICE = "7009"
NVRTC = "nvrtc64_130_0.dll"


@pytest.fixture
def home(programs, tmp_path):
    """A folder whose name no code page holds, with a driver, a toolkit and a header in it."""
    folder = tmp_path / "größe 日本語 🙂"
    for name, source in {
        "driver/nvcuda.dll": "nvcuda.dll",
        f"toolkit/bin/x64/{NVRTC}": NVRTC,
        "toolkit/bin/x64/nvrtc-builtins64_130.dll": NVRTC,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(programs / "fake" / source, folder / name)
    (folder / "toolkit/include").mkdir()
    (folder / "toolkit/include/cuda_fp16.h").touch()
    (folder / "größe.h").write_text("// one")
    return folder


@pytest.fixture
def settings(home):
    return {
        "DWELL_CUDA_DRIVER": on_windows(home / "driver/nvcuda.dll"),
        "CUDA_PATH": on_windows(home / "toolkit"),
        "DWELL_CACHE_DIR": on_windows(home / "deep/cache"),
        "DWELL_THREADS": "3",
    }


@pytest.fixture
def host(wine, home, settings):
    def run(*arguments, **changes):
        return fields(wine("gpu_host.exe", *arguments, stdin=f'-I "{on_windows(home)}"', **settings | changes))

    return run


def test_a_job_launches_and_gives_everything_back(host):
    seen = host()
    assert (seen.get("error"), seen["name"]) == (None, "Fake Windows GPU")
    assert (seen["compilations"], seen["driver_held"]) == ("2", "0")
    assert int(seen["driver_launches"]) >= 11


def test_nvrtc_is_given_the_folders_in_utf8(host, home):
    options = host()["options"].split("|")
    assert f"-I{on_windows(home)}" in options
    assert f"-I{on_windows(home / 'toolkit/include')}" in options


def test_both_are_found_by_name_on_the_path(host, home):
    path = ";".join(on_windows(home / folder) for folder in ("driver", "toolkit/bin/x64"))
    seen = host(WINEPATH=path, DWELL_CUDA_DRIVER="", CUDA_PATH="")
    assert f"-I{on_windows(home / 'toolkit/include')}" in seen["options"].split("|")


def test_nvrtc_may_be_named_by_a_relative_path_with_slashes(host, home):
    assert host(DWELL_NVRTC=f"{home.name}/toolkit/bin/x64/{NVRTC}", CUDA_PATH="")["compilations"] == "2"


@pytest.mark.parametrize("path", ["", ".", "planted"])
def test_no_library_comes_from_the_working_folder(host, programs, tmp_path, path):
    for folder in (tmp_path, tmp_path / "planted", tmp_path / "planted/bin"):
        folder.mkdir(exist_ok=True)
        for name in ("nvcuda.dll", NVRTC):
            shutil.copy(programs / "fake" / name, folder)
    assert "driver was not found" in host(DWELL_CUDA_DRIVER="", WINEPATH=path)["error"]
    assert "NVRTC was not found" in host(CUDA_PATH=path, WINEPATH=path)["error"]


def test_nvrtcs_builtins_do_not_come_from_the_working_folder(host, home, tmp_path):
    builtins = home / "toolkit/bin/x64/nvrtc-builtins64_130.dll"
    builtins.rename(tmp_path / builtins.name)
    assert f"would load {builtins.name} from the working folder" in host()["error"]


def test_a_librarys_imports_come_from_beside_it_and_not_from_the_working_folder(host, programs, home, tmp_path):
    shutil.copy(programs / "fake/importing_driver.dll", home / "driver/nvcuda.dll")
    shutil.copy(programs / "fake" / NVRTC, tmp_path)
    assert "nvcuda.dll: Windows error 126" in host()["error"]
    shutil.copy(programs / "fake" / NVRTC, home / "driver")
    assert "name" in host()


def test_missing_and_damaged_libraries_are_named(host, home):
    seen = host(DWELL_CUDA_DRIVER="")
    assert seen["status"] == NO_DEVICE
    assert "nvcuda.dll: Windows error 126" in seen["error"]

    seen = host(CUDA_PATH="")
    assert seen["status"] == NO_DEVICE
    assert f"NVRTC was not found ({NVRTC}" in seen["error"]

    (home / "driver/nvcuda.dll").write_text("no library")
    seen = host()
    assert seen["status"] == NO_DEVICE
    assert f"{home.name}\\driver\\nvcuda.dll: Windows error" in seen["error"]


def test_the_cache_serves_the_next_process_until_an_entry_or_a_header_changes(host, home):
    assert [host()["compilations"] for _ in range(2)] == ["2", "0"]
    entries = list((home / "deep/cache").iterdir())
    assert [entry.suffix for entry in entries] == [".kernel"] * 2

    entries[0].write_bytes(entries[0].read_bytes()[:-3])
    assert [host()["compilations"] for _ in range(2)] == ["1", "0"]

    (home / "größe.h").write_text("// two")
    assert host()["compilations"] == "1"


def test_the_cache_keeps_within_its_bound(host, home):
    cache = home / "deep/cache"
    host()
    larger = max(entry.stat().st_size for entry in cache.iterdir())
    shutil.rmtree(cache)
    assert host(DWELL_CACHE_BYTES=str(larger))["compilations"] == "2"
    assert [entry.suffix for entry in cache.iterdir()] == [".kernel"]


def test_the_cache_is_in_the_local_application_data(wine, programs, home, settings):
    # Wine sets the variable from its registry, so it can only be changed from inside.
    shutil.copy(programs / "gpu_host.exe", home.parent)
    command = "set LOCALAPPDATA=%ELSEWHERE%&& gpu_host.exe"
    settings |= {"DWELL_CACHE_DIR": "", "ELSEWHERE": on_windows(home / "Local")}
    wine(programs.parent / "wine/drive_c/windows/system32/cmd.exe", "/c", command, **settings)
    assert len(list(home.glob("Local/dwell/*.kernel"))) == 2


def test_exit_with_live_contexts_calls_no_driver_and_is_reported(wine, settings):
    output = wine("gpu_host.exe", "leave", DWELL_LEAK_REPORT="1", **settings)
    assert int(fields(output)["driver_held"]) > 0
    assert len(re.findall(r"^0x\w+\tcontext\t", output, re.MULTILINE)) == 2


def test_a_bundle_is_compiled_without_the_driver_and_runs_without_nvrtc(wine, home, settings):
    bundle = home / "größe.dwell"

    def run(*text, without):
        return fields(wine("bundle_host.exe", *text, stdin=on_windows(bundle), **settings | {without: ""}))

    for text in ("erode(1)", "gaussian(1)"):  # the second replaces the first
        assert run(text, without="DWELL_CUDA_DRIVER") == {}
        assert text.encode() in bundle.read_bytes()
    shutil.rmtree(home / "deep", ignore_errors=True)
    seen = run(without="CUDA_PATH")
    assert seen == {"device": "cuda:0", "compilations": "0", "driver_launches": "1", "driver_held": "0"}

    bundle.write_bytes(bundle.read_bytes()[:-1])
    assert "cut" in run(without="CUDA_PATH")["error"]


def test_the_suites_transfers_pass_without_nvrtc(wine, settings):
    del settings["CUDA_PATH"]
    settings["DWELL_TEST_DRIVER_ONLY"] = "1"
    tests = "Buffers.Keep*:Buffers.TakeAnyHostStride:Copies.MayOverlap:Pool.Trim*:Pool.Cap*:PinnedMemory.Is*"
    output = wine("dwell_tests.exe", f"--gtest_filter={tests}", DWELL_DEVICE="cuda", **settings)
    assert "SKIPPED" not in output
    assert int(re.search(r"PASSED  \] (\d+)", output)[1]) >= 8
    assert fields(output)["driver_held"] == "0"
