#include "cli/resume/recipes.h"

#include "cli/text.h"

namespace dwell::cli {

Recipes::Recipes(const Options& options, const Pipeline& pipeline, const Routes& routes)
    : destinations_(routes.destinations), selects_(options.frames != FrameRange{}) {
  if (options.last || pipeline.remembers()) sequence_ = options.per_file ? Sequence::kEachInput : Sequence::kWholeJob;
  job_ = pipeline.digest()
             .with(to_string(version()))
             .with(options.reading.raw ? text_of(*options.reading.raw) : "")
             .with(options.reading.palette_indices ? 1 : 0)
             .with(options.reading.axes)
             .with(joined(options.reading.channels, ","))
             .with(options.writing.codec)
             .with(options.writing.quality.value_or(0))
             .with(options.writing.rate.over)
             .with(options.writing.rate.under)
             .with(options.frames.start)
             .with(options.frames.stop)
             .with(options.frames.step)
             .with(options.last ? 1 : 0)
             .with(options.per_file ? 1 : 0);
  task_ = job_;

  auto output = routes.outputs.begin();
  for (const auto& destination : destinations_) {
    Digest content = Digest().with(destination->table() ? destination->table()->form() : "");
    for (size_t i = 0; i < destination->outputs(); ++i) content = content.with(*output++);
    contents_.push_back(content);
  }
}

void Recipes::begin(const Task& task, const std::optional<Digest>& stamp) {
  if (sequence_ != Sequence::kWholeJob) task_ = job_;
  if (!stamp || !task.input.problem.empty()) task_.reset();
  if (task_) task_ = task_->with(*stamp).with(task.input.format->name).with(selects_ ? task.first : 0);
}

std::optional<Digest> Recipes::of(size_t destination, const Task& task, int64_t number) const {
  const Destination& to = *destinations_[destination];
  const std::string path = to.file_of(task, number);
  if (!task_ || path.empty()) return std::nullopt;
  Digest recipe = task_->with(contents_[destination]).with(extension_of(path));
  if (to.numbers_frames()) recipe = recipe.with(number - task.first);
  if (to.table()) recipe = recipe.with(task.input.path).with(task.first);
  return recipe;
}

}  // namespace dwell::cli
