#include "support/load.hpp"

#include <span>

#include "support/failure.hpp"
#include "support/files.hpp"
#include "tween/compiler.hpp"

namespace tweenc {
namespace {

tween::Program verify(const std::string& path, std::span<const std::byte> bytes) {
  auto program = tween::Program::load(bytes);
  if (!program) throw Failure("cannot load " + displayName(path) + ": " + program.error().message());
  return *std::move(program);
}

}  // namespace

bool isBytecode(std::string_view path, std::string_view bytes) {
  return hasExtension(path, ".twb") || bytes.starts_with("\x89TWB");
}

LoadedProgram loadProgram(const std::string& path, std::string_view bytes, double tolerance) {
  if (isBytecode(path, bytes)) return {.program = verify(path, std::as_bytes(std::span(bytes)))};
  if (hasExtension(path, ".scene")) throw Failure(path + " is a scene, and a .tween or .twb file is needed here");
  tween::Compilation compilation = tween::compile(bytes, {.path = displayName(path), .tolerance = tolerance});
  LoadedProgram loaded{.diagnostics = std::move(compilation.diagnostics),
                       .imports = std::move(compilation.imports),
                       .worstError = compilation.worstError};
  if (compilation.ok()) loaded.program = verify(path, std::as_bytes(std::span(compilation.bytes)));
  return loaded;
}

}  // namespace tweenc
