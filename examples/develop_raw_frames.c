/* Turns hundreds of raw Bayer frames into RGB, from C99, with init, process_one_image and finalize.
 *
 * All the state is two handles. Nothing is allocated or compiled after the first frame, and a handle that gets
 * lost on the way is an error that says so, not an empty picture.
 *
 *   develop_raw_frames [BUNDLE [FRAMES]]
 *
 * With a bundle, the GPU needs only its driver. This makes one, on any machine that has NVRTC:
 *
 *   dwell compile 'demosaic(rggb)' --input u8 -o develop.dwellc */
#define _POSIX_C_SOURCE 199309L /* NOLINT: it asks for clock_gettime */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { kWidth = 640, kHeight = 480, kFrames = 300 };

typedef struct {
  dwell_context context;
  dwell_pipeline pipeline;
} Converter;

/* "auto" wants a compiler for a GPU. A bundle needs none, and tells which GPU it has code for. */
static dwell_status open_device(Converter* converter, const char* bundle) {
  char device[32] = "auto";
  char fallback[2048] = "";
  dwell_status status = bundle != NULL ? dwell_bundle_info(bundle, "device", device, sizeof device, NULL) : DWELL_OK;
  if (status == DWELL_OK) status = dwell_open(device, &converter->context);
  if (status == DWELL_OK) status = dwell_context_info(converter->context, "fallback", fallback, sizeof fallback, NULL);
  if (fallback[0] != '\0') fprintf(stderr, "warning: %s\n", fallback);
  return status;
}

static dwell_status init(Converter* converter, const char* bundle) {
  if (bundle != NULL) return dwell_pipeline_load(converter->context, bundle, &converter->pipeline);
  return dwell_pipeline_create(converter->context, "demosaic(rggb)", &converter->pipeline);
}

static dwell_status process_one_image(const Converter* converter, const uint8_t* raw, uint8_t* rgb) {
  const int64_t pixels = (int64_t)kWidth * kHeight;
  return dwell_process(converter->pipeline, DWELL_U8, kWidth, kHeight, 1, raw, pixels, 0, DWELL_U8, rgb, 3 * pixels, 0);
}

/* A context takes everything made from it along. */
static void finalize(const Converter* converter) { dwell_release(converter->context); }

/* ---- The rest stands in for a camera, and checks the claims above. ---- */

static uint8_t raw_frame[kHeight][kWidth];
static uint8_t rgb_frame[kHeight][kWidth][3];

/* What an RGGB sensor sees of a wall of one colour. */
static void photograph(const uint8_t color[3]) {
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) raw_frame[y][x] = color[y % 2 + x % 2];
  }
}

static int shows(const uint8_t color[3]) {
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      if (memcmp(rgb_frame[y][x], color, 3) != 0) return 0;
    }
  }
  return 1;
}

static dwell_status count_set_up(const Converter* converter, int64_t* allocations, int64_t* compilations) {
  const dwell_status status = dwell_counter(converter->context, "driver_allocations", allocations);
  return status != DWELL_OK ? status : dwell_counter(converter->context, "compilations", compilations);
}

static const char* last_error(void) {
  static char text[2048];
  dwell_last_error(text, sizeof text);
  return text;
}

/* MinGW has clock_gettime only in its thread library, but its clock() is the wall's. */
static double milliseconds(void) {
#ifdef _WIN32
  return 1e3 * clock() / CLOCKS_PER_SEC;
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
#endif
}

/* These return what went wrong, or null. */

static const char* compare_with_cpu(void) {
  static uint8_t expected[sizeof rgb_frame];
  Converter cpu = {0, 0};
  dwell_status status = dwell_open("cpu", &cpu.context);
  if (status == DWELL_OK) status = init(&cpu, NULL);
  if (status == DWELL_OK) status = process_one_image(&cpu, &raw_frame[0][0], expected);
  finalize(&cpu);
  if (status != DWELL_OK) return last_error();
  return memcmp(expected, rgb_frame, sizeof expected) == 0 ? NULL : "a frame differs from the CPU's";
}

/* The first frame is noise, in which every weight shows. */
static const char* start(Converter* converter, const char* bundle) {
  char device[32];
  int64_t compilations = 0;
  for (uint32_t i = 0; i < sizeof raw_frame; ++i)
    raw_frame[i / kWidth][i % kWidth] = (uint8_t)(i * i * 2654435761U >> 24);
  if (open_device(converter, bundle) != DWELL_OK) return last_error();
  const double opened = milliseconds();
  if (init(converter, bundle) != DWELL_OK) return last_error();
  if (process_one_image(converter, &raw_frame[0][0], &rgb_frame[0][0][0]) != DWELL_OK) return last_error();
  const double waited = milliseconds() - opened;
  if (dwell_context_info(converter->context, "id", device, sizeof device, NULL) != DWELL_OK) return last_error();
  if (dwell_counter(converter->context, "compilations", &compilations) != DWELL_OK) return last_error();
  if (bundle != NULL) {
    printf("on %s, the first frame came %.1f ms after the open context, with %d compilations\n", device, waited,
           (int)compilations);
  }
  return compare_with_cpu();
}

static const char* convert_clip(const Converter* converter, int frames) {
  int64_t allocations[2] = {0, 0}; /* after the first frame, and after the last */
  int64_t compilations[2] = {0, 0};
  if (count_set_up(converter, &allocations[0], &compilations[0]) != DWELL_OK) return last_error();
  for (int frame = 1; frame < frames; ++frame) {
    const uint8_t color[3] = {(uint8_t)frame, (uint8_t)(255 - frame), (uint8_t)(7 * frame)};
    photograph(color);
    if (process_one_image(converter, &raw_frame[0][0], &rgb_frame[0][0][0]) != DWELL_OK) return last_error();
    if (!shows(color)) return "a frame has the wrong colour";
  }
  if (count_set_up(converter, &allocations[1], &compilations[1]) != DWELL_OK) return last_error();
  printf("%d frames; after the first, %d allocations and %d compilations\n", frames,
         (int)(allocations[1] - allocations[0]), (int)(compilations[1] - compilations[0]));
  return allocations[1] == allocations[0] && compilations[1] == compilations[0] ? NULL : "the loop is not steady";
}

static int is_refused(const char* mistake, const Converter* converter) {
  if (process_one_image(converter, &raw_frame[0][0], &rgb_frame[0][0][0]) != DWELL_ERROR_HANDLE) return 0;
  printf("%s: %s\n", mistake, last_error());
  return 1;
}

int main(int argc, char** argv) {
  Converter converter = {0, 0};
  const Converter copied_too_early = converter;
  const char* problem = start(&converter, argc > 1 ? argv[1] : NULL);
  if (problem == NULL) problem = convert_clip(&converter, argc > 2 ? (int)strtol(argv[2], NULL, 10) : kFrames);
  finalize(&converter);

  if (problem == NULL && !(is_refused("lost handle", &copied_too_early) && is_refused("after finalize", &converter))) {
    problem = "a bad handle was not refused";
  }
  if (problem != NULL) fprintf(stderr, "%s\n", problem);
  return problem != NULL;
}
