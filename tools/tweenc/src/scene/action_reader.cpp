#include "scene/action_reader.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace tweenc {
namespace {

/// Looking for a near name takes time for each name there is, so a scene full of slips gets advice on its first.
constexpr std::size_t kMaxWarnings = 50;

enum class PlayOption : std::uint8_t {
  kAs,
  kSpeed,
  kDelay,
  kFor,
  kTimes,
  kPingPong,
  kFade,
  kSync,
  kPrime,
  kKeep,
  kClock,
  kTakeOver,
  kRestart,
  kQueue,
  kCut,
  kWeight,
  kIndex,
  kCount,
  kSeed,
  kTag
};
constexpr auto kPlayOptions = std::to_array<std::string_view>(
    {"as",    "speed",    "delay",   "for",   "times", "pingPong", "fade",  "sync",  "prime", "keep",
     "clock", "takeOver", "restart", "queue", "cut",   "weight",   "index", "count", "seed",  "tag"});

const Library& libraryOfTimeline(const Word& name, const LineReader& reader, const Libraries& libraries) {
  for (auto library = libraries.rbegin(); library != libraries.rend(); ++library) {
    if ((*library)->program.timeline(name.text)) return **library;
  }
  std::vector<std::string_view> known;
  for (const Library* library : libraries) std::ranges::copy(timelineNames(library->program), back_inserter(known));
  reader.fail(name, "there is no timeline called " + quote(name.text),
              suggest(name.text, known, known.empty() ? "load its file first: load \"FILE\"" : ""));
}

double readNonNegative(LineReader& reader, const Libraries& libraries, std::string_view what) {
  const Word first = reader.rest();
  const double number = reader.number(libraries.back()->values);
  if (number < 0) reader.fail(reader.since(first), std::string(what) + " cannot be negative");
  return number;
}

}  // namespace

Action ActionReader::read(Verb verb, LineReader& reader, const Libraries& libraries) {
  Action action = readAction(verb, reader, libraries);
  reader.expectEnd();
  return action;
}

Action ActionReader::readAction(Verb verb, LineReader& reader, const Libraries& libraries) {
  using ControlVerb = action::Control::Verb;
  switch (verb) {
    case Verb::kSet:
      return action::Set{.entity = readEntity(reader),
                         .value = builder_.readValueToSet(reader.name("a property"), reader, libraries)};
    case Verb::kRemove: return action::Remove{readEntity(reader)};
    case Verb::kPlay: return readPlay(reader, libraries);
    case Verb::kPause: return readControl(ControlVerb::kPause, reader);
    case Verb::kResume: return readControl(ControlVerb::kResume, reader);
    case Verb::kCancel: return readControl(ControlVerb::kCancel, reader);
    case Verb::kFinish: return readControl(ControlVerb::kFinish, reader);
    case Verb::kSpeed: return action::SetSpeed{readHandle(reader), reader.number(libraries.back()->values)};
    case Verb::kSeek: return readSeek(reader);
    case Verb::kTimes: return action::SetTimes{readHandle(reader), reader.cycles()};
    case Verb::kArg: return readSetArgument(reader, libraries);
    case Verb::kWeight: return readSetWeight(reader, libraries.back()->values);
    case Verb::kRate: return readSetRate(reader, libraries);
    case Verb::kExpect: return readExpect(reader, libraries);
    case Verb::kSave: return action::Save{};
    default: return action::Restore{};
  }
}

