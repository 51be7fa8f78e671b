// The formats library's interface: open_image() gives a Reader, and a Format gives a Writer.
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/formats/file.h"
#include "cli/formats/raw_layout.h"
#include "cli/formats/series.h"
#include "cli/frame.h"

namespace dwell::cli {

// Where in its file a frame is.
struct Place {
  Shape shape;
  int64_t position = 0;  // in the reader's own terms
  Metadata metadata;
  std::shared_ptr<const void> decoded{};                    // what find() had to prepare, such as a clip's picture
  int64_t followers = std::numeric_limits<int64_t>::max();  // the further frames of its stage position
};

// What the user says of the files to be read.
struct ReadOptions {
  std::optional<RawLayout> raw;
  bool palette_indices = false;         // a palette picture gives its indices, not its colours
  std::string axes{};                   // letters in place of the file's own
  std::vector<std::string> channels{};  // to pick, by number or name
  bool volumes = false;                 // a frame has all the slices
  std::string path{};                   // set by open_image(), for a file that names others

  // Whether each page of a TIFF is to be a frame, whatever the file says.
  bool takes_pages() const { return axes == "iyx" || axes == "iyxc"; }
};

// What the user says of the files to be written. A format takes what it has a use for.
struct WriteOptions {
  std::string codec;
  std::optional<int> quality;  // 1 to 100
  Ratio rate;                  // frames a second, in place of the frames' own times
  int64_t step = 1;            // one in so many of the input's frames is written
  std::string path{};          // set for each file, whose name may ask for a kind
};

// Gives a file's frames one by one, so that memory does not grow with the length of a stack. A format's own reader
// gives pages, in any order if it has a layout, and open_image() makes frames of those.
class Reader {
 public:
  virtual ~Reader() = default;

  // Of the first frame. Later pages of a TIFF may differ.
  virtual Shape shape() const = 0;
  virtual Metadata metadata() const { return {}; }

  // Nothing for a stream.
  virtual std::optional<int64_t> frames() const = 0;

  // What the user would not expect of the frames, such as pages that are left out.
  virtual std::vector<std::string> notes() const;

  virtual Layout layout() const { return {}; }

  // Decodes nothing but a clip. For one thread at a time; indices rise from call to call and stay below frames().
  virtual Place find(int64_t index) { return {shape(), index, metadata()}; }

  // `frame` has the place's shape. Threads may read different frames of a file at once, but a stream is read in
  // order. Returns false when a stream has ended.
  virtual bool read(const Place& place, Frame& frame) = 0;

  // Ends a stream after the whole frames that have been sent, also for a read that is waiting on another thread.
  virtual void interrupt() {}

  Frame read_first();
};

class Writer {
 public:
  virtual ~Writer() = default;

  // Called before the first frame.
  virtual void set_options(const WriteOptions& /*options*/) {}

  // The frame is no volume. A format keeps as much of the frame's metadata as it has a place for.
  virtual void write(const Frame& frame) = 0;

  // Called after at least one frame, and again only if it has failed.
  virtual void finish() {}

  // The caller cuts the last `count` frames off the file. All the frames have one shape and the same metadata.
  virtual void forget(int64_t /*count*/) {}

  // For a format whose frames cannot be cut off: after a failure, ends the file with those that fit, and counts them.
  virtual std::optional<int64_t> salvage() { return std::nullopt; }
};

enum class Holds { kOneFrame, kEqualFrames, kAnyFrames, kRecords };

struct Format {
  std::string_view name;

  // The first is given to new files. Unused places are empty, here and in `signatures`.
  std::array<std::string_view, 4> extensions;
  std::array<std::string_view, 6> signatures;

  Holds holds = Holds::kOneFrame;
  bool only_u8_and_u16 = false;

  // Null for raw, which needs a shape (see read_raw).
  std::unique_ptr<Reader> (*read)(File file, const ReadOptions& options) = nullptr;

  // Null for a format that is only read. `file` is empty and outlives the writer.
  std::unique_ptr<Writer> (*write)(const File& file) = nullptr;

  // For signatures so short that a text may start with one: whether the file's first bytes bear it out.
  bool (*confirms)(std::string_view start) = nullptr;

  // Throws an Error if it cannot hold frames of this shape, for a reason that the fields above do not give.
  void (*require_fit)(const Shape& shape, const WriteOptions& options) = nullptr;

  // What its frames are written as if the user names no format. Null for itself, or if it is only read, for PNG.
  const Format* kept_as = nullptr;

  bool is_table() const { return holds == Holds::kRecords; }
};

extern const Format kPng;
extern const Format kTiff;
extern const Format kJpeg;
extern const Format kBmp;
extern const Format kPnm;
extern const Format kNpy;
extern const Format kRaw;
extern const Format kMatrix;  // numbers as text, known by the extension alone

inline constexpr std::string_view kReadFormats = "PNG, TIFF, JPEG, BMP, PNM, NPY or video";

// Tables are not images: they have no reader or writer, and format_by_extension() does not know them.
extern const Format kCsv;
extern const Format kJsonLines;

// Refuses a header that claims more than its file can hold, before any memory is spent on the claim. `least_bytes` is
// what the image takes at the best compression that its format has.
void require_room(int64_t file_bytes, int64_t least_bytes, const Shape& shape);

// Throws if `file` starts again at `end`, where its picture ends: with the same first `signature_bytes`.
void require_no_second_picture(const File& file, int64_t end, size_t signature_bytes);

// Null if the path's extension belongs to no format.
const Format* format_by_extension(const std::string& path);

// Null unless the path's extension is that of a table.
const Format* table_format_by_extension(const std::string& path);

// Whether a folder's entry is meant as an image, readable or not.
bool looks_like_image(const std::string& path, const std::optional<RawLayout>& raw);

// The same for a clip, or a file in a format that is only named. They count in a folder that has no images.
bool looks_like_other_input(const std::string& path);

struct Image {
  const Format* format;
  std::unique_ptr<Reader> reader;
};

// Goes by content. A stream without `options.raw` is a clip, and this waits for its first frame.
Image open_image(const std::string& path, ReadOptions options);

}  // namespace dwell::cli
