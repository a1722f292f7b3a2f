#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <memory>

#include "support/terminal.hpp"

namespace tweenc {
namespace {

spdlog::logger makeLogger() {
  const auto mode = wantsColor(Stream::kError) ? spdlog::color_mode::always : spdlog::color_mode::never;
  spdlog::logger made("tweenc", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(mode));
  made.set_formatter(
      std::make_unique<spdlog::pattern_formatter>("%n: %^%l%$: %v", spdlog::pattern_time_type::local, "\n"));
  return made;
}

spdlog::logger& logger() {
  static spdlog::logger instance = makeLogger();
  return instance;
}

void log(spdlog::level::level_enum level, std::string_view message) {
  if (!logger().should_log(level)) return;
  showStatus({});
  logger().log(level, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace

void setVerbosity(Verbosity verbosity) {
  switch (verbosity) {
    case Verbosity::kQuiet: return logger().set_level(spdlog::level::err);
    case Verbosity::kNormal: return logger().set_level(spdlog::level::info);
    case Verbosity::kVerbose: return logger().set_level(spdlog::level::debug);
  }
}

bool isQuiet() { return !logger().should_log(spdlog::level::warn); }

void logDebug(std::string_view message) { log(spdlog::level::debug, message); }
void logInfo(std::string_view message) { log(spdlog::level::info, message); }
void logWarning(std::string_view message) { log(spdlog::level::warn, message); }
void logError(std::string_view message) { log(spdlog::level::err, message); }

void logDiagnostic(const tween::Diagnostic& diagnostic) {
  if (diagnostic.severity == tween::Severity::kWarning && isQuiet()) return;
  writeError(tween::render(diagnostic, {.color = wantsColor(Stream::kError)}));
}

void logDiagnostics(std::span<const tween::Diagnostic> diagnostics) {
  for (const tween::Diagnostic& diagnostic : diagnostics) logDiagnostic(diagnostic);
}

}  // namespace tweenc
