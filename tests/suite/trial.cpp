#include "suite/trial.h"

#include <algorithm>
#include <cstdlib>
#include <list>

#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

constexpr int kPacked = -1;

// What a destination holds before a run. Pooled memory could otherwise still hold the last run's right answer.
constexpr double kBeforeTheRun = 93;

}  // namespace

// Puts images on the device, and remembers what each block of memory must hold after the run.
class Trial::Layout {
 public:
  Layout(const Context& context, int offset) : context_(&context), offset_(offset) {}

  const Buffer& place(const std::string& role, const Image& before, const Image& after) {
    if (offset_ == kPacked) return blocks_.emplace_back(Block{role, Buffer(*context_, before), after}).buffer;
    // Each image gets another alignment.
    const int64_t x = (offset_ + 7 * std::ssize(blocks_)) % 16;
    const Image parent = noise({before.type(), (before.width() + 17) | 1, before.height() + 2, before.channels()}, x);
    blocks_.push_back({role + " (a view at x " + std::to_string(x) + ", y 1)",
                       Buffer(*context_, pasted(parent, before, x, 1)), pasted(parent, after, x, 1)});
    return views_.emplace_back(blocks_.back().buffer.view(x, 1, before.width(), before.height()));
  }

  const Buffer& source(const std::string& role, const Image& image) { return place(role, image, image); }

  const Buffer& destination(const std::string& role, const Image& expected) {
    return place(role, Image(expected.shape(), kBeforeTheRun), expected);
  }

  void verify() const {
    for (const Block& block : blocks_) require_same(block.role, block.buffer.download(), block.expected);
  }

  static void require_same(const std::string& role, const Image& actual, const Image& expected) {
    if (const auto same = same_bits(actual, expected); !same) throw std::runtime_error(role + ": " + same.message());
  }

 private:
  struct Block {
    std::string role;
    Buffer buffer;
    Image expected;
  };

  const Context* context_;
  int offset_;
  std::list<Block> blocks_;
  std::list<Buffer> views_;
};

Trial::Trial(Job job, Image input)
    : job_(std::move(job)), input_(std::move(input)), expected_(reference::evaluate(job_, input_)) {}

Trial::Trial(const std::string& text, const Image& input, uint64_t seed)
    : Trial(make_job(text, input.shape(), seed), input) {}

testing::AssertionResult Trial::packed(const Context& context) const {
  return attempt(context, kPacked, "packed", [&](const Pipeline& pipeline, Layout& layout) {
    const Buffer& src = layout.source("the source", input_);
    pipeline.run(src, layout.destination("the result", expected()));
  });
}

testing::AssertionResult Trial::on_views(const Context& context, int offset) const {
  return attempt(context, offset, "on views", [&](const Pipeline& pipeline, Layout& layout) {
    const Buffer& src = layout.source("the source", input_);
    pipeline.run(src, layout.destination("the result", expected()));
  });
}

testing::AssertionResult Trial::overlapping(const Context& context, int dx, int dy) const {
  const std::string manner = "onto the source moved by " + std::to_string(dx) + ", " + std::to_string(dy);
  return attempt(context, kPacked, manner, [&](const Pipeline& pipeline, Layout& layout) {
    const int64_t width = input_.width();
    const int64_t height = input_.height();
    const int x = std::max(0, -dx);
    const int y = std::max(0, -dy);
    const Shape& result = expected().shape();
    const Shape shape{input_.type(), std::max(width, result.width) + std::abs(dx),
                      std::max(height, result.height) + std::abs(dy), input_.channels()};
    const Image before = pasted(Image(shape, kBeforeTheRun), input_, x, y);
    const Buffer& parent = layout.place("the parent", before, pasted(before, expected(), x + dx, y + dy));
    if (dx == 0 && dy == 0 && keeps_shape()) {
      pipeline.run(parent, parent);
    } else {
      pipeline.run(parent.view(x, y, width, height), parent.view(x + dx, y + dy, result.width, result.height));
    }
  });
}

testing::AssertionResult Trial::from_host(const Context& context, const Placement& from, const Placement& to) const {
  const std::string manner = "from " + describe(from) + " to " + describe(to);
  return attempt(context, kPacked, manner, [&](const Pipeline& pipeline, Layout&) {
    const HostFrame src(context, input_, from);
    const HostFrame dst(context, Image(expected().shape(), kBeforeTheRun), to);
    src.process_into(dst, pipeline);
    Layout::require_same("the result", dst.image(), expected());
    Layout::require_same("the source", src.image(), input_);
  });
}

testing::AssertionResult Trial::attempt(const Context& context, int offset, const std::string& manner,
                                        const std::function<void(const Pipeline&, Layout&)>& run) const {
  try {
    Layout layout(context, offset);
    const Pipeline pipeline = bundle_.empty() ? Pipeline(context, job_.text) : Pipeline::load(context, bundle_);
    for (const auto& [name, value] : job_.values) pipeline.set(name, value);
    for (const auto& [name, image] : job_.inputs) pipeline.bind(name, layout.source("@" + name, image));
    for (const auto& [name, image] : expected_.outputs) pipeline.bind(name, layout.destination(name, image));
    run(pipeline, layout);
    layout.verify();
    return testing::AssertionSuccess();
  } catch (const std::runtime_error& error) {
    const auto* refusal = dynamic_cast<const AbiError*>(&error);
    if (expected_.fails && refusal != nullptr && refusal->status() == DWELL_ERROR_RESULT)
      return testing::AssertionSuccess();
    std::string report = "\n" + job_.text + "\non " + describe(input_.shape()) + ", " + manner;
    for (const auto& [name, value] : job_.values) report += ", $" + name + " = " + describe(value);
    return testing::AssertionFailure() << report << "\n" << error.what();
  }
}

}  // namespace dwell::test
