#include "targets.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include "examples.hpp"
#include "format/serialize.hpp"
#include "game.hpp"
#include "scene/runner.hpp"
#include "support/failure.hpp"
#include "tween/disassemble.hpp"
#include "tween/editor.hpp"

namespace tween::fuzz {
namespace {

// From the size alone, so that a small change to an input leaves the host doing the same.
unsigned seedOf(Bytes input) { return static_cast<unsigned>(input.size()); }

/// Imports reach the standard library, and no other file.
CompileOptions withoutFiles() {
  return {.readImport = [](const std::string&) -> Result<std::string> {
    return Error(ErrorCode::kNotFound, "there is no such file");
  }};
}

/// The bytecode without its line numbers. Empty if the source has errors.
std::vector<std::uint8_t> meaningOf(std::string_view source) {
  const std::vector<std::uint8_t> bytes = compile(source, withoutFiles()).bytes;
  Result<format::Module> decoded = format::decode(bytes);
  if (!decoded) return {};
  format::Module module = *std::move(decoded);
  for (format::Timeline& timeline : module.timelines) {
    timeline.location.line = 0;
    for (format::Instruction& instruction : timeline.instructions) instruction.location.line = 0;
    for (format::Emit& emit : timeline.emits) emit.location.line = 0;
  }
  return format::encode(module);
}

/// Ends a scene that is long, as any scene may be.
class Budget : public tweenc::Observer {
 public:
  struct Spent {};

  void problem(const Diagnostic& diagnostic) override { render(diagnostic); }
  void progress(Time /*now*/, Time /*limit*/) override {
    if (--ticks_ == 0) throw Spent();
  }

 private:
  int ticks_ = 200;
};

tweenc::LoadedProgram loadExample(const std::string& path) {
  const auto found = examplePrograms().find(path);
  if (found == examplePrograms().end()) throw tweenc::Failure("there is no such example");
  return {.program = found->second};
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", std::string(promise).c_str());
  std::abort();
}

bool fuzzSource(Bytes input) {
  const Compilation compilation = compile(asText(input), withoutFiles());
  bool hasError = false;
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    hasError |= diagnostic.severity == Severity::kError;
    require(!diagnostic.message.starts_with("internal error"), render(diagnostic));
  }
  require(compilation.ok() != hasError, "there is either bytecode or an error");
  if (!compilation) return false;
  const Program program = Program::load(compilation.bytes).value();
  disassemble(program, {.source = asText(input)});
  exercise(program, seedOf(input));
  return true;
}

bool fuzzEditor(Bytes input) {
  const std::string_view source = asText(input);
  const auto lines = static_cast<std::uint32_t>(std::count(source.begin(), source.end(), '\n'));
  const editor::Position position{seedOf(input) % (lines + 3), seedOf(input) % 37};
  editor::complete(source, position, withoutFiles());
  editor::lookUp(source, position, withoutFiles());
  editor::outline(source, withoutFiles());

  const std::optional<std::string> text = editor::format(source, "").text;
  if (!text) return false;
  require(editor::format(*text, "").text == text, "formatting is stable on its own output");
  require(meaningOf(*text) == meaningOf(source), "formatting keeps the bytecode");
  return true;
}

bool fuzzScene(Bytes input) {
  const tweenc::ParsedScene parsed = tweenc::parseScene(asText(input), "fuzz.scene", loadExample);
  for (const Diagnostic& diagnostic : parsed.diagnostics) render(diagnostic);
  if (!parsed.scene) return false;
  Budget budget;
  try {
    tweenc::runScene(*parsed.scene, {.fps = 7, .vm = {.maxEventsPerTick = 200, .handleSeed = 1}}, {&budget});
  } catch (const Budget::Spent&) {
    return true;
  }
  return true;
}

bool fuzzBytecode(Bytes input) {
  const Result<Program> program =
      Program::load(format::seal({format::kBytecodeEnvelope.magic, bytecodeVersionOf(input), "bytecode"}, input));
  if (!program) return false;
  disassemble(*program);
  exercise(*program, seedOf(input));
  return true;
}

std::size_t programPrefix(Bytes input) {
  if (input.size() < format::kHeaderSize) return input.size();
  std::uint64_t size = 0;
  for (std::size_t i = 0; i < 4; ++i) size |= std::uint64_t{input[8 + i]} << 8 * i;
  return std::min<std::uint64_t>(format::kHeaderSize + size + format::kChecksumSize, input.size());
}

bool fuzzSnapshot(Bytes input) {
  const std::size_t prefix = programPrefix(input);
  const Result<Program> program = Program::load(input.first(prefix));
  if (!program) return false;
  Game game(*program, seedOf(input));
  game.start(program->timelineAt(0));
  const std::vector<std::uint8_t> before = game.vm().save().value();

  const Bytes contents = input.subspan(prefix);
  const format::Envelope envelope{
      {before[0], before[1], before[2], before[3]}, snapshotVersionOf(contents), "snapshot"};
  if (!game.vm().restore(format::seal(envelope, contents), *program)) {
    require(game.vm().save().value() == before, "a snapshot that is refused changes nothing");
    return false;
  }
  game.act(8);
  game.start(program->timelines().empty() ? Timeline() : program->timelines().back());
  game.act(4);
  game.vm().restore(game.vm().save().value(), *program).value();
  game.vm().reload(*program, *program).value();
  game.act(2);
  return true;
}

}  // namespace tween::fuzz