action::Play ActionReader::readPlay(LineReader& reader, const Libraries& libraries) {
  const Word name = reader.name("the name of a timeline");
  const Library& library = libraryOfTimeline(name, reader, libraries);
  action::Play play{.timeline = library.program.timeline(name.text)};
  auto arguments = reader.take(library.values.arguments(play.timeline, reader.line(), reader.rest().offset));
  reader.keyword(std::array<std::string_view, 1>{"on"}, "'on' and an entity");
  play.entity = readEntity(reader);
  for (tween::ParsedArgument& argument : arguments) {
    if (!argument.entity.empty()) argument.value = tween::Value::fromEntity(builder_.entities.add(argument.entity));
    play.arguments.push_back({std::move(argument.name), std::move(argument.value)});
  }
  readPlayOptions(reader, library.values, play);
  if (play.handle) played_[*play.handle][play.timeline.name()] = {play.timeline, &library};
  if (const tween::ParameterInfo* missing = builder_.completeArguments(play)) {
    reader.fail(name, quote(name.text) + " needs an argument for " + quote(missing->name),
                "write " + std::string(name.text) + "(" + std::string(missing->name) + ": VALUE)");
  }
  return play;
}

void ActionReader::readPlayOptions(LineReader& reader, const tween::ValueParser& values, action::Play& play) {
  std::array<bool, kPlayOptions.size()> seen{};
  while (!reader.atEnd()) {
    const Word word = reader.peek();
    if (word.text.empty()) reader.expectEnd();
    const std::size_t index = reader.keyword(kPlayOptions, "an option of 'play'");
    if (std::exchange(seen[index], true)) reader.fail(word, quote(word.text) + " is given twice");
    switch (static_cast<PlayOption>(index)) {
      case PlayOption::kAs: play.handle = builder_.handles.add(reader.name("a name for the handle").text); break;
      case PlayOption::kSpeed: play.options.speed = reader.number(values); break;
      case PlayOption::kDelay: play.options.delay = reader.nonNegativeTime(values); break;
      case PlayOption::kFor: play.options.length = reader.nonNegativeTime(values); break;
      case PlayOption::kTimes: play.options.times = reader.cycles(); break;
      case PlayOption::kPingPong: play.options.pingPong = true; break;
      case PlayOption::kFade: play.options.fade = reader.nonNegativeTime(values); break;
      case PlayOption::kSync: play.options.sync = true; break;
      case PlayOption::kPrime: play.options.prime = true; break;
      case PlayOption::kKeep: play.options.keep = true; break;
      case PlayOption::kTakeOver: play.options.takeOver = true; break;
      case PlayOption::kRestart: play.options.restart = true; break;
      case PlayOption::kQueue: play.options.queue = true; break;
      case PlayOption::kCut: play.options.cut = true; break;
      case PlayOption::kWeight: play.options.weight = reader.number(values); break;
      case PlayOption::kIndex: play.options.index = reader.whole<std::uint32_t>(); break;
      case PlayOption::kCount: play.options.count = reader.whole<std::uint32_t>(); break;
      case PlayOption::kSeed: play.options.seed = reader.whole<std::uint64_t>(); break;
      case PlayOption::kTag: play.options.tag = readTag(reader); break;
      case PlayOption::kClock: play.clock = builder_.clocks.add(reader.name("the name of a clock").text); break;
    }
  }
}

action::Control ActionReader::readControl(action::Control::Verb verb, LineReader& reader) {
  const Word name = reader.name("a handle, a tag or an entity");
  if (const auto handle = builder_.handles.find(name.text)) return {verb, false, *handle};
  if (builder_.tags.find(name.text)) return {.verb = verb, .tag = tween::Tag::of(name.text)};
  return {verb, true, knownEntity(name, reader, "handle or entity")};
}

tween::Tag ActionReader::readTag(LineReader& reader) {
  const Word name = reader.name("the name of a tag");
  builder_.tags.add(name.text);
  return tween::Tag::of(name.text);
}

action::Seek ActionReader::readSeek(LineReader& reader) {
  const std::size_t handle = readHandle(reader);
  const Word word = reader.peek();
  const bool oneName = !word.text.empty() && word.text == reader.rest().text;
  std::vector<std::string_view> labels;
  for (const auto& [name, played] : played_.at(handle)) {
    for (const tween::LabelInfo& label : played.timeline.labels()) labels.push_back(label.name);
  }
  if (oneName && std::ranges::count(labels, word.text) > 0) {
    return {.handle = handle, .label = std::string(reader.name("a label").text)};
  }
  try {
    return {.handle = handle, .time = reader.time(played_.at(handle).begin()->second.library->values)};
  } catch (const LineError&) {
    if (!oneName) throw;
    reader.fail(word, "there is no label or time called " + quote(word.text), suggest(word.text, labels));
  }
}

