#pragma once

#include "cli/options.h"

// Each returns the exit status, or throws.
namespace dwell::cli {

int run_command(const Options& given);
int compile_command(const Options& options);
int info_command(const Options& options);
int explain_command(const Options& options);
int bench_command(const Options& options);
int ops_command(const Options& options);
int devices_command(const Options& options);

}  // namespace dwell::cli
