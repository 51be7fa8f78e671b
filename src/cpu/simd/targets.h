// Goes before Highway's headers.
#pragma once

// Sets that add nothing here, or whose vectors cannot stand in arrays. All from AVX3_DL up are among them.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_BASELINE_TARGETS | HWY_EMU128 | HWY_SCALAR))
