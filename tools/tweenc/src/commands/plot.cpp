#include "command.hpp"
#include "plot/chart.hpp"
#include "plot/recording.hpp"
#include "simulation.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/load.hpp"
#include "support/log.hpp"

namespace tweenc {
namespace {

/// About two moments a pixel, and no more entities than a legend can tell apart.
constexpr RecordingDetail kPlotDetail{.mostMoments = 1200, .mostEntities = 24};

std::string picturePath(const Arguments& arguments) {
  std::string path = outputPath(arguments.value("--output"), arguments.value("FILE", "-"), ".svg");
  for (const std::string_view other : {".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}) {
    if (hasExtension(path, other)) throw UsageError("plot writes only SVG; give " + path + " the extension .svg");
  }
  return path;
}

int plotEases(const Arguments& arguments) {
  for (const Option& option : withSimulationOptions({})) {
    if (arguments.has(option.names)) throw UsageError(option.names + " has no meaning with --ease");
  }
  const std::string input = arguments.value("FILE", "-");
  const std::string output = picturePath(arguments);
  LoadedProgram loaded{.program = tween::Program()};
  if (arguments.has("FILE")) loaded = loadProgram(input, readFile(input));
  logDiagnostics(loaded.diagnostics);
  if (!loaded.program) return kBadInput;
  refuseToOverwrite(loaded.imports, {output});

  std::vector<NamedEase> eases;
  for (const std::string& text : arguments.values("--ease")) eases.push_back({text, easeOption(*loaded.program, text)});
  writeFile(output, drawEases(eases));
  return kSuccess;
}

int plot(const Arguments& arguments) {
  if (arguments.has("--ease")) return plotEases(arguments);
  if (!arguments.has("FILE")) throw UsageError("plot needs a FILE, or --ease");
  const std::string output = picturePath(arguments);
  const RunOptions options = runOptionsOf(arguments);
  const Simulation simulation = loadSimulation(arguments);
  if (!simulation.scene) return kBadInput;
  refuseToOverwrite(simulation.files, {output});

  const Recording recording = record(*simulation.scene, options, arguments.has("--fps"), kPlotDetail);
  writeFile(output, drawChart(recording, simulation.title, true).svg);
  return recording.ok ? kSuccess : kBadInput;
}

}  // namespace

Command plotCommand() {
  return {.name = "plot",
          .summary = "Draw each field over time, or an ease, as SVG",
          .options = withSimulationOptions(
              {option("FILE", {}, "A .tween, .twb or .scene file"),
               option("-o,--output", "OUT.svg", "Default: FILE with the extension .svg"),
               repeatable("--ease", "E", "Draw this curve, which may be one of FILE's. Repeatable")}),
          .examples = {"tweenc plot door.tween -o door.svg", "tweenc plot door.scene --duration 3s",
                       "tweenc plot --ease backOut --ease 'spring(0.4)' -o eases.svg"},
          .run = plot};
}

}  // namespace tweenc
