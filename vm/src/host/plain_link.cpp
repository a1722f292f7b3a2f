#include "host/plain_link.hpp"

#include <algorithm>

#include "eval/arguments.hpp"
#include "host/links.hpp"

namespace tween::detail {
namespace {

bool isPlain(const Link& link) {
  const TimelineData& timeline = *link.data;
  const auto takesNumbers = [](const ParameterInfo& parameter) { return isNumeric(parameter.type); };
  return link.probes.size() == 1 && !link.needsMixer && !timeline.hasJumps && timeline.eventNames.empty() &&
         link.code->derived.empty() &&
         std::all_of(timeline.parameters.begin(), timeline.parameters.end(), takesNumbers);
}

}  // namespace

PlainLink plainLinkOf(const Link& link) {
  if (!isPlain(link)) return {};
  const TimelineData& timeline = *link.data;
  PlainLink plain{.component = link.probes[0].run.component, .hasLandings = !timeline.landings.empty()};
  plain.fields.reserve(link.fields.size());
  for (const FirstTouch& touch : timeline.touches) {
    const format::Track& track = link.code->tracks[touch.track];
    const Landing landing = plain.hasLandings ? timeline.landings[touch.track] : Landing{};
    for (std::size_t i = 0; i < track.fields.size(); ++i) {
      plain.fields.push_back(
          {link.fields[track.fields[i]], timeline.layout.reads + track.fields[i], landing.values[i], landing.time});
    }
    if (touch.time > 0) {
      plain.nextTouch = std::min(plain.nextTouch, touch.time);
      continue;
    }
    ++plain.firstTouches;
    plain.firstFields = static_cast<std::uint32_t>(plain.fields.size());
    plain.readsRotations |= track.kind == format::TrackKind::kQuat;
  }
  return plain;
}

}  // namespace tween::detail
