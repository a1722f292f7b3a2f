#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/builder.hpp"
#include "scene/line_reader.hpp"
#include "scene/scene.hpp"

namespace tweenc {

/// The first three bring entities and handles into being; the last three need a VM at rest.
enum class Verb : std::uint8_t {
  kSet,
  kRemove,
  kPlay,
  kPause,
  kResume,
  kCancel,
  kFinish,
  kSpeed,
  kSeek,
  kTimes,
  kArg,
  kWeight,
  kRate,
  kExpect,
  kSave,
  kRestore,
  kReload,
};

inline constexpr auto kVerbs =
    std::to_array<std::string_view>({"set", "remove", "play", "pause", "resume", "cancel", "finish", "speed", "seek",
                                     "times", "arg", "weight", "rate", "expect", "save", "restore", "reload"});

/// Reads what follows a command's verb, to the end of the line. All plays must be read before the commands that use
/// their handles.
class ActionReader {
 public:
  ActionReader(SceneBuilder& builder, std::vector<tween::Diagnostic>& warnings)
      : builder_(builder), warnings_(warnings) {}

  /// Any verb but kReload.
  Action read(Verb verb, LineReader& reader, const Libraries& libraries);

 private:
  struct Played {
    tween::Timeline timeline;
    const Library* library = nullptr;
  };

  Action readAction(Verb verb, LineReader& reader, const Libraries& libraries);
  action::Play readPlay(LineReader& reader, const Libraries& libraries);
  void readPlayOptions(LineReader& reader, const tween::ValueParser& values, action::Play& play);
  action::Control readControl(action::Control::Verb verb, LineReader& reader);
  action::Seek readSeek(LineReader& reader);
  action::SetArgument readSetArgument(LineReader& reader, const Libraries& libraries);
  action::SetWeight readSetWeight(LineReader& reader, const tween::ValueParser& values);
  action::SetRate readSetRate(LineReader& reader, const Libraries& libraries);
  Action readExpect(LineReader& reader, const Libraries& libraries);

  tween::Tag readTag(LineReader& reader);
  std::size_t readEntity(LineReader& reader);
  std::size_t readHandle(LineReader& reader);
  /// Warns if nothing sets it or plays on it, which is most likely a slip.
  std::size_t knownEntity(const Word& name, const LineReader& reader, std::string_view what);

  SceneBuilder& builder_;
  std::vector<tween::Diagnostic>& warnings_;
  /// The timelines that each handle may stand for, by their names.
  std::map<std::size_t, std::map<std::string_view, Played>> played_;
};

}  // namespace tweenc
