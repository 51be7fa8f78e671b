// The levels of Yen, of Zack's triangle and of Li, from one channel's histogram. NVRTC compiles this file too.
//
// All threads of a `Team` call these together. Each has the bins from `first` to `end`, whose samples `count(bin)`
// gives. `sum(own)` adds up what they all give it, and `sum_before(own)` what the earlier ones do.
#pragma once

#include "base/portable/bins.h"

namespace dwell::measure {

enum class LevelRule { kYen, kTriangle, kLi };  // in the order of ir::Reduce::Kind

// Of the bins for which `score` gives 0 or more.
template <class Team, class Score>
DWELL_MATH Split best_bin(const Team& team, const Score& score) {
  Split best;
  for (unsigned bin = team.first; bin < team.end; ++bin) best = best + score(bin);
  return team.sum(best);
}

template <class Team>
DWELL_MATH Split yen_split(const Team& team) {
  const auto squares = [&](unsigned bin) { return Mass{team.count(bin), Unsigned{team.count(bin)} * team.count(bin)}; };
  Mass own;
  for (unsigned bin = team.first; bin < team.end; ++bin) own = own + squares(bin);
  const Mass all = team.sum(own);
  Mass darker = team.sum_before(own);
  return best_bin(team, [&](unsigned bin) -> Split {
    if (team.count(bin) == 0) return {};
    darker = darker + squares(bin);
    if (darker.first == all.first) return {0, bin};
    const double pairs = static_cast<double>(darker.first) * (all.first - darker.first);
    return {pairs * pairs / (static_cast<double>(darker.second) * static_cast<double>(all.second - darker.second)),
            bin};
  });
}

template <class Team>
DWELL_MATH Split lowest_bin(const Team& team) {
  return best_bin(team, [&](unsigned bin) { return team.count(bin) != 0 ? Split{0, bin} : Split{}; });
}

template <class Team>
DWELL_MATH Split triangle_split(const Team& team) {
  const auto filled = [&](unsigned bin, double score) { return team.count(bin) != 0 ? Split{score, bin} : Split{}; };
  const Split peak = best_bin(team, [&](unsigned bin) { return filled(bin, team.count(bin)); });
  const unsigned low = lowest_bin(team).bin;
  const unsigned high = best_bin(team, [&](unsigned bin) { return filled(bin, bin); }).bin;
  if (low == high) return peak;
  const bool falls = peak.bin - low < high - peak.bin;
  const unsigned width = falls ? high - peak.bin : peak.bin - low;
  const Split furthest = best_bin(team, [&](unsigned bin) {
    constexpr double kAboveZero = 0x1p49;  // keeps each score positive, and exact
    const unsigned from_foot = falls ? high - bin : bin - low;
    return from_foot < width
               ? Split{peak.score * from_foot - static_cast<double>(width) * team.count(bin) + kAboveZero, from_foot}
               : Split{};
  });
  return {0, falls ? high - furthest.bin : low + furthest.bin};
}

// As a bin's number with a fraction, or NaN. It stops when a round moves it by no more than `tolerance`.
template <class Team>
DWELL_MATH double li_level(const Team& team, double tolerance) {
  constexpr int kMostRounds = 1 << 16;  // it moves one way, so there are fewer
  const unsigned low = lowest_bin(team).bin;
  const auto up_to = [&](double level) {
    Mass own;
    for (unsigned bin = team.first < low ? low : team.first; bin < team.end && bin - low <= level; ++bin)
      own = own + mass_of(bin - low, team.count(bin));
    return team.sum(own);
  };
  const Mass all = up_to(math::infinity<double>());
  double level = static_cast<double>(all.second) / all.first;
  for (int round = 0; all.second != 0 && round < kMostRounds; ++round) {
    const Mass darker = up_to(level);
    const double dark = static_cast<double>(darker.second) / darker.first;
    const double bright = static_cast<double>(all.second - darker.second) / (all.first - darker.first);
    const double before = level;
    level = (dark - bright) / (math::log(dark) - math::log(bright));
    if (math::magnitude(level - before) <= tolerance) break;
  }
  return level + low;
}

// `bins` are those of level_of.
template <class T, class Team>
DWELL_MATH double level_by(LevelRule rule, const Team& team, const Bins& bins) {
  if (rule != LevelRule::kLi)
    return level_of<T>(rule == LevelRule::kYen ? yen_split(team) : triangle_split(team), bins);
  if (sizeof(T) <= 2) return li_level(team, 0.5) + lowest<T>();
  const double level = li_level(team, kFloating<T> ? 0 : 0.5 / bins.step);
  return level != level || bins.distinct() ? level * bins.step + bins.low : bins.high;
}

}  // namespace dwell::measure
