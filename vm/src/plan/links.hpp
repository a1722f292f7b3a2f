#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "host/ease_table.hpp"
#include "plan/link.hpp"

namespace tween::detail {

/// Links timelines when they are first used, and keeps their programs alive while they play.
class Links {
 public:
  Links(Host& host, Environment& environment)
      : host_(host), environment_(environment), eases_(environment, kProgramEases) {}

  /// The timeline must be playable.
  Link& of(const Timeline& timeline) {
    const TimelineData* data = Access::data(timeline).get();
    Link*& recent = recent_[data->index % recent_.size()];
    return recent != nullptr && recent->data == data ? *recent : *(recent = &lookUp(timeline));
  }
  template <class Visit>
  void forEach(Visit visit) const {
    for (const auto& link : links_) {
      if (link) visit(*link);
    }
  }

  /// Whether all that the timeline needs of the host has been supplied.
  Result<> check(Link& link) const { return link.checkedAt == host_.version() ? Result<>() : checkAnew(link); }
  /// Whether the playbacks under way can do with just these fields of a component.
  [[nodiscard]] Result<> checkNewBinding(const Component& component, std::span<const Field> fields) const;

  /// Forgets the programs that nothing plays and the host has let go of. Calls `forget` with each of their links first.
  void collect(const std::function<void(Link&)>& forget);
  /// Is asked in each tick. True once another program has come, and now and then after that.
  bool isTimeToCollect() { return programs_.size() > 1 && ticksToCollect_-- == 0; }

 private:
  Link& lookUp(const Timeline& timeline);
  Link& add(ProgramLink& program, const TimelineData& data);
  void linkTracks(Link& link);
  const HostField& resolve(const format::Module& module, std::uint32_t field);
  Result<> checkAnew(Link& link) const;

  Host& host_;
  const Environment& environment_;
  EaseTable eases_;
  // Keyed by address, which is safe because each entry keeps its program alive.
  std::unordered_map<const ProgramData*, ProgramLink> programs_;
  std::vector<std::unique_ptr<Link>> links_;
  std::vector<std::uint32_t> free_;
  std::map<std::string, std::uint32_t, std::less<>> channels_;
  std::array<Link*, 16> recent_{};
  std::uint32_t ticksToCollect_ = 0;
};

}  // namespace tween::detail
