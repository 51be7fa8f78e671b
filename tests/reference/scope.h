// What the words of a pipeline stand for at one point in it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "reference/array.h"
#include "reference/syntax.h"

namespace dwell::reference {

class Scope {
 public:
  explicit Scope(std::map<std::string, double> values) : values_(std::move(values)) {}

  void define(const std::string& word, std::shared_ptr<const Volume> volume) { volumes_[word] = std::move(volume); }
  void define(const std::string& word, const Image& image) { define(word, std::make_shared<Volume>(Volume{{image}})); }

  // What a name, "@name", "input" or "v" stands for; null for any other word.
  [[nodiscard]] const Volume* find_volume(const std::string& word) const {
    const auto found = volumes_.find(lower_case(word) == "input" ? "input" : word);
    return found == volumes_.end() ? nullptr : found->second.get();
  }

  // Its slice at z().
  [[nodiscard]] const Image* find(const std::string& word) const {
    const Volume* volume = find_volume(word);
    return volume == nullptr ? nullptr : &volume->at(z_);
  }

  // The slice that is being worked out.
  [[nodiscard]] int64_t z() const { return z_; }
  void move_to(int64_t z) { z_ = z; }

  [[nodiscard]] double value(const std::string& name) const { return values_.at(name); }

  // Adds a frame to those that `stage` has seen at z(), and gives them all. Copies of a scope share them.
  [[nodiscard]] const std::vector<Image>& remember(const Stage& stage, const Image& frame) const {
    std::vector<Image>& frames = (*frames_)[{&stage, z_}];
    frames.push_back(frame);
    return frames;
  }

  // What each state is in the next frame, by the block that it stands in and its name. Copies share them too.
  using States = std::map<std::pair<const void*, std::string>, std::shared_ptr<const Volume>>;
  [[nodiscard]] States& states() const { return *states_; }

  // The run cannot be right. Copies of a scope share this too.
  void fail() const { *failed_ = true; }
  [[nodiscard]] bool has_failed() const { return *failed_; }

 private:
  using Frames = std::map<std::pair<const Stage*, int64_t>, std::vector<Image>>;

  std::shared_ptr<Frames> frames_ = std::make_shared<Frames>();
  std::shared_ptr<States> states_ = std::make_shared<States>();
  std::shared_ptr<bool> failed_ = std::make_shared<bool>();
  std::map<std::string, double> values_;
  std::map<std::string, std::shared_ptr<const Volume>> volumes_;
  int64_t z_ = 0;
};

}  // namespace dwell::reference
