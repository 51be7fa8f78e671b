#include "cli/job/recording.h"

#include <set>

#include "cli/errors.h"
#include "cli/messages.h"
#include "cli/output/signals.h"
#include "cli/text.h"

namespace dwell::cli {

bool record_stream(const std::function<void()>& job, const Destinations& destinations, Publisher& publisher,
                   const Tally& tally, bool only_last) {
  std::set<std::string> failures;  // one can come by two ways
  const auto succeeds = [&](const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const UsageError&) {
      throw;  // found by the second frame
    } catch (const std::exception& failure) {
      if (failures.insert(failure.what()).second) say("{}", failure.what());
      return false;
    }
  };
  const bool whole = succeeds(job);
  succeeds([&] { publisher.finish(); });

  Folders folders;
  std::vector<int64_t> kept;
  for (const auto& destination : destinations) {
    kept.push_back(publisher.named(kept.size()));
    const std::unique_ptr<OutputFile> file = destination->finish();
    if (!file) continue;
    succeeds([&] {
      if (!whole || !succeeds([&] { file->seal(); })) file->salvage();
      if (file->frames() > 0) file->take_name(folders);
      kept.back() = file->frames();
    });
  }
  succeeds([&] { sync_folders(folders); });

  const bool cut_short = !failures.empty() || GentleStop::asked() || (tally.failures > 0 && tally.frames > 0);
  for (size_t i = 0; cut_short && i < kept.size(); ++i) {
    say("{}: kept {}", destinations[i]->name(),
        only_last && kept[i] > 0 ? "the last of " + counted(tally.frames, "frame") : counted(kept[i], "frame"));
  }
  return failures.empty();
}

}  // namespace dwell::cli
