#include "command.hpp"
#include "embed/cpp_header.hpp"
#include "embed/depfile.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/load.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"

namespace tweenc {
namespace {

/// The files to write. An empty path is one that was not asked for.
struct Outputs {
  std::string bytecode;
  std::string header;
  std::string depfile;
};

Outputs outputsOf(const Arguments& arguments, const std::string& input) {
  const auto ifGiven = [&](const std::string& name, std::string_view extension) {
    return arguments.has(name) ? outputPath(arguments.value(name), input, extension) : std::string();
  };
  Outputs outputs{ifGiven("--output", ".twb"), ifGiven("--header", ".hpp"), ifGiven("--depfile", ".d")};
  if (outputs.bytecode.empty() && outputs.header.empty()) outputs.bytecode = outputPath({}, input, ".twb");

  if (isSameFile(outputs.bytecode, outputs.header) || isSameFile(outputs.depfile, outputs.bytecode) ||
      isSameFile(outputs.depfile, outputs.header)) {
    throw UsageError("-o, --header and --depfile must each name a different file");
  }
  if (outputs.bytecode == "-" && isTerminal(Stream::kOutput)) {
    throw UsageError("bytecode is not text; name a file with -o");
  }
  if (!outputs.depfile.empty() && (outputs.bytecode == "-" || outputs.header == "-")) {
    throw UsageError("--depfile needs outputs that are files, not standard output");
  }
  return outputs;
}

double toleranceOf(const Arguments& arguments) {
  const std::string text = arguments.value("--tolerance", "0");
  const std::optional<double> tolerance = parseNumber(text);
  if (!tolerance || *tolerance < 0)
    throw UsageError("--tolerance takes a number, 0 or more, such as 0.001; not '" + text + "'");
  return *tolerance;
}

int compile(const Arguments& arguments) {
  const std::string input = arguments.value("FILE");
  const Outputs outputs = outputsOf(arguments, input);

  const double tolerance = toleranceOf(arguments);
  const std::string given = readFile(input);
  if (tolerance > 0 && isBytecode(input, given)) throw UsageError("--tolerance needs source, and this is bytecode");

  const LoadedProgram loaded = loadProgram(input, given, tolerance);
  logDiagnostics(loaded.diagnostics);
  if (!loaded.program) return kBadInput;
  refuseToOverwrite(loaded.imports, {outputs.bytecode, outputs.header, outputs.depfile});

  // First, so that a failure here does not leave an output that looks up to date.
  if (!outputs.depfile.empty()) {
    std::vector<std::string> sources = loaded.imports;
    if (input != "-") sources.insert(sources.begin(), input);
    writeFile(outputs.depfile, depfile({outputs.header, outputs.bytecode}, sources));
  }
  if (!outputs.header.empty()) {
    const std::string& named = outputs.header == "-" ? input : outputs.header;
    writeFile(outputs.header, cppHeader(*loaded.program, fromPath(toPath(named).filename())));
  }
  if (!outputs.bytecode.empty()) {
    const auto bytes = loaded.program->bytes();
    writeFile(outputs.bytecode, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    logDebug("wrote " + outputs.bytecode + ": " + counted(loaded.program->timelines().size(), "timeline") + ", " +
             counted(bytes.size(), "byte"));
  }
  if (arguments.has("--tolerance"))
    logInfo(counted(loaded.program->bytes().size(), "byte") + ", worst error " +
            exact(static_cast<float>(loaded.worstError)));
  return kSuccess;
}

}  // namespace

Command compileCommand() {
  return {
      .name = "compile",
      .summary = "Write the bytecode for all of a file's timelines",
      .options = {positional("FILE", "A .tween file"),
                  option("-o,--output", "OUT.twb", "Default: FILE with the extension .twb, unless --header is given"),
                  option("--header", "OUT.hpp", "Write a C++ header with the bytecode and constants for its names"),
                  option("--depfile", "OUT.d", "Write a Make rule that lists FILE and its imports"),
                  option("--tolerance", "X",
                         "Drop and round the keys of clips, keeping each field within X of its value")},
      .examples = {"tweenc compile door.tween", "tweenc compile door.tween -o assets/door.twb",
                   "tweenc compile door.tween --header door.hpp --depfile door.d",
                   "tweenc compile door.tween --tolerance 0.001"},
      .run = compile};
}

}  // namespace tweenc
