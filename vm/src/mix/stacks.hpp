#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "playback/playback.hpp"

// An entity on which playbacks meet has a stack. Its base layers decide the base of each field, the later write
// standing; its additive layers are then added, and the sums passed through its overlays, both in the order in which
// they were played. The scalar mixer and the recipes are two ways of working that out from the same stack.

namespace tween::detail {

using StackId = std::uint32_t;
inline constexpr StackId kNoStack = format::kNone;

/// What one playback, or one crossfade, does to one entity.
struct Layer {
  enum class Kind : std::uint8_t {
    kVacant,  ///< It has left, and the list has not yet been closed up.
    kBase,
    kFade,  ///< A base layer that blends two playbacks. `id` is the one that comes in.
    kAdditive,
    kOverlay,  ///< All of a playback's overlays, and what a fade into it has frozen of others.
  };
  /// As `role`: the playback names the entity more than once.
  static constexpr std::uint32_t kSeveralRoles = (1U << 24) - 1;

  std::uint64_t serial = 0;
  PlaybackId id = kNoPlayback;
  std::uint32_t role : 24 = 0;
  std::uint32_t kindBits : 8 = 0;

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(kindBits); }
};

/// Sorted by serial.
struct Layers {
  /// A list with more than this many is deep. The mixer then takes care not to visit them all for each change to one.
  static constexpr std::uint32_t kShallow = 8;

  List<Layer> list;
  /// Of those that are not vacant.
  std::uint32_t count = 0;
  /// The moment up to which they were all last brought, and the Mixer's count of looks at that time.
  Flicks settledAt = kNever;
  std::uint64_t settledLook = 0;

  [[nodiscard]] bool isDeep() const { return count > kShallow; }
};

/// A field that has additive layers or overlays. The host's memory holds what they show, so the base is kept here.
struct Cell {
  std::uint32_t field = 0;  ///< In Host::field.
  float base = 0;
  /// What the VM last left in the host's memory. If that holds anything else, the host has written a new base.
  float stored = 0;
};

/// Goes with the cell of a field that an overlay covers, if that has more digits than a float: the bytes of its two.
struct Digits {
  std::uint32_t field = 0;
  FieldBytes base{};
  FieldBytes stored{};
};

/// A write that will not be made again, such as the end of a tween. It keeps out the writes for earlier moments, and
/// those of older playbacks for the same moment, whenever they come to be made.
struct Claim {
  Flicks moment = 0;
  std::uint64_t serial = 0;
  std::uint32_t field = 0;
};

/// A field whose base a playback no longer writes, because a later one has taken it over.
struct Mute {
  std::uint32_t field = 0;
  PlaybackId id = kNoPlayback;
  std::uint64_t serial = 0;

  friend bool operator<(const Mute& a, const Mute& b) {
    return a.field != b.field ? a.field < b.field : a.serial < b.serial;
  }
};

struct Stack {
  Entity entity = 0;
  Layers bases;
  Layers offsets;
  Layers overlays;
  List<Cell> cells;     ///< Sorted by field.
  List<Claim> claims;   ///< Likewise.
  List<Digits> digits;  ///< Likewise.
  List<Mute> mutes;     ///< Sorted.
  Ring ring;
  /// Its recipe and its lane there, unless the scalar mixer does its ticks.
  std::uint32_t recipe = format::kNone;
  std::uint32_t lane = 0;
  bool exists = false;
  /// Its recipe may no longer fit. The next tick works it out anew.
  bool isDirty = false;
  /// A base or an offset has changed, and the sums have not been written.
  bool isUnshown = false;
  /// The mixer's present step involves it.
  bool isTouched = false;

  [[nodiscard]] std::size_t layerCount() const { return std::size_t{bases.count} + offsets.count + overlays.count; }
  Layers& layersOf(Layer::Kind kind) {
    return kind == Layer::Kind::kAdditive ? offsets : kind == Layer::Kind::kOverlay ? overlays : bases;
  }
  /// Whether the order of writes to its bases can matter.
  [[nodiscard]] bool isContested() const { return bases.count > 1 || !claims.empty(); }
};

/// Holds the stacks, and finds them by entity.
class Stacks {
 public:
  struct State {
    Slab<Stack> stacks;
    Buckets byEntity;
    std::vector<StackId> dirty;
  };

  explicit Stacks(Arena& arena) : arena_(arena) {}

