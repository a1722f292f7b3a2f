#pragma once

#include <optional>
#include <vector>

#include "mix/claims.hpp"
#include "mix/fades.hpp"
#include "mix/layers.hpp"
#include "mix/poser.hpp"
#include "mix/slot_set.hpp"

namespace tween::detail {

/// How one playback is to be settled, where that is not simply up to the present.
struct Move {
  Mark to;
  /// See Stage::advance.
  std::size_t forcedFrom = kNoneForced;
  /// It takes no time, as in a seek, so all its writes are for the present moment.
  bool isLeap = false;
  /// The playback ends there.
  bool isLast = false;
};

/// Makes the writes of single playbacks. Those that share a field, fade, add or chase are `mixed`: the schedulers leave
/// them alone, and they are always settled together with the others on their entities, so that writes can be ordered.
class Mixer {
 public:
  explicit Mixer(Stage& stage) : stage_(stage), fades_(stage), poser_(stage, fades_), layers_(stage) {}

  Fades& fades() { return fades_; }
  Poser& poser() { return poser_; }
  Claims& claims() { return claims_; }
  /// For playbacks that have all been vacated.
  void clear() {
    fades_.clear();
    poser_.clear();
    claims_.clear();
  }

  /// Makes its writes up to the present. One that is there already writes nothing, so what the host has written stays.
  void settle(const Playback& playback);
  void settle(const Playback& playback, const Move& move);
  void settleEntity(Entity entity);
  /// A tick's first and last steps.
  void look();
  void settleAll();

  /// For a playback that is about to write: mixes it, and those that it shares a field with.
  void admit(const Playback& playback);
  /// The same for one that has not been in play.
  void enter(const Playback& playback);
  void mix(const Playback& playback);

  /// Makes its first reads up to this many of TimelineData::touches.
  void read(const Playback& playback, std::uint32_t count);
  /// Reads the tracks that begin with a `from`, and shows that.
  void prime(const Playback& playback);

  /// Takes an additive playback's offset out of its fields, or with `fold` leaves it in their bases.
  void removeLayer(const Playback& playback, bool fold);
  /// The reverse.
  void addLayer(const Playback& playback, bool unfold);

  void reserve(const Link& link, std::size_t count, std::size_t fades);

 private:
  struct Write {
    Flicks moment = 0;
    std::uint64_t serial = 0;
    std::uint32_t sequence = 0;
    float value = 0;
    Entity entity = 0;
    const HostField* field = nullptr;
    Slot slot = kNoSlot;
    /// It will not be made again, so it needs a claim.
    bool isLast = false;
    /// It was made before, and its playback has not moved since.
    bool isRepeat = false;
  };
  struct FieldOf {
    Entity entity = 0;
    const HostField* field = nullptr;

    friend bool operator<(const FieldOf& a, const FieldOf& b) {
      return a.entity != b.entity ? a.entity < b.entity : std::less<>()(a.field, b.field);
    }
  };
  /// Why a group is settled. Only a tick makes all its writes again. Anything else repeats just those that bear on the
  /// fields that it writes or reads, so it makes no difference who else happens to be in the group.
  enum class Occasion : std::uint8_t { kCall, kLook, kTick };

  [[nodiscard]] Mark presentMark(const Playback& playback) const;
  void settleAlone(const Playback& playback, const Move& move);
  void settleGroup(const Playback& playback, const Move* move, Occasion occasion);
  /// Settles its group so that the tracks at these places in TimelineData::touches can be read.
  void settleForReads(const Playback& playback, std::size_t first, std::size_t end);
  /// Brings what settleAll will come to next into the cache.
  void fetchAfter(Slot slot) const;
  void findGroup(const Playback& playback);
  void gatherLayers();
  void advanceMember(const Playback& playback, const Move& move, bool isRepeat);
  void addFadeWrites(Fade& fade, bool isRepeat);
  /// For a fade that has its fields to itself.
  void writeFade(Fade& fade);
  void settleLent();
  void dropIdleRepeats();
  void applyWrites(bool hasRivals);
  /// To the field's base if it has one. Returns false if the entity is dead.
  bool put(Entity entity, const HostField& field, float value);
  void readTrack(const Playback& playback, std::size_t touch);
  /// Adds a share of an additive playback's offset to the bases that have been gathered.
  void shiftBases(const Playback& playback, float weight);
  [[nodiscard]] Parts basesOf(Entity entity, const FieldRun& run, Parts stored);
  /// Calls `visit` with each playback that is in play on a field of this one; with itself, if it names an entity twice.
  template <class Visit>
  void forEachRival(const Playback& playback, Visit visit) const;
  [[nodiscard]] bool needsMixing(const Playback& playback) const;
  /// Hands the members of the group that no longer need the mixer back to the schedulers.
  void unmixGroup();

  Stage& stage_;
  Fades fades_;
  Poser poser_;
  Layers layers_;
  Claims claims_;
  /// The mixed playbacks that a tick has to look at, and some that it no longer does.
  SlotSet listed_;
  std::vector<Slot> group_;
  std::vector<Layers::Layer> groupLayers_;
  std::vector<Write> writes_;
  /// The fields that are about to be read or freshly written.
  std::vector<FieldOf> wanted_;
  bool hasChasers_ = false;
  std::size_t reserved_ = 0;
  std::size_t reservedFields_ = 0;
};

}  // namespace tween::detail
