#include "command.hpp"
#include "report/printer.hpp"
#include "simulation.hpp"
#include "support/failure.hpp"
#include "support/format.hpp"

namespace tweenc {
namespace {

int simulate(const Arguments& arguments) {
  const std::string format = arguments.value("--format", "table");
  if (format != "table" && format != "csv" && format != "json") {
    throw UsageError("--format " + quote(format) + ": this must be table, csv or json");
  }
  const RunOptions options = runOptionsOf(arguments);
  const Simulation simulation = loadSimulation(arguments);
  if (!simulation.scene) return kBadInput;

  const Scene& scene = *simulation.scene;
  const std::unique_ptr<Printer> printer = format == "csv"    ? csvPrinter(scene)
                                           : format == "json" ? jsonPrinter(scene)
                                                              : tablePrinter(scene, options);
  const RunOutcome outcome = runAndReport(scene, options, {printer.get()});
  printer->finish();
  return outcome.ok ? kSuccess : kBadInput;
}

}  // namespace

Command simulateCommand() {
  return {.name = "simulate",
          .summary = "Play a timeline or a scene on the VM, and print the values and events",
          .options = withSimulationOptions({positional("FILE", "A .tween, .twb or .scene file"),
                                            option("--format", "table|csv|json", "Default: table")}),
          .examples = {"tweenc simulate door.tween --fps 10",
                       "tweenc simulate door.tween --timeline open --arg 'target=(300, 0)' --at 0.25,0.5",
                       "tweenc simulate menu.tween --entities 5 --stagger 80ms --format csv",
                       "tweenc simulate door.scene --format json"},
          .run = simulate};
}

}  // namespace tweenc
