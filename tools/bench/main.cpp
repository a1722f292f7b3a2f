#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "report.hpp"

namespace {

int run(int argc, char** argv) {
  bench::Options options;
  CLI::App app("Times the VM beside its baselines, and checks the values that it gives.", "tween-bench");
  app.add_flag("--json", options.json, "Just the five workloads and a game's frames, as JSON");
  app.add_option("--seconds", options.seconds, "How long to time each workload for")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_option("--only", options.only, "Just these rows")->delimiter(',')->check(CLI::IsMember(bench::rowNames()));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  bench::report(options);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tween-bench: %s\n", error.what());
    return 1;
  }
}
