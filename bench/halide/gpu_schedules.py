"""Schedules for CUDA. A thread loads what its patch of pixels needs into registers, and works there fully unrolled.

For a target without a GPU, blocks and threads are plain loops, which lets the splits be checked anywhere.
"""

from typing import Any

import algorithms as a
from algorithms import Func, Program, c, hl, stage, x, y

block_x, block_y, thread_x, thread_y, lane = (hl.Var(name) for name in ("bx", "by", "tx", "ty", "lane"))
LANES = 4  # the width of a patch, and of a load or store


def in_threads(func: Func, target: Any, rows: int) -> Func:
    func.tile(x, y, thread_x, thread_y, x, y, LANES, rows).vectorize(x).unroll(y)
    return func.gpu_threads(thread_x, thread_y) if target.has_gpu_feature() else func


def as_kernel(func: Func, target: Any, width: int, height: int, rows: int) -> Func:
    """A block makes a tile of this size, and a thread this many rows of it."""
    in_threads(func.compute_root().tile(x, y, block_x, block_y, x, y, width, height), target, rows)
    return func.gpu_blocks(block_x, block_y) if target.has_gpu_feature() else func


def in_shared(func: Func, kernel: Func, target: Any, rows: int) -> Func:
    return in_threads(func.compute_at(kernel, block_x).align_storage(x, LANES), target, rows)


def in_registers(consumer: Func, *, vectors: list[Func], scalars: list[Func]) -> None:
    for func in vectors:
        func.split(x, x, lane, LANES, hl.TailStrategy.RoundUp).vectorize(lane).align_storage(x, LANES)
    for func in vectors + scalars:
        func.compute_at(consumer, thread_x).store_in(hl.MemoryType.Register)
        for axis in func.args():
            func.unroll(axis)


def camera(target: Any) -> Program:
    width, height = 4096, 3072
    source = a.source_image(hl.UInt(8), width, height)
    raw = stage("raw", hl.i32(source[a.mirrored(x, width), a.mirrored(y, height)]))
    bright = stage("bright", a.gamma(a.color_matrix(a.demosaic(raw))), x, y, c)
    shared = stage("shared", bright[x, y, c], x, y, c)
    patch = stage("patch", shared[x, y, c], x, y, c)
    columns = stage("columns", a.gaussian(lambda i: patch[x, y + i, c], 1, 2), x, y, c)
    blurred = stage("blurred", a.gaussian(lambda i: columns[x + i, y, c], 1, 2), x, y, c)
    rounded = stage("rounded", a.nearest_byte(blurred[x, y, c]), x, y, c)
    result = a.result_image(rounded[x, y, c], width, height, 3)

    as_kernel(result, target, 60, 28, 4).unroll(c)
    in_shared(shared, result, target, 4)  # it starts at even coordinates, so each unrolled pixel's site is a constant
    shared.reorder(x, y, c, thread_x, thread_y).unroll(c)
    in_registers(shared, vectors=[], scalars=[raw, bright])
    in_registers(result, vectors=[patch], scalars=[columns, rounded])
    return Program(source, result)


def cells(target: Any) -> Program:
    size = 4096
    source = a.source_image(hl.UInt(16), size, size)
    padded = stage("padded", hl.i32(source[a.clamped(x, size), a.clamped(y, size)]))
    ranks = a.sorted_columns(padded)
    middles = stage("middles", hl.u16(a.median(ranks)))
    median = stage("median", middles[x, y])
    as_kernel(median, target, 128, 16, 4)
    in_registers(median, vectors=[], scalars=[padded, ranks, middles])

    wide = stage("wide", hl.f32(median[x, y]))
    rows = stage("rows", a.gaussian(lambda i: wide[x + i, y], 2, 6))
    shared = stage("shared", rows[x, y])
    tall = stage("tall", shared[x, y])
    above = stage("above", a.threshold(a.gaussian(lambda i: tall[x, y + i], 2, 6)))
    mask = stage("mask", above[x, y])
    as_kernel(mask, target, 64, 52, 4)
    in_shared(shared, mask, target, 4)
    in_registers(shared, vectors=[wide], scalars=[rows])
    in_registers(mask, vectors=[tall], scalars=[above])

    patch = stage("patch", mask[x, y])
    steps = a.opening(patch)
    result = a.result_image(steps[-1][x, y], size, size)
    as_kernel(result, target, 128, 32, 8)
    in_registers(result, vectors=[patch], scalars=steps)
    return Program(source, result)


def iterate(target: Any) -> Program:
    """In f16, where 1024 + n has the bits 0x6400 | n, and so adding 1024 rounds to an integer."""
    width, height, rounds = 3840 * 4, 2160, 5
    f16, bits = hl.Float(16), hl.UInt(16)
    bias = hl.cast(f16, 1024)
    source = a.source_image(hl.UInt(8), width, height)
    biased = stage("biased", hl.reinterpret(f16, hl.u16(source[x, a.symmetric(y, height)]) | 0x6400))
    steps = []
    for turn in range(rounds):
        steps.append(stage(f"exact{turn}", hl.strict_float(biased[x, y] - bias)))
        total = stage(f"total{turn}", a.binomial_sum(steps[-1]))
        biased = stage(f"biased{turn}", total[x, y] * hl.cast(f16, hl.f32(0.25)) + bias)
    result = a.result_image(hl.u8(hl.reinterpret(bits, biased[x, y])), width, height)

    as_kernel(result, target, 128 * LANES, 24, 24)
    in_registers(result, vectors=steps, scalars=[])
    return Program(source, result, 100 // rounds)


def diffuse(target: Any) -> Program:
    size, rounds = 4096, 8
    source = a.source_image(hl.Float(32), size, size)
    # Halide does not split off the edges of a kernel that has barriers, so whole vectors are reflected.
    whole = stage("whole", source[a.symmetric(x / LANES, size // LANES) * LANES + x % LANES, a.symmetric(y, size)])
    reverse = whole[x / LANES * LANES + (LANES - 1 - x % LANES), y]
    padded = stage("padded", hl.select((x / LANES >= 0) & (x / LANES < size // LANES), whole[x, y], reverse))
    groups = [padded]
    for turn in range(0, rounds, 2):
        patch = stage(f"patch{turn}", groups[-1][x, y])
        first = stage(f"round{turn}", a.diffused(patch))
        second = stage(f"round{turn + 1}", a.diffused(first))
        last = turn + 2 == rounds
        groups.append(a.result_image(second[x, y], size, size) if last else stage(f"shared{turn}", second[x, y]))
        in_registers(groups[-1], vectors=[patch], scalars=[first, second])

    result = as_kernel(groups[-1], target, 48, 48, 8)
    for group in groups[:-1]:
        in_shared(group, result, target, 8)
    in_registers(padded, vectors=[whole], scalars=[])
    return Program(source, result, 64 // rounds)
