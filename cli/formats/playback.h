#pragma once

namespace dwell::cli {

// Not known if `over` is 0.
struct Ratio {
  int over = 0;
  int under = 1;

  explicit operator bool() const { return over != 0; }
  double value() const { return static_cast<double>(over) / under; }
  bool operator==(const Ratio&) const = default;
};

// How a player shows a frame.
struct Playback {
  Ratio rate;          // frames a second
  Ratio pixel_aspect;  // a pixel's width over its height
  int primaries = 2;   // these two are codes of ITU-T H.273, in which 2 is "unspecified"
  int transfer = 2;

  // Seconds since the frame that was read before it, if the rate does not tell. Otherwise 0.
  double interval = 0;

  // Of a clip as a whole, so without the interval.
  bool operator==(const Playback& other) const {
    return rate == other.rate && pixel_aspect == other.pixel_aspect && primaries == other.primaries &&
           transfer == other.transfer;
  }
};

}  // namespace dwell::cli
