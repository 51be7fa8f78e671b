#include "windows/recording.h"

#include <list>
#include <sstream>

namespace dwell::test {
namespace {

struct Writer {
  std::ostream& file;

  void raw(const void* data, size_t bytes) const {
    file.write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes));
  }

  template <class T>
  void operator()(const T& value) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, Image>) {
      (*this)(value.shape());
      (*this)(to_bytes(value));
    } else if constexpr (requires { value.data(); }) {
      (*this)(value.size());
      raw(value.data(), std::span(value).size_bytes());
    } else {
      (*this)(value.size());
      for (const auto& [name, item] : value) {
        (*this)(name);
        (*this)(item);
      }
    }
  }
};

struct Reader {
  std::istream& file;

  void raw(void* data, size_t bytes) const {
    if (!file.read(static_cast<char*>(data), static_cast<std::streamsize>(bytes)))
      throw std::runtime_error("the recording is cut short");
  }

  template <class T>
  [[nodiscard]] T get() const {
    T value{};
    (*this)(value);
    return value;
  }

  template <class T>
  void operator()(T& value) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, Image>) {
      const auto shape = get<Shape>();
      value = from_bytes(shape, get<Bytes>());
    } else if constexpr (requires { value.data(); }) {
      value.resize(get<size_t>());
      raw(value.data(), std::span(value).size_bytes());
    } else {
      for (auto left = get<size_t>(); left > 0; --left) (*this)(value[get<std::string>()]);
    }
  }
};

template <class Visit, class Whole>
void visit_fields(const Visit& visit, Whole& recording) {
  visit(recording.job.text);
  visit(recording.job.values);
  visit(recording.job.inputs);
  visit(recording.input);
  visit(recording.outputs);
}

}  // namespace

std::map<std::string, Image> play(const Context& context, const Recording& recording) try {
  const Pipeline pipeline(context, recording.job.text);
  std::list<Buffer> inputs;
  for (const auto& [name, value] : recording.job.values) pipeline.set(name, value);
  for (const auto& [name, image] : recording.job.inputs) pipeline.bind(name, inputs.emplace_back(context, image));

  std::map<std::string, Buffer> buffers;
  std::istringstream names("\n" + pipeline.info("outputs"));
  for (std::string name; std::getline(names, name);) {
    buffers.try_emplace(name, context, pipeline.output_shape(recording.input.shape(), name));
    if (!name.empty()) pipeline.bind(name, buffers.at(name));
  }
  const Buffer source(context, recording.input);
  for (int frame = 0; frame < 2; ++frame) pipeline.run(source, buffers.at(""));

  std::map<std::string, Image> outputs;
  for (const auto& [name, buffer] : buffers) outputs[name] = buffer.download();
  return outputs;
} catch (const AbiError& error) {
  if (error.status() != DWELL_ERROR_RESULT) throw;
  return {};
}

void write(std::ostream& file, const Recording& recording) { visit_fields(Writer{file}, recording); }

std::optional<Recording> read_recording(std::istream& file) {
  if (file.peek() == std::istream::traits_type::eof()) return std::nullopt;
  std::optional<Recording> recording(std::in_place);
  visit_fields(Reader{file}, *recording);
  return recording;
}

}  // namespace dwell::test
