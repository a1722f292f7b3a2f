#include "simulation.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "scene/builder.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"

namespace tweenc {
namespace {

using tween::Time;

constexpr double kMaxFps = 1e6;
constexpr double kMaxEntities = 1e7;
constexpr double kMaxSeconds = 100 * 365 * 86400.0;

/// A scene says these things for itself.
constexpr std::array kPlayOptions = {"--timeline", "--arg", "--set", "--speed", "--delay", "--entities", "--stagger"};

[[noreturn]] void refuse(std::string_view option, std::string_view text, const std::string& why) {
  throw UsageError(std::string(option) + " " + quote(text) + ": " + why);
}

/// Reads an option's value as a line of a scene would be read.
template <class Read>
auto readOption(std::string_view option, std::string_view text, const Read& read) {
  LineReader reader({option, 1, text});
  try {
    auto value = read(reader);
    reader.expectEnd();
    return value;
  } catch (const LineError& error) {
    if (error.diagnostics.empty()) refuse(option, text, "this cannot be read");
    const tween::Diagnostic& first = error.diagnostics.front();
    refuse(option, text, first.message + (first.fix.empty() ? "" : "; " + first.fix));
  }
}

std::string_view trimmed(std::string_view text) { return LineReader({{}, 1, text}).rest().text; }

double numberOption(const Arguments& arguments, const std::string& option, double fallback) {
  if (!arguments.has(option)) return fallback;
  const std::string text = arguments.value(option);
  if (const std::optional<double> plain = parseNumber(text)) return *plain;
  return readOption(option, text, [](LineReader& reader) { return reader.number(tween::ValueParser()); });
}

Time parseTime(std::string_view option, std::string_view text) {
  if (const std::optional<double> seconds = parseNumber(trimmed(text))) {
    if (*seconds < 0) refuse(option, text, "this time cannot be negative");
    if (*seconds > kMaxSeconds) refuse(option, text, "this time is past the limit of 100 years");
    return *seconds;
  }
  return readOption(option, text, [](LineReader& reader) { return reader.nonNegativeTime(tween::ValueParser()); });
}

Time timeOption(const Arguments& arguments, const std::string& option) {
  return parseTime(option, arguments.value(option, "0"));
}

std::vector<Time> momentsOf(const Arguments& arguments) {
  std::vector<Time> moments;
  for (const std::string_view list : arguments.values("--at")) {
    for (std::size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
      end = std::min(list.find(',', begin), list.size());
      moments.push_back(parseTime("--at", list.substr(begin, end - begin)));
    }
  }
  std::ranges::sort(moments);
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  return moments;
}

std::size_t entityCount(const Arguments& arguments) {
  const double count = numberOption(arguments, "--entities", 1);
  if (count < 1 || count > kMaxEntities || count != std::floor(count)) {
    refuse("--entities", arguments.value("--entities"), "this must be a whole number from 1 to 10,000,000");
  }
  return static_cast<std::size_t>(count);
}

tween::Timeline chooseTimeline(const tween::Program& program, const Arguments& arguments) {
  const std::vector<std::string_view> names = timelineNames(program);
  const std::string file = displayName(arguments.value("FILE"));
  if (names.empty()) throw Failure(file + " has no timeline to play");
  const std::string name = arguments.value("--timeline", std::string(names.back()));
  if (tween::Timeline timeline = program.timeline(name)) return timeline;
  refuse("--timeline", name,
         file + " has no such timeline; " + suggest(name, names, "'tweenc inspect' lists those that it has"));
}

/// Reads `NAME=VALUE`, giving `read` the name and a reader of the value.
template <class Read>
auto readAssignment(std::string_view option, std::string_view text, const Read& read) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) refuse(option, text, "write it as NAME=VALUE");
  return readOption(option, text, [&](LineReader& reader) {
    reader.skipTo(equals + 1);
    return read(Word{trimmed(text.substr(0, equals)), 0}, reader);
  });
}

Scene sceneOfOptions(const tween::Program& program, const tween::Timeline& timeline, const Arguments& arguments) {
  const Library library(program);
  SceneBuilder builder;
  builder.declare(program);
  action::Play play{
      .timeline = timeline,
      .handle = 0,
      .options = {.speed = numberOption(arguments, "--speed", 1), .delay = timeOption(arguments, "--delay")},
      .count = entityCount(arguments),
      .stagger = timeOption(arguments, "--stagger")};
  for (std::size_t i = 0; i < play.count; ++i) {
    builder.entities.add("e" + std::to_string(i));
    builder.handles.add("p" + std::to_string(i));
  }

  Scene scene{.versions = {{.programs = {program}}}};
  for (const std::string& text : arguments.values("--set")) {
    PropertyValue value = readAssignment("--set", text, [&](const Word& name, LineReader& reader) {
      return builder.readValueToSet(name, reader, {&library});
    });
    scene.commands.push_back({Time(), {action::Set{0, play.count, std::move(value)}}});
  }
  for (const std::string& text : arguments.values("--arg")) {
    action::Argument argument = readAssignment("--arg", text, [&](const Word& name, LineReader& reader) {
      return builder.readArgument(name, reader, timeline, library);
    });
    if (std::ranges::count(play.arguments, argument.name, &action::Argument::name) > 0) {
      refuse("--arg", text, quote(argument.name) + " is given twice");
    }
    play.arguments.push_back(std::move(argument));
  }
  if (const tween::ParameterInfo* missing = builder.completeArguments(play)) {
    const std::string name(missing->name);
    throw UsageError(quote(timeline.name()) + " needs an argument for " + quote(name) + ", of type " +
                     std::string(nameOf(missing->type)) + "; give it with --arg " + name + "=VALUE");
  }
  scene.commands.push_back({Time(), {std::move(play)}});
  builder.finish(scene);
  return scene;
}

