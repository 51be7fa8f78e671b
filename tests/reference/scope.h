// What the words of a pipeline stand for at one point in it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "reference/image.h"
#include "reference/syntax.h"

namespace dwell::reference {

class Scope {
 public:
  explicit Scope(std::map<std::string, double> values) : values_(std::move(values)) {}

  void define(const std::string& word, const Image& image) { images_[word] = std::make_shared<Image>(image); }

  // The image that a name, "@name" or "input" stands for; null for any other word.
  [[nodiscard]] const Image* find(const std::string& word) const {
    const auto found = images_.find(lower_case(word) == "input" ? "input" : word);
    return found == images_.end() ? nullptr : found->second.get();
  }

  [[nodiscard]] double value(const std::string& name) const { return values_.at(name); }

  // Adds a frame to those that `stage` has seen, and gives them all. Copies of a scope share them.
  [[nodiscard]] const std::vector<Image>& remember(const Stage& stage, const Image& frame) const {
    std::vector<Image>& frames = (*frames_)[&stage];
    frames.push_back(frame);
    return frames;
  }

  // The run cannot be right. Copies of a scope share this too.
  void fail() const { *failed_ = true; }
  [[nodiscard]] bool has_failed() const { return *failed_; }

 private:
  using Frames = std::map<const Stage*, std::vector<Image>>;

  std::shared_ptr<Frames> frames_ = std::make_shared<Frames>();
  std::shared_ptr<bool> failed_ = std::make_shared<bool>();
  std::map<std::string, double> values_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
};

}  // namespace dwell::reference
