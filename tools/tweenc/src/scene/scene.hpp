#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "support/load.hpp"
#include "tween/diagnostic.hpp"
#include "tween/playback.hpp"
#include "tween/program.hpp"

// A scene says what a host does, and when. Names are resolved here, before anything runs: an entity, handle, clock or
// field is an index into the scene's list of them, and an entity's index is also its id in the VM.

namespace tweenc {

struct SceneField {
  tween::FieldInfo info;
  /// Its place among an entity's values. A field that nothing can change has none, and keeps its default.
  std::optional<std::size_t> column;
};

/// Numbers for the fields of a property.
struct PropertyValue {
  std::string property;
  std::vector<std::size_t> fields;
  tween::Value value;
  bool isRotation = false;
};

namespace action {

/// `count` entities in a row, as in Play.
struct Set {
  std::size_t entity = 0;
  std::size_t count = 1;
  PropertyValue value;
};
struct Remove {
  std::size_t entity = 0;
};
struct Argument {
  std::string name;
  tween::Value value;
};
struct Play {
  tween::Timeline timeline;
  std::vector<Argument> arguments;
  std::size_t entity = 0;
  std::optional<std::size_t> handle;
  tween::PlayOptions options;
  std::optional<std::size_t> clock;
  /// A crowd: this many entities and handles in a row, each `stagger` later than the one before.
  std::size_t count = 1;
  tween::Time stagger;
};
struct Control {
  enum class Verb : std::uint8_t { kPause, kResume, kCancel, kFinish };
  Verb verb = Verb::kPause;
  bool onEntity = false;
  std::size_t target = 0;
  /// Unless it is none, this stands in place of the two before it.
  tween::Tag tag{};
};
struct SetSpeed {
  std::size_t handle = 0;
  double speed = 1;
};
struct Seek {
  std::size_t handle = 0;
  tween::Time time;
  /// Used in place of `time` unless it is empty.
  std::string label;
};
struct SetTimes {
  std::size_t handle = 0;
  std::int64_t times = 1;
};
struct SetArgument {
  std::size_t handle = 0;
  Argument argument;
};
struct SetWeight {
  std::size_t handle = 0;
  double weight = 1;
  tween::Time over{};
};
struct SetRate {
  std::size_t clock = 0;
  double rate = 1;
};
struct Save {};
struct Restore {};
/// Moves on to another Scene::Version, which differs from the current one in one of its programs.
struct Reload {
  std::size_t version = 0;
  std::size_t program = 0;
};
struct ExpectValue {
  std::size_t entity = 0;
  PropertyValue value;
  std::optional<double> tolerance;
};
struct ExpectEvents {
  std::vector<std::string> names;
};

}  // namespace action

using Action = std::variant<action::Set, action::Remove, action::Play, action::Control, action::SetSpeed, action::Seek,
                            action::SetTimes, action::SetArgument, action::SetWeight, action::SetRate, action::Save,
                            action::Restore, action::Reload, action::ExpectValue, action::ExpectEvents>;

struct SceneCommand {
  Action action;
  /// Without a file for a command that comes from the command line.
  tween::SourceLocation location;
};

struct Scene {
  struct Timed {
    tween::Time time;
    SceneCommand command;
  };
  struct Handler {
    std::string event;
    SceneCommand command;
  };
  /// The code that is loaded at one time, and the `on` lines as they read against it.
  struct Version {
    std::vector<tween::Program> programs;
    std::vector<Handler> handlers;
  };

  /// The first is what `load` gives; `reload` leads to the others.
  std::vector<Version> versions;
  /// In time order, and at one time in the file's.
  std::vector<Timed> commands;
  std::vector<std::string> entities;
  std::vector<std::string> handles;
  std::vector<std::string> clocks;
  std::vector<SceneField> fields;
  /// The field of each column: those that a loaded timeline or a `set` names, in the order of declaration.
  std::vector<std::size_t> columns;
};

/// Gives the program of a `load` or `reload`, whose path is already joined to the scene's folder. May throw Failure.
using ProgramLoader = std::function<LoadedProgram(const std::string& path)>;

/// The ProgramLoader for files on disk.
LoadedProgram loadProgramFile(const std::string& path);

struct ParsedScene {
  /// Empty if there was an error.
  std::optional<Scene> scene;
  std::vector<tween::Diagnostic> diagnostics;
  /// What it loads, and what that imports.
  std::vector<std::string> files;
};

/// By the extension; for any but `.scene`, `.tween` and `.twb`, by whether the first word is `load`.
bool isScene(std::string_view path, std::string_view bytes);

/// Takes a file's bytes in any encoding that the compiler takes.
ParsedScene parseScene(std::string_view bytes, const std::string& path, const ProgramLoader& loader = loadProgramFile);

}  // namespace tweenc