class Reporter : public Observer {
 public:
  Reporter() = default;
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() override { showStatus({}); }

  void problem(const tween::Diagnostic& diagnostic) override {
    diagnostic.location.file.empty() ? logWarning(diagnostic.message) : logDiagnostic(diagnostic);
  }

  void progress(Time now, Time limit) override {
    if (!showsProgress_ || Clock::now() < nextStatus_) return;
    nextStatus_ = Clock::now() + std::chrono::milliseconds(100);
    const double share = limit > Time() ? now.seconds() / limit.seconds() : 1;
    showStatus("simulating: " + fixed(100 * share, 0) + "% (" + fixed(now.seconds(), 1) + "s of " +
               fixed(limit.seconds(), 1) + "s)");
  }

 private:
  using Clock = std::chrono::steady_clock;
  bool showsProgress_ = isTerminal(Stream::kError) && !isQuiet();
  Clock::time_point nextStatus_ = Clock::now() + std::chrono::milliseconds(500);
};

}  // namespace

std::vector<Option> withSimulationOptions(std::vector<Option> own) {
  own.insert(own.end(), {option("--timeline", "NAME", "The timeline to play, on e0 as p0. Default: the file's last"),
                         repeatable("--arg", "NAME=VALUE", "An argument, written as in the language. Repeatable"),
                         repeatable("--set", "PROPERTY=VALUE", "A first value. Repeatable"),
                         option("--speed", "X", "Default: 1. Negative plays backwards"),
                         option("--delay", "T", "Wait before starting. A bare time is in seconds"),
                         option("--entities", "N", "Play on e0, e1 and so on, as p0, p1 and so on"),
                         option("--stagger", "T", "Start each entity this much after the one before"),
                         option("--fps", "X", "Ticks a second. Default: 60"),
                         option("--duration", "T", "Default: until nothing is left to do, or 10s of something endless"),
                         repeatable("--at", "T,T,...", "Show only these moments")});
  return own;
}

RunOptions runOptionsOf(const Arguments& arguments) {
  RunOptions options{.fps = numberOption(arguments, "--fps", 60), .at = momentsOf(arguments)};
  if (options.fps <= 0 || options.fps > kMaxFps) {
    refuse("--fps", arguments.value("--fps"), "this must be above 0 and at most 1e6");
  }
  if (!arguments.has("--duration")) return options;
  const Time duration = timeOption(arguments, "--duration");
  if (!options.at.empty() && options.at.back() > duration) {
    refuse("--duration", arguments.value("--duration"), "this ends before the last moment of --at");
  }
  options.duration = duration;
  return options;
}

tween::Ease easeOption(const tween::Program& program, const std::string& text) {
  return readOption("--ease", text, [&](LineReader& reader) {
    return reader.take(tween::ValueParser(program).value(tween::Type::kEase, reader.line())).ease();
  });
}

Simulation loadSimulation(const Arguments& arguments) {
  const std::string path = arguments.value("FILE");
  const std::string bytes = readFile(path);
  if (isScene(path, bytes)) {
    for (const std::string option : kPlayOptions) {
      if (arguments.has(option)) throw UsageError(option + " is for a .tween or .twb file; a scene says what it plays");
    }
    ParsedScene parsed = parseScene(bytes, path);
    logDiagnostics(parsed.diagnostics);
    parsed.files.push_back(path);
    return {std::move(parsed.scene), fromPath(toPath(displayName(path)).stem()), std::move(parsed.files)};
  }
  LoadedProgram loaded = loadProgram(path, bytes);
  logDiagnostics(loaded.diagnostics);
  loaded.imports.push_back(path);
  if (!loaded.program) return {.files = std::move(loaded.imports)};
  const tween::Timeline timeline = chooseTimeline(*loaded.program, arguments);
  logDebug("playing " + quote(timeline.name()));
  return {sceneOfOptions(*loaded.program, timeline, arguments), std::string(timeline.name()),
          std::move(loaded.imports)};
}

RunOutcome runAndReport(const Scene& scene, const RunOptions& options, std::vector<Observer*> observers) {
  Reporter reporter;
  observers.push_back(&reporter);
  return runScene(scene, options, observers);
}

}  // namespace tweenc
