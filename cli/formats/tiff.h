#pragma once

#include <optional>

#include "cli/formats/calibration.h"
#include "cli/formats/format.h"
#include "cli/formats/palette.h"
#include "cli/formats/tiff_cursor.h"

namespace dwell::cli {

// Where the pixels of a file that dwell writes start: after room for either header.
inline constexpr int64_t kTiffPixelsOffset = 16;

std::unique_ptr<Writer> write_tiff(const File& file);

// Whether a photometric interpretation is a camera's mosaic, or DNG's linear raw.
inline bool is_sensor_data(uint64_t photometric) {
  constexpr uint64_t kLinearRaw = 34892;
  return photometric == PHOTOMETRIC_CFA || photometric == kLinearRaw;
}

// What the samples of all a file's pages stand for.
struct TiffMeaning {
  bool indices = false;     // a palette is not applied
  bool measured = false;    // nor is min-is-white, nor the scaling of under 8 bits: all three are for display
  bool from_numpy = false;  // then one bit of min-is-white is a bool
  Calibration calibration;
};

// Decodes the page of a cursor, whatever its layout. Both arguments outlive it.
class TiffPage {
 public:
  // Throws if dwell has no type for the page's samples, or if the file is too short for them.
  TiffPage(const TiffCursor& cursor, const TiffMeaning& meaning);

  const Shape& shape() const { return shape_; }
  Metadata metadata(int orientation) const;

  // `frame` has that shape.
  void read(Frame& frame) const;

 private:
  void require_codec(int photometric) const;
  void require_room_in(int64_t file_bytes) const;
  void read_blocks(Frame& frame) const;
  void place_row(const uint8_t* row, int64_t count, int64_t step, uint8_t* out) const;
  void adjust_levels(Frame& frame) const;

  TIFF* tiff_;
  const Calibration& calibration_;
  int bits_;
  Shape stored_;
  bool inverts_ = false;
  bool scales_ = false;  // from under 8 bits
  std::optional<Palette> palette_;
  Shape shape_;
};

}  // namespace dwell::cli
