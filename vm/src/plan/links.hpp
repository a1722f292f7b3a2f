#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "host/ease_table.hpp"
#include "plan/link.hpp"
#include "timeline/arguments.hpp"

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
    const bool isKnown =
        recent != nullptr && recent->data->program == data->program && recent->data->index == data->index;
    return isKnown ? *recent : *(recent = &lookUp(timeline));
  }
  /// The same timeline with its plain statements as an overlay.
  Link& weighted(Link& link);
  /// The same with the times for a key, or why there can be none. It lasts until the next tick, and while it is played.
  Result<Link*> retimed(Link& link, std::span<const std::int64_t> key);
  /// For arguments whose registers, and those of the place, have been filled.
  Result<Link*> retimed(Link& link, const Arguments& arguments, const float* registers);
  template <class Visit>
  void forEach(Visit visit) const {
    for (const auto& link : links_) {
      if (link) visit(*link);
    }
  }

  /// Whether all that the timeline needs of the host has been supplied.
  Result<> check(Link& link) const { return link.checkedAt == host_.version() ? Result<>() : checkAnew(link); }
  /// Whether the playbacks under way can do with just these fields of a component.
  [[nodiscard]] Result<> checkNewBinding(const Component& component, const Storage& storage,
                                         std::span<const Field> fields, Entity first) const;

  /// Forgets the programs and the variants that nothing plays and nothing else holds. Calls `forget` with each of their
  /// links first.
  void collect(const std::function<void(Link&)>& forget);
  /// Is asked in each tick. True once another program has come, now and then after that, and when variants pile up.
  bool isTimeToCollect() { return (programs_.size() > 1 && ticksToCollect_-- == 0) || retimed_.size() > mostRetimed_; }

 private:
  Link& lookUp(const Timeline& timeline);
  Link& add(ProgramLink& program, const TimelineData& data);
  Link& addVariant(Link& parent);
  Link& adopt(std::unique_ptr<Link> link);
  void drop(Link& link, const std::function<void(Link&)>& forget);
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
  /// So many variants stay when their playbacks have ended, for the next plays with the same times.
  static constexpr std::size_t kSpareVariants = 256;
  /// By a hash of their parent and key.
  std::unordered_multimap<std::uint64_t, Link*> retimed_;
  /// By their parent's index: those whose times nothing needs, to be given others.
  std::unordered_multimap<std::uint64_t, Link*> spares_;
  std::size_t mostRetimed_ = kSpareVariants;
  TimingKey key_;
  std::vector<format::Number> numbers_;
};

}  // namespace tween::detail
