/* Standard input has the path of a bundle. With an argument, this writes it. Otherwise it runs it on the device that
 * the bundle suggests. It prints what it saw as lines of key=value. */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSide = 512 };

static char text[8192];
static uint8_t frame[kSide * kSide];

static void check(dwell_status status) {
  if (status == DWELL_OK) return;
  dwell_last_error(text, sizeof text);
  printf("status=%d\nerror=%s\n", (int)status, text);
  exit(0);
}

int main(int argc, char** argv) {
  static char path[1024];
  dwell_context context = 0;
  dwell_pipeline pipeline = 0;
  int64_t compilations = 0;
  fread(path, 1, sizeof path - 1, stdin);
  if (argc > 1) {
    check(dwell_bundle_compile(argv[1], "u8", "90", path));
    return 0;
  }

  check(dwell_bundle_info(path, "device", text, sizeof text, NULL));
  printf("device=%s\n", text);
  check(dwell_open(text, &context));
  check(dwell_pipeline_load(context, path, &pipeline));
  check(dwell_process(pipeline, DWELL_U8, kSide, kSide, 1, frame, sizeof frame, 0, DWELL_U8, frame, sizeof frame, 0));
  check(dwell_counter(context, "compilations", &compilations));
  printf("compilations=%d\n", (int)compilations);
  check(dwell_release_all());
  return 0;
}
