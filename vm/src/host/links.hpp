#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/component.hpp"
#include "host/ease_table.hpp"
#include "host/plain_link.hpp"
#include "program/program_data.hpp"
#include "schedule/segments.hpp"

namespace tween::detail {

class Table;

/// Where a track's values go.
struct TrackLink {
  std::uint32_t entity = 0;  ///< As in format::Target.
  FieldRun run;

  friend bool operator==(const TrackLink&, const TrackLink&) = default;
};

/// A program as one Vm knows it.
struct ProgramLink {
  std::shared_ptr<const ProgramData> program;
  /// For each timeline: its Link, or kNone until it is first used.
  std::vector<std::uint32_t> timelines;
  /// For each curve that a linked timeline uses and that needs no register: its ease id. Negative otherwise.
  std::vector<float> easeIds;
};

/// A timeline as one Vm knows it: its names resolved, and the tables that hold its playbacks.
struct Link {
  const TimelineData* data = nullptr;
  const format::Timeline* code = nullptr;
  const ProgramLink* program = nullptr;
  std::uint32_t index = 0;
  std::uint32_t channel = 0;  ///< 0 for none.

  std::vector<TrackLink> tracks;
  std::vector<const HostField*> fields;  ///< For each of the timeline's.
  /// For each entity: the fields that it drives there, sorted by address.
  std::vector<std::vector<const HostField*>> fieldsByEntity;
  /// One track for each component of each entity, to ask whether that is alive.
  std::vector<TrackLink> probes;
  std::vector<std::vector<const HostField*>> chased;  ///< For each chase.
  std::uint32_t registers = 0;
  /// Its playbacks always go through the mixer.
  bool needsMixer = false;
  PlainLink plain;

  /// The Host::version at which everything that it needs was last found to be bound.
  std::uint64_t checkedAt = 0;
  std::size_t playbacks = 0;
  std::size_t reserved = 0;
  /// By Home. Null until they are needed.
  std::array<Table*, 3> tables{};
  bool suitsBlocks = false;
  /// For the pool.
  std::vector<Segment> segments;
};

class Links {
 public:
  Links(Host& host, EaseTable& eases) : host_(host), eases_(eases) {}

  /// The timeline must be playable.
  Link& of(const Timeline& timeline) {
    const TimelineData* data = Access::data(timeline).get();
    return last_ != nullptr && last_->data == data ? *last_ : *(last_ = &lookUp(timeline));
  }
  Link& operator[](std::uint32_t index) const { return *links_[index]; }
  template <class Visit>
  void forEach(Visit visit) const {
    for (const auto& link : links_) {
      if (link) visit(*link);
    }
  }

  /// Whether all that the timeline needs of the host has been supplied.
  Result<> check(Link& link, const Environment& environment) const {
    return link.checkedAt == host_.version() ? Result<>() : checkAnew(link, environment);
  }
  /// Whether the playbacks under way can do with just these fields of a component.
  [[nodiscard]] Result<> checkNewBinding(const Component& component, std::span<const Field> fields) const;

  /// Forgets the programs that nothing plays and the host has let go of. Calls `forget` with each of their links first.
  void sweep(const std::function<void(Link&)>& forget);
  /// For each tick. True once another program has come, and now and then after that.
  bool needsSweep() { return programs_.size() > 1 && ticksToSweep_-- == 0; }

 private:
  Link& lookUp(const Timeline& timeline);
  Link& add(ProgramLink& program, const TimelineData& data);
  const HostField& resolve(const format::Module& module, std::uint32_t field);
  Result<> checkAnew(Link& link, const Environment& environment) const;

  Host& host_;
  EaseTable& eases_;
  // Keyed by address, which is safe because each entry keeps its program alive.
  std::unordered_map<const ProgramData*, ProgramLink> programs_;
  std::vector<std::unique_ptr<Link>> links_;
  std::vector<std::uint32_t> free_;
  std::map<std::string, std::uint32_t, std::less<>> channels_;
  Link* last_ = nullptr;
  std::uint32_t ticksToSweep_ = 0;
};

/// An additive timeline has three more for each field than its layout: see Layers.
inline std::uint32_t registersFor(const TimelineData& timeline) {
  return timeline.layout.count + (timeline.code->additive ? 3 * static_cast<std::uint32_t>(timeline.fields.size()) : 0);
}

/// The most temporaries that a page's job has room for.
inline constexpr std::uint32_t kMaxPageTemporaries = 1024;

}  // namespace tween::detail
