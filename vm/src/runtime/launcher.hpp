#pragma once

#include <span>

#include "eval/arguments.hpp"
#include "runtime/lifecycle.hpp"
#include "runtime/outbox.hpp"

namespace tween::detail {

/// Makes playbacks, and displaces what was on their channels.
class Launcher {
 public:
  Launcher(Stage& stage, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, std::uint32_t firstStamp)
      : stage_(stage), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), stamp_(firstStamp) {}

  /// As Vm::playMany.
  Result<> play(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles);

  /// Gives a new playback its serial and its stamp.
  void name(Record& record) {
    record.serial = stage_.playbacks.newestSerial() + 1;
    stage_.playbacks.setNewestSerial(record.serial);
    stamp_ += stamp_ == format::kNone ? 2 : 1;
    record.stamp = stamp_;
  }
  /// The stamp of the newest handle.
  [[nodiscard]] std::uint32_t stamp() const { return stamp_; }
  /// Goes on from another stamp, if that is ahead: no handle is given out twice.
  void passStamp(std::uint32_t stamp) { stamp_ = static_cast<std::int32_t>(stamp - stamp_) > 0 ? stamp : stamp_; }

 private:
  /// A call that has been checked.
  struct Launch {
    Link& link;
    const Arguments& arguments;
    const PlayOptions& options;
    format::Repeat repeat;
    std::uint32_t chain = 0;
  };
  /// What a displaced playback leaves to a crossfade.
  struct Outgoing {
    Slot ghost = kNoSlot;
    std::span<const FadeField> frozen;
  };

  [[nodiscard]] Result<> checkOptions(const Link& link, const format::Repeat& repeat, const PlayOptions& options) const;
  [[nodiscard]] static bool areAlive(const Link& link, const Arguments& arguments, std::span<const Entity> entities);
  Handle launch(const Launch& call, Entity entity, Flicks delay);
  [[nodiscard]] bool isSamePlay(const Launch& call, const Playback& holder) const;
  Outgoing fadeOut(const Playback& holder, Flicks delay, Flicks length);
  void takeArguments(const Playback& playback, const Arguments& arguments);

  Stage& stage_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  std::uint32_t stamp_;
};

}  // namespace tween::detail