action::SetArgument ActionReader::readSetArgument(LineReader& reader, const Libraries& libraries) {
  const std::size_t handle = readHandle(reader);
  const Word name = reader.name("the name of a parameter");
  Played chosen = played_.at(handle).begin()->second;
  for (auto [timelineName, played] : played_.at(handle)) {
    // After a reload the playback runs the new timeline of that name.
    for (const Library* library : libraries) {
      if (const auto current = library->program.timeline(timelineName)) played = {current, library};
    }
    if (std::ranges::count(played.timeline.parameters(), name.text, &tween::ParameterInfo::name) > 0) chosen = played;
  }
  return {handle, builder_.readArgument(name, reader, chosen.timeline, *chosen.library)};
}

action::SetWeight ActionReader::readSetWeight(LineReader& reader, const tween::ValueParser& values) {
  action::SetWeight change{.handle = readHandle(reader), .weight = reader.number(values)};
  if (reader.accept("over")) change.over = reader.nonNegativeTime(values);
  return change;
}

action::SetRate ActionReader::readSetRate(LineReader& reader, const Libraries& libraries) {
  const Word name = reader.name("the name of a clock");
  if (!builder_.clocks.find(name.text) && warnings_.size() < kMaxWarnings) {
    warnings_.push_back(reader.diagnose(name, "nothing is played on a clock called " + quote(name.text),
                                        suggest(name.text, builder_.clocks.views())));
  }
  return {builder_.clocks.add(name.text), readNonNegative(reader, libraries, "a clock's rate")};
}

Action ActionReader::readExpect(LineReader& reader, const Libraries& libraries) {
  if (reader.accept("events")) {
    action::ExpectEvents expect;
    while (!reader.atEnd()) expect.names.emplace_back(reader.name("the name of an event").text);
    return expect;
  }
  action::ExpectValue expect{.entity = knownEntity(reader.name("an entity, or 'events'"), reader, "entity"),
                             .value = builder_.readValue(reader.name("a property"), reader, libraries)};
  if (reader.peek().text.empty()) return expect;
  reader.keyword(std::array<std::string_view, 1>{"within"}, "'within' or the end of the line");
  expect.tolerance = readNonNegative(reader, libraries, "a tolerance");
  return expect;
}

std::size_t ActionReader::readEntity(LineReader& reader) {
  return builder_.entities.add(reader.name("the name of an entity").text);
}

std::size_t ActionReader::readHandle(LineReader& reader) {
  const Word name = reader.name("a handle");
  const auto handle = builder_.handles.find(name.text);
  if (!handle) {
    reader.fail(name, "there is no handle called " + quote(name.text),
                suggest(name.text, builder_.handles.views(), "name one with 'play TIMELINE on ENTITY as HANDLE'"));
  }
  // Its `play` has an error of its own, and this line cannot be judged without it.
  if (!played_.contains(*handle)) throw LineError({});
  return *handle;
}

std::size_t ActionReader::knownEntity(const Word& name, const LineReader& reader, std::string_view what) {
  if (!builder_.entities.find(name.text) && warnings_.size() < kMaxWarnings) {
    std::vector<std::string_view> known = builder_.entities.views();
    std::ranges::copy(builder_.handles.views(), back_inserter(known));
    std::ranges::copy(builder_.tags.views(), back_inserter(known));
    warnings_.push_back(reader.diagnose(
        name, "no 'play' or 'set' names the " + std::string(what) + " " + quote(name.text), suggest(name.text, known)));
  }
  return builder_.entities.add(name.text);
}

}  // namespace tweenc
