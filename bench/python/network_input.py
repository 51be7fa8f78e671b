"""A batch of RGB frames becomes a network's input: resized, normalised, and in planes of f16. It needs a GPU."""

import importlib
from typing import Any

import dwell
import numpy as np
from timing import median_us

FRAMES = (32, 1080, 1920, 3)
SIDE = 640
MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
TOLERANCE = 0.004  # two steps of f16 at the largest result
ROUNDS, CALLS = 15, 10


def compare_network_input(context: dwell.Context) -> bool:
    torch: Any = importlib.import_module("torch")
    frames = np.random.default_rng(0).integers(0, 256, FRAMES, np.uint8)
    text = f"resize({SIDE}, {SIDE}, type=f32) | map((v / 255 - {MEAN}) / {DEVIATION}, type=f16)"
    pipeline = dwell.Pipeline(text, device=context)
    source = dwell.asbuffer(frames, context, axes="tyxc")
    planes = dwell.Buffer((len(frames), 3, SIDE, SIDE), np.float16, context, axes="tcyx")
    tensor = torch.from_numpy(frames).cuda()
    mean, deviation = (torch.tensor(numbers, device="cuda").view(1, 3, 1, 1) for numbers in (MEAN, DEVIATION))

    def by_torch(batch: Any) -> Any:
        small = torch.nn.functional.interpolate(batch.permute(0, 3, 1, 2).float(), (SIDE, SIDE), mode="bilinear")
        return ((small / 255 - mean) / deviation).half().contiguous()

    compiled = torch.compile(by_torch, dynamic=False)
    difference = np.abs(compiled(tensor).float().cpu().numpy() - pipeline(source, planes).download()).max()

    def run_own() -> None:
        for _ in range(CALLS):
            pipeline(source, planes)
        context.synchronize()

    def run_other() -> None:
        for _ in range(CALLS):
            compiled(tensor)
        torch.cuda.synchronize()

    own, other = (median_us(run, ROUNDS) / CALLS for run in (run_own, run_other))
    print("| dwell, µs | torch.compile, µs | Largest difference | Faster by |\n|--:|--:|--:|--:|")
    print(f"| {own:.0f} | {other:.0f} | {difference:.2g} | {other / own:.2f} |")
    return bool(difference <= TOLERANCE)
