// An entry that dwell has made by editing a kernel's PTX. The rig runs only the host's build of a kernel, so it
// compares the two entries. What the new one has ahead of the old one's body is interpreted in each thread, and an
// index that the body now takes from a register gets that register's value. Any other difference is a violation.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "warp/warp.h"

namespace dwell::fake {

class Form {
 public:
  Form(const std::string& ptx, const std::string& original, const std::string& symbol);

  // With the arguments of one launch.
  class Call final : public warp::Prologue {
   public:
    Call(std::shared_ptr<const Form> form, void** parameters);

    bool run() override;

   private:
    std::shared_ptr<const Form> form_;
    std::vector<uint32_t> values_;
  };

 private:
  struct Step {
    enum Kind { kMove, kMultiplyAdd, kAtLeast, kReturnIf } kind;
    std::vector<size_t> operands;
  };

  // Of a register, a parameter or a number, among a call's values. The twelve indices come first.
  size_t place_of(const std::string& name);
  void add_step(const std::vector<std::string>& words);

  std::map<std::string, size_t> places_;
  std::vector<uint32_t> values_;
  std::map<size_t, size_t> parameters_;  // the place of each further one, by its index
  std::vector<Step> steps_;
  std::map<size_t, size_t> indices_;  // where the body finds each
};

}  // namespace dwell::fake
