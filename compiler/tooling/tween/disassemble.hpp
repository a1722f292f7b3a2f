#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tween/program.hpp"

namespace tween {

struct DisassemblyOptions {
  /// The bytes of the file that was compiled. Its lines are then shown above their instructions.
  std::string_view source{};
  /// Whether to say which file and line each instruction comes from.
  bool locations = true;
};

/// What the VM will do, track by track, for people to read. The form may change from version to version.
std::string disassemble(const Program& program, const DisassemblyOptions& options = {});

struct Listing {
  /// The timeline's part of what `disassemble` gives.
  std::string text;
  std::size_t tracks = 0;
  /// Tweens, jumps, repeats and emits.
  std::size_t instructions = 0;
  /// Of the code that works out end points.
  std::size_t operations = 0;
  /// Its share of the `.twb`, without the constants, curves and names that timelines have in common.
  std::size_t bytes = 0;
};

/// One for each of Program::timelines, in that order.
std::vector<Listing> listTimelines(const Program& program, const DisassemblyOptions& options = {});

/// Where the bytes of a `.twb` go.
struct ByteCounts {
  /// The packed keys of clips, and what those have in common.
  std::size_t keys = 0;
  std::size_t rigs = 0;
  /// All else in timelines: instructions, events, names.
  std::size_t timelines = 0;
  /// With the eases.
  std::size_t constants = 0;
  /// Components, properties, named constants, and the envelope.
  std::size_t declarations = 0;
};
ByteCounts countBytes(const Program& program);

}  // namespace tween
