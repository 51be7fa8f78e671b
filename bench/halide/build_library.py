"""Compiles the schedules for CUDA, AVX2 and AVX-512 into FOLDER/libworkloads.so, which needs no Halide to run."""

import argparse
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cpu_schedules
import gpu_schedules
from algorithms import hl

HERE = Path(__file__).resolve().parent
NAMES = ["camera", "cells", "iterate", "diffuse"]
BASE = "x86-64-linux"
AVX2 = f"{BASE}-sse41-avx-avx2-fma-f16c"
TARGETS = {"cuda": f"{BASE}-cuda-cuda_capability_86", "avx2": AVX2, "avx512": f"{AVX2}-avx512-avx512_skylake"}


def compile_program(folder: Path, gpu_on_cpu: bool, kind: str, name: str) -> str:
    """Writes the object of the function KIND_NAME, and gives the C that says how many calls make the workload."""
    target = hl.Target(f"{TARGETS[kind]}-no_runtime-no_asserts-no_bounds_query")
    program = getattr(gpu_schedules if kind == "cuda" or gpu_on_cpu else cpu_schedules, name)(target)
    symbol = f"{kind}_{name}"
    program.result.compile_to_object(str(folder / f"{symbol}.o"), [program.source], symbol, target)
    return f"const int {symbol}_calls = {program.calls};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gpu-on-cpu", action="store_true", help="give the CPU the GPU's schedules, to check them")
    options = parser.parse_args()
    objects = options.folder / "objects"
    objects.mkdir(parents=True, exist_ok=True)

    programs = [(kind, name) for kind in TARGETS for name in NAMES]
    with ProcessPoolExecutor(int(os.environ.get("JOBS") or len(os.sched_getaffinity(0)))) as pool:
        counts = pool.map(partial(compile_program, objects, options.gpu_on_cpu), *zip(*programs, strict=True))
        (objects / "counts.c").write_text("".join(counts))
    hl.compile_standalone_runtime(str(objects / "runtime.o"), hl.Target(TARGETS["cuda"]))

    inputs = [HERE / "calls.c", objects / "counts.c", objects / "runtime.o"]
    inputs += [objects / f"{kind}_{name}.o" for kind, name in programs]
    flags = ["-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-s", "-isystem", f"{hl.install_dir()}/include"]
    library = options.folder / "libworkloads.so"
    subprocess.run([os.environ.get("CC", "cc"), *flags, *inputs, "-lpthread", "-ldl", "-lm", "-o", library], check=True)


if __name__ == "__main__":
    main()