  Stack& operator[](StackId id) { return state_.stacks[id]; }
  [[nodiscard]] StackId find(Entity entity) const {
    if (state_.stacks.count() == 0) return kNoStack;
    const StackId first = state_.byEntity[entity];
    for (StackId id = first; id != kNoStack;) {
      if (state_.stacks[id].entity == entity) return id;
      id = state_.stacks[id].ring.next != first ? state_.stacks[id].ring.next : kNoStack;
    }
    return kNoStack;
  }
  /// This can move them all.
  StackId add(Entity entity);
  /// Empties all its lists.
  void clear(StackId id);
  void remove(StackId id);
  void markDirty(StackId id) {
    if (!std::exchange(state_.stacks[id].isDirty, true)) state_.dirty.push_back(id);
  }

  /// A second layer of one playback and kind joins the first.
  void addLayer(StackId id, const Playback& playback, std::uint32_t role, Layer::Kind kind);
  /// Does nothing if it is not there.
  void removeLayer(StackId id, const Playback& playback, Layer::Kind kind);

  /// Null if it has none.
  [[nodiscard]] const Layer* overlayOf(const Stack& stack, const Playback& playback) const {
    return findLayer(stack.overlays, countUpTo(stack.overlays, playback.record.serial), playback,
                     Layer::Kind::kOverlay);
  }

  /// The place that a field has, or would have, in a list that is sorted by field.
  template <class T>
  [[nodiscard]] std::size_t placeOf(const List<T>& list, const HostField& field) const {
    const std::span<T> items = arena_[list];
    const auto isBefore = [&](const T& item) { return item.field < field.id; };
    return static_cast<std::size_t>(std::partition_point(items.begin(), items.end(), isBefore) - items.begin());
  }
  /// Null if it is not there.
  template <class T>
  [[nodiscard]] T* find(const List<T>& list, const HostField& field) const {
    const std::size_t place = placeOf(list, field);
    return place < list.size && arena_[list][place].field == field.id ? &arena_[list][place] : nullptr;
  }
  [[nodiscard]] bool isMuted(const Stack& stack, std::uint64_t serial, const HostField& field) const {
    if (stack.mutes.empty()) return false;
    const std::span<Mute> mutes = arena_[stack.mutes];
    return std::binary_search(mutes.begin(), mutes.end(), Mute{.field = field.id, .serial = serial});
  }
  /// How many of the layers are no newer than a serial.
  [[nodiscard]] std::size_t countUpTo(const Layers& layers, std::uint64_t serial) const;

  template <class Visit>
  void forEach(Visit visit) {
    for (StackId id = 0; id < state_.stacks.end(); ++id) {
      if (state_.stacks[id].exists) visit(id);
    }
  }
  void reserve(Room& room, std::size_t stacks);
  State& state() { return state_; }

 private:
  [[nodiscard]] auto ringOf() {
    return [this](StackId id) -> Ring& { return state_.stacks[id].ring; };
  }
  [[nodiscard]] Layer* findLayer(const Layers& layers, std::size_t end, const Playback& playback,
                                 Layer::Kind kind) const;

  Arena& arena_;
  State state_;
};

/// Calls `visit(touch, track)` for the tracks of a base or additive layer whose entity is not gone, in the order of
/// TimelineData::touches.
template <class Visit>
void forEachTrack(const Playback& playback, const Layer& layer, Entity entity, Visit visit) {
  if (layer.role != Layer::kSeveralRoles) {
    if (playback.isGone(layer.role)) return;
    for (const std::uint32_t touch : playback.link.roles[layer.role].touches)
      visit(touch, playback.link.touched(touch));
    return;
  }
  for (std::uint32_t touch = 0; touch < playback.link.tracks.size(); ++touch) {
    const LinkedTrack& track = playback.link.touched(touch);
    if (playback.entity(track.role) == entity && !playback.isGone(track.role)) visit(touch, track);
  }
}

/// Calls `visit(track)` for each track that a playback has read, unless its entity is gone.
template <class Visit>
void forEachReadTrack(const Playback& playback, Visit visit) {
  for (std::size_t touch = 0; touch < playback.link.tracks.size(); ++touch) {
    const LinkedTrack& track = playback.link.touched(touch);
    if (playback.hasRead(touch) && !playback.isGone(track.role)) visit(track);
  }
}

}  // namespace tween::detail
