#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tween/compiler.hpp"
#include "tween/editor.hpp"

// One cycle of a timeline as a dope sheet shows it: when each statement acts, on what, and which text says so. Times
// are in seconds, and infinite for what never ends. An extent is empty where nothing is written.

namespace tween::editor {

/// A property of one entity.
struct Row {
  std::string property;
  /// The entity parameter, or empty for the entity that is played on.
  std::string entity;
  /// As FieldInfo::name.
  std::vector<std::string> fields;
};

/// A tween, or the stretch that arrives at a key.
struct Segment {
  double begin = 0;
  double end = 0;
  /// Of a key.
  Extent time;
  /// If the ease is the name of one that the same file declares, this is what the declaration says.
  Extent ease;
};

struct Bar {
  /// The statement's word: "to", "run", "step" and so on.
  std::string_view word;
  /// The timeline that it runs, its event or its label.
  std::string name;
  Extent text;
  /// A step begins when all before it has ended.
  double begin = 0;
  double end = 0;
  /// What it drives, in Sheet::rows.
  std::vector<std::size_t> rows;
  std::vector<Segment> segments;
  Extent after;
  /// What follows `over` or `for`, a step's wait, or a spring's period.
  Extent length;
  bool isSpring = false;
  bool isOverlay = false;
};

struct Sheet {
  /// That of the timeline, named as diagnostics name it, and the text that the extents are in.
  std::string file;
  std::string text;
  std::vector<Row> rows;
  /// In source order.
  std::vector<Bar> bars;
  /// With runs written out.
  std::size_t tweens = 0;
};

/// The numbers of arguments, by name; of a time, its seconds. Parameters that are left out have their defaults.
using Arguments = std::map<std::string, std::vector<double>, std::less<>>;

/// Nothing if there is no such timeline, or if the source has errors with these arguments.
std::optional<Sheet> layOut(std::string_view source, std::string_view timeline, const Arguments& arguments,
                            const CompileOptions& options);

}  // namespace tween::editor
