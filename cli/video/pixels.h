// Between FFmpeg's pictures and dwell's frames.
#pragma once

#include "cli/frame.h"
#include "cli/video/ffmpeg.h"

namespace dwell::cli {

// The pixel format that lies in memory as a frame of this type and channels does, if any.
AVPixelFormat packed_format(const Shape& shape);

// As viewers show a frame of this EXIF orientation.
Shape upright_shape(Shape shape, int orientation);

// Of the frame that a picture is read as, before it is turned.
Shape shape_of_picture(const AVFrame& picture, bool palette_indices);

// The bits of a sample if those are 9 to 15 and are read as they are stored, and otherwise 0.
int unscaled_bits(const AVFrame& picture);

// With room for what swscale reads and writes beyond a row.
Owned<AVFrame> new_picture(AVPixelFormat format, const Shape& shape);

// Converts with the matrix and the range that each picture names. For one thread at a time.
class Converter {
 public:
  // `frame` has the upright shape.
  void read(const AVFrame& picture, int orientation, bool palette_indices, Frame& frame);

  // `picture` has the frame's upright size.
  void write(const Frame& frame, AVFrame& picture);

 private:
  void convert(const AVFrame& from, AVFrame& to, int flags);

  Owned<SwsContext> scaler_;
  std::array<int, 6> settings_{};  // that it was made for
};

}  // namespace dwell::cli
