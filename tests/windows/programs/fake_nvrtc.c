/* A stand-in for NVRTC's DLL that compiles nothing. Its log is the options that it was given, and its PTX is always
 * the empty kernel `idle`. As NVRTC does, it opens its builtins by their bare name. */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* The signatures are NVIDIA's. NOLINTBEGIN(misc-unused-parameters) */

enum { kOutOfMemory = 1, kInvalidOption = 5, kNoBuiltins = 7 };

typedef struct {
  char log[8192];
} Program;

static const char kImage[] = "cubin\r\n\x1a\n";
static const char kPtx[] = ".version 9.0\n.target sm_90\n.address_size 64\n\n.visible .entry idle()\n{\n\tret;\n}\n";

int nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0; }
int nvrtcGetNumSupportedArchs(int* out) { return *out = 1, 0; }
int nvrtcGetSupportedArchs(int* out) { return *out = 90, 0; }
const char* nvrtcGetErrorString(int error) { return error == kNoBuiltins ? "no builtins" : "an error"; }

int nvrtcCreateProgram(Program** out, const char* source, const char* name, int count, const char* const* headers,
                       const char* const* names) {
  *out = calloc(1, sizeof **out);
  return *out == NULL ? kOutOfMemory : 0;
}

int nvrtcCompileProgram(Program* program, int count, const char* const* options) {
  for (int i = 0; i < count; ++i) {
    if (strlen(program->log) + strlen(options[i]) + 2 > sizeof program->log) return kInvalidOption;
    strcat(strcat(program->log, options[i]), "|");
  }
  return LoadLibraryW(L"nvrtc-builtins64_130.dll") == NULL ? kNoBuiltins : 0;
}

int nvrtcDestroyProgram(Program** program) { return free(*program), 0; }
int nvrtcAddNameExpression(Program* program, const char* name) { return 0; }
int nvrtcGetLoweredName(Program* program, const char* name, const char** out) { return *out = name, 0; }
int nvrtcGetProgramLogSize(Program* program, size_t* out) { return *out = strlen(program->log) + 1, 0; }
int nvrtcGetProgramLog(Program* program, char* out) { return strcpy(out, program->log), 0; }
int nvrtcGetCUBINSize(Program* program, size_t* out) { return *out = sizeof kImage, 0; }
int nvrtcGetCUBIN(Program* program, char* out) { return strcpy(out, kImage), 0; }
int nvrtcGetPTXSize(Program* program, size_t* out) { return *out = sizeof kPtx, 0; }
int nvrtcGetPTX(Program* program, char* out) { return strcpy(out, kPtx), 0; }
/* NOLINTEND(misc-unused-parameters) */
