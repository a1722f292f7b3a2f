#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/runner.hpp"
#include "scene/scene.hpp"
#include "scene/world.hpp"
#include "tween/vm.hpp"

namespace tweenc {

/// Stands in for a game: carries out a scene's commands as calls of the VM. When to do so is the runner's business.
class Host {
 public:
  Host(const Scene& scene, const tween::VmOptions& options, const std::vector<Observer*>& observers);

  void execute(const SceneCommand& command);
  void tickTo(tween::Time time);
  void warn(std::string message);

  [[nodiscard]] tween::Time now() const { return now_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool isIdle() const { return vm_.isIdle(); }
  /// When the last playback ended or event fired.
  [[nodiscard]] tween::Time lastActivity() const { return lastActivity_; }
  /// The latest end of the finite playbacks that timed commands started.
  [[nodiscard]] tween::Time plannedEnd() const;

 private:
  /// Each returns why it could not be done, if so.
  tween::Result<> perform(const action::Set& set);
  tween::Result<> perform(const action::Remove& remove);
  tween::Result<> perform(const action::Play& play);
  tween::Result<> perform(const action::Control& control);
  tween::Result<> perform(const action::SetSpeed& change);
  tween::Result<> perform(const action::SetWeight& change);
  tween::Result<> perform(const action::Seek& seek);
  tween::Result<> perform(const action::SetTimes& change);
  tween::Result<> perform(const action::SetArgument& change);
  tween::Result<> perform(const action::SetRate& change);
  tween::Result<> perform(const action::Save& save);
  tween::Result<> perform(const action::Restore& restore);
  tween::Result<> perform(const action::Reload& reload);
  tween::Result<> perform(const action::ExpectValue& expect);
  tween::Result<> perform(const action::ExpectEvents& expect);

  tween::Result<> summon(std::size_t entity);
  void deliver(tween::Event event);
  void switchTo(std::size_t version);
  void report(tween::Severity severity, tween::SourceLocation location, std::string message);
  [[nodiscard]] tween::Time sceneTime(tween::Time vmTime) const { return vmTime + offset_; }

  const Scene& scene_;
  const std::vector<Observer*>& observers_;
  tween::Vm vm_;
  World world_;
  std::vector<tween::Clock> clocks_;
  std::size_t version_ = 0;
  std::unordered_map<std::string_view, std::vector<const SceneCommand*>> handlers_;

  tween::Time now_;
  /// How far the scene's time is ahead of the VM's, which a restore sets back.
  tween::Time offset_;
  tween::Time lastActivity_;
  std::vector<tween::Handle> planned_;
  std::vector<std::uint8_t> snapshot_;
  std::size_t snapshotVersion_ = 0;

  /// Just enough of the first events to judge the longest `expect events`, so that memory does not grow.
  std::vector<std::string> firstEvents_;
  std::size_t eventsToKeep_ = 0;
  std::uint64_t eventCount_ = 0;

  bool ok_ = true;
  bool inCallback_ = false;
  bool warnedOfDrops_ = false;
  std::set<std::pair<std::uint32_t, tween::Severity>> reportedLines_;
  /// Thrown in a callback and held until the tick returns, since the VM may be built without exceptions.
  std::exception_ptr pending_;
};

}  // namespace tweenc
