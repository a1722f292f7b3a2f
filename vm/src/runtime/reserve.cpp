#include "runtime/reserve.hpp"

#include <unordered_map>

namespace tween::detail {
namespace {

constexpr std::size_t kMostPlaybacks = std::size_t{1} << 28;
constexpr std::size_t kFewLayers = Reservation::kFewLayers;

/// How many of the reserved playbacks can be expected to need a stack: the additive ones and overlays, the sides of
/// crossfades, and those of timelines that share a field and that no channel keeps apart.
std::size_t countMeeting(const Links& links, const Host& host) {
  std::vector<const Link*> firstToDrive(host.fieldCount());
  std::vector<bool> isShared(host.fieldCount());
  const auto forEachField = [](const Link& link, auto visit) {
    for (const LinkedTrack& track : link.tracks) {
      for (std::size_t i = 0; link.reserved.playbacks > 0 && i < track.run.width; ++i)
        visit(track, track.run.fields[i]->id);
    }
  };
  links.forEach([&](const Link& link) {
    forEachField(link, [&](const LinkedTrack& track, std::uint32_t field) {
      const Link* first = firstToDrive[field] != nullptr ? firstToDrive[field] : firstToDrive[field] = &link;
      if (track.role != 0 || (first != &link && (link.channel == 0 || first->channel != link.channel)))
        isShared[field] = true;
    });
  });
  std::size_t count = 0;
  links.forEach([&](const Link& link) {
    bool meets = link.isAdditive || link.hasOverlays;
    forEachField(link, [&](const LinkedTrack&, std::uint32_t field) { meets = meets || isShared[field]; });
    count += meets ? link.reserved.playbacks : 2 * link.reserved.fades;
  });
  return count;
}

void setAside(Runtime& runtime, Link& grown, Room& room) {
  Core& core = runtime.core;
  core.tables.reserve(room, grown);
  const std::size_t meeting = countMeeting(core.links, core.host);
  Reservation total;
  std::size_t roleNodes = 0;
  std::size_t eases = 0;
  std::size_t stacks = 0;
  std::size_t widest = 0;
  std::size_t listBytes = 0;
  bool hasOverlays = false;
  std::unordered_map<Component*, std::size_t> changes;
  core.links.forEach([&](Link& link) {
    const Reservation& own = link.reserved;
    if (own.playbacks == 0) return;
    total = {total.playbacks + own.playbacks, total.fades + own.fades, total.events + own.events,
             total.ends + own.ends};
    roleNodes += own.playbacks * (link.roles.size() - 1);
    forEachEaseRegister(*link.data, [&](std::size_t) { eases += own.playbacks; });
    widest = std::max(widest, link.code->fields.size());
    hasOverlays = hasOverlays || link.hasOverlays;
    for (const Probe& probe : link.probes) {
      if (probe.field->component->listsChanges()) changes[probe.field->component] += own.playbacks;
    }
    // A stack takes in all that play on its entity. It takes two to need one, unless one has cells or fades.
    const std::size_t layers = std::min(own.playbacks, kFewLayers + meeting);
    const bool hasCells = link.isAdditive || link.hasOverlays;
    stacks += link.roles.size() * (hasCells ? layers : (layers + own.fades + 1) / 2);
    const std::size_t forField =
        sizeof(Claim) + sizeof(Mute) + (hasCells ? 4 * sizeof(Cell) : 0) + (link.hasOverlays ? 2 * sizeof(Digits) : 0);
    listBytes += layers * (2 * sizeof(Layer) * link.roles.size() + forField * link.code->fields.size());
    if (!room.isTrial()) link.reserved.isForStacks = layers == own.playbacks || own.fades > 0;
  });
  listBytes += total.fades * Arena::sizeFor(2 * widest * sizeof(FadeField));
  if (hasOverlays) listBytes += total.fades * 2 * Arena::sizeFor(2 * widest * sizeof(FrozenOverlay));
  // For each stack a lane of a full page, and some pages more that are not full.
  const std::size_t page =
      Arena::sizeFor(Recipes::pageBytes((hasOverlays ? 16 : 4) + 2 * std::min(widest, Recipe::kMaxFields)));
  const std::size_t recipeBytes =
      meeting == 0 ? page * 2 : page * (stacks / 32 + std::min<std::size_t>(stacks + 1, 32));

  core.playbacks.reserve(room, total.playbacks, roleNodes);
  core.playbacks.reserveForClocks(room, core.clocks.count(), total.playbacks);
  if (hasOverlays) room.make(core.playbacks.state().weights, total.playbacks);
  core.eases.reserve(room, eases);
  core.agenda.reserve(room, total.playbacks);
  core.arena.reserve(room, core.tables.outputBytes(kFewLayers + meeting) + listBytes + recipeBytes);
  runtime.mixer.stacks().reserve(room, stacks);
  runtime.mixer.fades().reserve(room, total.fades, total.playbacks, std::max(2 * widest, core.host.fieldCount()));
  runtime.mixer.reserve(room, std::min(total.playbacks, kFewLayers), widest);
  runtime.combiner.reserve(room, stacks, total.fades, std::min(2 * widest, Recipe::kMaxFields));
  runtime.combiner.recipes().reserve(room, recipeBytes);
  runtime.outbox.reserve(room, total);
  runtime.controls.reserve(room);
  for (Component* component : core.host.listing()) component->reserveChanges(room, changes[component]);
}

}  // namespace

Result<> reserve(Runtime& runtime, const Timeline& timeline, std::size_t count, const ReserveOptions& options) {
  if (!timeline) return playable(timeline).error();
  std::size_t reserved = 0;
  runtime.core.links.forEach([&](const Link& link) { reserved += link.reserved.playbacks; });
  if (std::max({count, options.fades, options.events.value_or(0)}) >
      kMostPlaybacks - std::min(reserved, kMostPlaybacks))
    return Error(ErrorCode::kLimit, "room can be reserved for at most 268435456 playbacks");

  Links& links = runtime.core.links;
  Link& link = options.weighted ? links.weighted(links.of(timeline)) : links.of(timeline);
  runtime.launcher.makeRoomFor(*link.data);
  const Reservation before = link.reserved;
  const bool listsEvents = !link.data->eventNames.empty() && !runtime.outbox.callsOnEvent();
  const bool hasEnd = format::totalLength(link.code->repeat) != kNever;
  const std::size_t fades = std::max(options.fades, link.code->channelFade > 0 ? count : 0);
  link.reserved.playbacks += count + fades;  // The outgoing side of a fade is a playback too.
  link.reserved.fades += fades;
  link.reserved.events += options.events.value_or(listsEvents ? count : 0);
  link.reserved.ends += options.events.value_or(runtime.outbox.callsOnEnd() ? 0
                                                : hasEnd                    ? count
                                                                            : std::min<std::size_t>(count, 1024));

  Room trial(true);
  setAside(runtime, link, trial);
  const bool fits = trial.isAvailable();
  if (!fits) link.reserved = before;
  Room room(false);
  if (link.reserved.playbacks > 0) setAside(runtime, link, room);
  return fits ? Result<>() : Error(ErrorCode::kLimit, "there is not enough memory for the room that is asked for");
}

}  // namespace tween::detail
