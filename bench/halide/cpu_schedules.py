"""Schedules for the CPU: parallel tiles, down which each stage slides in a folded buffer of a few lines."""

from typing import Any

import algorithms as a
from algorithms import Func, Program, c, hl, stage, x, y

tile, across, down, pair, lane, row = (hl.Var(name) for name in ("tile", "across", "down", "pair", "lane", "row"))
ROUND_UP = hl.TailStrategy.RoundUp


def in_tiles(result: Func, width: int, height: int, lanes: int, rows: int) -> None:
    """Each step of `pair` makes this many rows of a tile."""
    result.tile(x, y, across, down, x, y, width, height).fuse(across, down, tile).parallel(tile)
    result.tile(x, y, x, pair, lane, row, lanes, rows).vectorize(lane).unroll(row)


def in_lines(func: Func, result: Func, lanes: int, rows: int, kept: int = 0) -> Func:
    """`kept` lines, a power of two, last from step to step."""
    func.compute_at(result, pair).store_in(hl.MemoryType.Stack).align_storage(x, lanes)
    func.tile(x, y, lane, row, lanes, rows, ROUND_UP).vectorize(lane).unroll(row)
    return func.store_at(result, tile).fold_storage(y, kept) if kept else func


def camera(target: Any) -> Program:
    width, height, lanes = 4096, 3072, target.natural_vector_size(hl.UInt(16))
    source = a.source_image(hl.UInt(8), width, height)
    raw = stage("raw", hl.u16(source[a.mirrored(x, width), a.mirrored(y, height)]))
    rgb = stage("rgb", tuple(a.demosaic(raw)))
    balanced = stage("balanced", a.color_matrix([rgb[x, y][i] for i in range(3)]), x, y, c)
    bright = stage("bright", a.gamma(balanced[x, y, c]), x, y, c)
    columns = stage("columns", a.gaussian(lambda i: bright[x, y + i, c], 1, 2), x, y, c)
    blurred = stage("blurred", a.gaussian(lambda i: columns[x + i, y, c], 1, 2), x, y, c)
    result = a.result_image(a.nearest_byte(blurred[x, y, c]), width, height, 3)

    in_tiles(result, 1024, 48, 2 * lanes, 2)
    result.unroll(c)
    in_lines(raw, result, lanes, 1, kept=4)
    in_lines(rgb, result, lanes, 2, kept=2).align_bounds(x, 2).align_bounds(y, 2)
    in_lines(balanced, result, lanes, 1, kept=2).reorder(lane, c, row, x, y).unroll(c)
    # Scalar loads beat a gather.
    bright.compute_at(result, pair).store_at(result, tile).store_in(hl.MemoryType.Stack)
    bright.fold_storage(y, 8).align_storage(x, lanes).unroll(x, 4, ROUND_UP)
    in_lines(columns, result, lanes // 2, 2)
    return Program(source, result)


def cells(target: Any) -> Program:
    size, lanes = 4096, target.natural_vector_size(hl.UInt(16))
    source = a.source_image(hl.UInt(16), size, size)
    ranks = a.sorted_columns(stage("padded", source[a.clamped(x, size), a.clamped(y, size)]))
    median = stage("median", hl.f32(a.median(ranks)))
    columns = stage("columns", a.gaussian(lambda i: median[x, y + i], 2, 6))
    mask = stage("mask", a.threshold(a.gaussian(lambda i: columns[x + i, y], 2, 6)))
    eroded_down, eroded, dilated_down, opened = a.opening(mask)
    result = a.result_image(opened[x, y], size, size)

    in_tiles(result, size, 64, 2 * lanes, 1)
    in_lines(ranks, result, lanes, 1, kept=1)
    in_lines(median, result, lanes, 1, kept=16)
    in_lines(columns, result, lanes // 2, 1, kept=1)
    in_lines(mask, result, lanes, 1, kept=4)
    in_lines(eroded_down, result, 2 * lanes, 1, kept=1)
    in_lines(eroded, result, 2 * lanes, 1, kept=4)
    in_lines(dilated_down, result, 2 * lanes, 1)
    return Program(source, result)


def iterate(target: Any) -> Program:
    width, height, rounds, lanes = 3840 * 4, 2160, 20, target.natural_vector_size(hl.UInt(16))
    source = a.source_image(hl.UInt(8), width, height)
    steps = [stage("wide", hl.u16(source[x, a.symmetric(y, height)]))]
    for turn in range(rounds):
        steps.append(stage(f"round{turn}", a.quarter(a.binomial_sum(steps[-1]))))
    result = a.result_image(hl.u8(steps[-1][x, y]), width, height)

    in_tiles(result, 512, 540, lanes, 2)
    for step in steps[:-1]:
        in_lines(step, result, lanes, 2, kept=4)
    return Program(source, result, 100 // rounds)


def diffuse(target: Any) -> Program:
    size, rounds, lanes = 4096, 16, target.natural_vector_size(hl.Float(32))
    source = a.source_image(hl.Float(32), size, size)
    steps = [stage("padded", source[a.symmetric(x, size), a.symmetric(y, size)])]
    for turn in range(rounds):
        steps.append(stage(f"round{turn}", a.diffused(steps[-1])))
    result = a.result_image(steps[-1][x, y], size, size)

    in_tiles(result, 512, 512, lanes, 2)
    for step in steps[:-1]:
        in_lines(step, result, lanes, 2, kept=4)
    return Program(source, result, 64 // rounds)
