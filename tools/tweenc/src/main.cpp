#include <CLI/CLI.hpp>

#include <filesystem>
#include <new>

#include "command.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"
#include "tween/diagnose.hpp"

namespace tweenc {
namespace {

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  commands.push_back(compileCommand());
  commands.push_back(checkCommand());
  commands.push_back(inspectCommand());
  commands.push_back(simulateCommand());
  commands.push_back(plotCommand());
  commands.push_back(previewCommand());
  commands.push_back(fmtCommand());
  commands.push_back(lspCommand());
  commands.push_back(importCommand());
  return commands;
}

constexpr const char* kFooter = R"(Examples:
  tweenc simulate door.tween --at 0,0.25,0.5
  tweenc preview door.tween -o door.html --watch
  tweenc compile door.tween -o door.twb

'tweenc COMMAND --help' describes a command. '-' is standard input or output.
Exit status: 0 success, 1 the input is wrong or an expectation failed, 2 the command line is wrong.)";

std::string keyOf(const Option& option) { return option.names.substr(option.names.rfind(',') + 1); }

void declare(CLI::App& parser, const Option& option) {
  if (option.kind == Option::Kind::kFlag) {
    parser.add_flag(option.names)->description(option.help);
    return;
  }
  CLI::Option* added = parser.add_option(option.names)->description(option.help);
  added->type_name(option.placeholder)->required(option.required);
  if (option.names.starts_with('-') || option.kind == Option::Kind::kList) added->take_all();
  if (!option.names.starts_with('-') && option.kind == Option::Kind::kList) added->expected(1, -1)->allow_extra_args();
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
  for (const Option& option : command.options) declare(*parser, option);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  parser->footer(footer);
}

Arguments argumentsOf(const CLI::App& parser, const Command& command) {
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : command.options) {
    const std::string key = keyOf(option);
    given[key] = parser.get_option(key)->results();
    if (option.kind == Option::Kind::kValue && given[key].size() > 1) throw UsageError(key + " is given twice");
  }
  return Arguments(std::move(given));
}

/// The parser's own message for an unknown word is about whatever it missed as a result.
std::string explain(const CLI::App& app, const std::vector<Command>& commands, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return error.what();
  const std::string& word = unknown.front();
  const bool isOption = word.size() > 1 && word.starts_with('-');
  const auto chosen = app.get_subcommands();
  if (!isOption && !chosen.empty()) return quote(word) + " is one argument too many";
  if (hasExtension(word, ".tween") || hasExtension(word, ".twb") || hasExtension(word, ".scene")) {
    return "a command comes before the file, as in 'tweenc simulate " + word + "'";
  }

  std::vector<std::string> known;
  for (const Command& command : commands) {
    if (chosen.empty()) known.push_back(command.name);
    if (!app.got_subcommand(command.name)) continue;
    for (const Option& option : command.options) known.push_back(keyOf(option));
  }
  const std::vector<std::string_view> candidates(known.begin(), known.end());
  const auto nearest = tween::nearestName(word, candidates);
  return std::string("there is no ") + (isOption ? "option" : "command") + " " + quote(word) +
         (nearest ? "; did you mean " + quote(*nearest) + "?" : "");
}

int dispatch(std::vector<std::string> words) {
  CLI::App app("Compiles, checks and plays animation timelines written in the tween language.", "tweenc");
  app.allow_windows_style_options(false);  // Else on Windows /art/door.tween would be an option.
  app.set_version_flag("--version", "tweenc " TWEEN_VERSION, "Print the version and exit");
  const CLI::Option* verbose = app.add_flag("-v,--verbose")->description("Also say what is being done");
  const CLI::Option* quiet = app.add_flag("-q,--quiet")->description("Report errors only");
  app.require_subcommand(0, 1)->fallthrough()->footer(kFooter);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  const std::vector<Command> commands = allCommands();
  for (const Command& command : commands) declare(app, command);

  try {
    std::reverse(words.begin(), words.end());  // The parser takes them from the back.
    app.parse(words);
  } catch (const CLI::CallForVersion& version) {
    writeOutput(std::string(version.what()) + "\n");
    return kSuccess;
  } catch (const CLI::Success&) {
    writeOutput(app.help());
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    throw UsageError(explain(app, commands, error));
  }

  if (*quiet && *verbose) throw UsageError("--quiet and --verbose cannot both be given");
  setVerbosity(*quiet ? Verbosity::kQuiet : *verbose ? Verbosity::kVerbose : Verbosity::kNormal);
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run(argumentsOf(*app.get_subcommand(command.name), command));
  }
  writeError(app.help());
  return kBadUsage;
}

int run(std::vector<std::string> words) {
  prepareStreams();
  try {
    const int status = dispatch(std::move(words));
    flushOutput();
    return status;
  } catch (const UsageError& error) {
    logError(error.what());
    writeError("Try 'tweenc --help' or 'tweenc COMMAND --help'.\n");
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    logError("out of memory");
  } catch (const std::exception& error) {
    logError(error.what());
  }
  return kBadInput;
}

}  // namespace
}  // namespace tweenc

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const std::u8string word = std::filesystem::path(argv[i]).u8string();
    words.emplace_back(word.begin(), word.end());
  }
  return tweenc::run(std::move(words));
}
#else
int main(int argc, char** argv) { return tweenc::run({argv + std::min(argc, 1), argv + argc}); }
#endif
