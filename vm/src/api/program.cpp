#include <algorithm>

#include "api/access.hpp"
#include "format/names.hpp"
#include "timeline/program_data.hpp"

namespace tween {
namespace {

const detail::TimelineData& dataOr(const std::shared_ptr<const detail::TimelineData>& data) {
  static const detail::TimelineData kNothing;
  return data ? *data : kNothing;
}

const format::Timeline& codeOr(const std::shared_ptr<const detail::TimelineData>& data) {
  static const format::Timeline kNothing;
  return data && data->code != nullptr ? *data->code : kNothing;
}

const detail::ProgramData& dataOr(const std::shared_ptr<const detail::ProgramData>& data) {
  static const detail::ProgramData kNothing;
  return data ? *data : kNothing;
}

Time lengthOf(format::Flicks length) { return length == format::kEndless ? Time::forever() : Time::fromFlicks(length); }

/// The lower case of the letters of Latin-1, Latin Extended-A, Greek and Cyrillic that have one of their own.
char32_t lowerCase(char32_t c) {
  const auto in = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (in('A', 'Z') || (in(0xC0, 0xDE) && c != 0xD7) || in(0x391, 0x3AB) || in(0x410, 0x42F)) return c + 0x20;
  if (in(0x400, 0x40F)) return c + 0x50;
  if (in(0x100, 0x12F) || in(0x132, 0x137) || in(0x14A, 0x177)) return c | 1;
  if (in(0x139, 0x148) || in(0x179, 0x17E)) return c + (c & 1);
  return c == 0x3C2 ? 0x3C3 : c;
}

/// For comparing only. Every letter that lowerCase changes takes at most two bytes.
std::u32string foldCase(std::string_view text) {
  std::u32string folded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte >= 0xC2 && byte < 0xE0 && i + 1 < text.size()) {
      folded += lowerCase(static_cast<char32_t>((byte & 0x1FU) << 6 | (static_cast<unsigned char>(text[++i]) & 0x3FU)));
    } else {
      folded += byte < 0x80 ? lowerCase(byte) : static_cast<char32_t>(0x10000 + byte);
    }
  }
  return folded;
}

Timeline missing(std::string what) {
  auto data = std::make_shared<detail::TimelineData>();
  data->missing = std::move(what);
  return detail::Access::makeTimeline(std::move(data));
}

}  // namespace

Timeline::operator bool() const { return dataOr(data_).code != nullptr; }
std::string_view Timeline::name() const { return codeOr(data_).name; }
Time Timeline::length() const { return lengthOf(format::totalLength(codeOr(data_).repeat)); }
Time Timeline::cycleLength() const { return lengthOf(codeOr(data_).repeat.length); }
std::int64_t Timeline::cycles() const { return codeOr(data_).repeat.cycles; }
bool Timeline::pingPong() const { return codeOr(data_).repeat.pingPong; }
bool Timeline::additive() const { return codeOr(data_).additive; }
std::string_view Timeline::channel() const { return codeOr(data_).channel; }
std::span<const ParameterInfo> Timeline::parameters() const {
  const std::uint32_t rig = codeOr(data_).rig;
  return rig != format::kNone ? data_->program->rigs[rig] : dataOr(data_).parameters;
}
std::span<const FieldInfo> Timeline::fields() const {
  return (*this ? data_->original() : dataOr(data_)).publicFields();
}
std::span<const std::string_view> Timeline::events() const { return dataOr(data_).eventNames; }
std::span<const LabelInfo> Timeline::labels() const { return dataOr(data_).labels; }
std::span<const Time> Timeline::groups() const { return dataOr(data_).groups; }

std::optional<std::size_t> Timeline::fieldIndex(std::string_view name, std::string_view entity) const {
  const auto all = fields();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].name == name && all[i].entity == entity) return i;
  }
  return std::nullopt;
}

Result<Program> Program::load(std::span<const std::uint8_t> bytes) {
  std::vector<std::uint8_t> kept(bytes.begin(), bytes.end());
  Result<format::Module> module = format::decode(kept);
  if (!module) return module.error();
  if (const Result<> verified = format::verify(*module); !verified) return verified.error();
  Program program;
  program.data_ = detail::analyse(std::move(module).value(), std::move(kept));
  return program;
}

Result<Program> Program::load(std::span<const std::byte> bytes) {
  return load(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

std::vector<Timeline> Program::timelines() const {
  std::vector<Timeline> all(dataOr(data_).timelines.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = timelineAt(i);
  return all;
}

Timeline Program::timelineAt(std::size_t index) const {
  const auto& all = dataOr(data_).timelines;
  if (index >= all.size()) return missing("at the index " + std::to_string(index));
  return detail::Access::makeTimeline({data_, &all[index]});
}

Timeline Program::timeline(std::string_view name) const {
  for (const detail::TimelineData& data : dataOr(data_).timelines) {
    if (data.code->name == name) return timelineAt(data.index);
  }
  return missing("called " + detail::inQuotes(name) +
                 format::suggestion(name, dataOr(data_).module.timelines, &format::Timeline::name));
}

Timeline Program::findTimeline(std::string_view part) const {
  if (Timeline found = timeline(part)) return found;
  const std::u32string wanted = foldCase(part);
  for (const detail::TimelineData& data : dataOr(data_).timelines) {
    if (foldCase(data.code->name).find(wanted) != std::u32string::npos) return timelineAt(data.index);
  }
  return missing("with " + detail::inQuotes(part) + " in its name");
}

std::span<const FieldInfo> Program::fields() const { return dataOr(data_).fields; }
std::span<const PropertyInfo> Program::properties() const { return dataOr(data_).properties; }
std::span<const std::string_view> Program::externEases() const { return dataOr(data_).externEases; }
std::span<const std::uint8_t> Program::bytes() const { return dataOr(data_).bytes; }

const format::Module& detail::moduleOf(const Program& program) { return dataOr(Access::data(program)).module; }

}  // namespace tween
