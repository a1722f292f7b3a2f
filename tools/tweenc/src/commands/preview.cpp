#include <chrono>
#include <map>
#include <thread>

#include "command.hpp"
#include "plot/recording.hpp"
#include "preview/page.hpp"
#include "simulation.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/log.hpp"

namespace tweenc {
namespace {

/// Smooth at a quarter of the speed, for two minutes.
constexpr RecordingDetail kPreviewDetail{.rate = 240, .mostMoments = 28'800, .mostEntities = 100};

/// Knows files by path and not by handle, since many editors save by putting a new file in the old one's place.
class Watcher {
 public:
  void watch(const std::string& path) { stamps_.try_emplace(path, stampOf(path)); }

  /// Returns once a file has changed and then been still for a moment, as a save may take several writes.
  void waitForChange() {
    while (!poll()) continue;
    while (poll()) continue;
  }

 private:
  bool poll() {
    std::this_thread::sleep_for(std::chrono::milliseconds(80));
    bool changed = false;
    for (auto& [path, stamp] : stamps_) {
      const FileStamp before = std::exchange(stamp, stampOf(path));
      changed = changed || stamp != before;
    }
    return changed;
  }

  std::map<std::string, FileStamp> stamps_;
};

struct Preview {
  const Arguments& arguments;
  std::string output;
  RunOptions options;
  Watcher watcher;

  /// The exit status; or nothing if the input has errors, and the page has been left as it was.
  std::optional<int> build() {
    const Simulation simulation = loadSimulation(arguments);
    for (const std::string& file : simulation.files) watcher.watch(file);
    if (!simulation.scene) return std::nullopt;
    refuseToOverwrite(simulation.files, {output});
    const Recording recording = record(*simulation.scene, options, arguments.has("--fps"), kPreviewDetail);
    writeFile(output, previewPage(recording, simulation.title, arguments.has("--watch")));
    return recording.ok ? kSuccess : kBadInput;
  }

  /// A file that is being edited is often wrong for a while, in any way at all.
  bool rebuild() {
    try {
      return build().has_value();
    } catch (const std::runtime_error& error) {
      logError(error.what());
      return false;
    }
  }
};

int preview(const Arguments& arguments) {
  const std::string input = arguments.value("FILE");
  Preview page{arguments, outputPath(arguments.value("--output"), input, ".html"), runOptionsOf(arguments)};
  if (!arguments.has("--watch")) return page.build().value_or(kBadInput);
  if (input == "-" || page.output == "-") throw UsageError("--watch needs files, not standard input or output");

  page.watcher.watch(input);
  for (bool written = page.build().has_value();; written = page.rebuild()) {
    logInfo((written ? "wrote " + page.output : page.output + " is unchanged") + "; watching (Ctrl+C stops)");
    page.watcher.waitForChange();
  }
}

}  // namespace

Command previewCommand() {
  return {.name = "preview",
          .summary = "Write a web page that plays a timeline or a scene",
          .options = withSimulationOptions({positional("FILE", "A .tween, .twb or .scene file"),
                                            option("-o,--output", "OUT.html", "Default: FILE with the extension .html"),
                                            flag("--watch", "Write it again on each save; an open page follows")}),
          .examples = {"tweenc preview door.tween -o door.html --watch",
                       "tweenc preview menu.tween --entities 5 --stagger 80ms"},
          .run = preview};
}

}  // namespace tweenc
