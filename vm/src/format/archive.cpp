#include "format/archive.hpp"

#include <algorithm>

namespace tween::format {
namespace {

constexpr std::array<std::uint32_t, 256> kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
    table[byte] = crc;
  }
  return table;
}();

std::uint32_t crc32(std::span<const std::uint8_t> bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const std::uint8_t byte : bytes) crc = crc >> 8 ^ kCrcTable[(crc ^ byte) & 0xFF];
  return ~crc;
}

void appendLittleEndian(std::vector<std::uint8_t>& bytes, std::uint64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
}

std::uint64_t littleEndian(std::span<const std::uint8_t> bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint64_t{bytes[i]} << 8 * i;
  return value;
}

}  // namespace

std::vector<std::uint8_t> seal(const Envelope& envelope, std::span<const std::uint8_t> contents) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(kHeaderSize + contents.size() + kChecksumSize);
  for (const std::uint8_t byte : envelope.magic) bytes.push_back(byte);
  appendLittleEndian(bytes, envelope.version, 4);
  appendLittleEndian(bytes, contents.size(), 8);
  bytes.insert(bytes.end(), contents.begin(), contents.end());
  appendLittleEndian(bytes, crc32(bytes), 4);
  return bytes;
}

Result<Contents> unseal(const Envelope& envelope, std::span<const std::uint8_t> bytes) {
  const std::string noun(envelope.noun);
  const auto damaged = [&](const char* why) { return Error(ErrorCode::kInvalidData, "the " + noun + " is " + why); };

  if (bytes.empty()) return damaged("empty");
  const auto magic = bytes.first(std::min(bytes.size(), envelope.magic.size()));
  if (!std::equal(magic.begin(), magic.end(), envelope.magic.begin())) {
    return Error(ErrorCode::kInvalidData, "the bytes do not begin with the magic number of tween " + noun);
  }
  if (bytes.size() < kHeaderSize + kChecksumSize) return damaged("cut short");

  const std::uint64_t version = littleEndian(bytes.subspan(4, 4));
  if (version > envelope.version) {
    return Error(ErrorCode::kNewerVersion, "the " + noun + " is from a newer version of tween: its format is " +
                                               std::to_string(version) + ", and this version reads up to " +
                                               std::to_string(envelope.version));
  }
  const auto contents = bytes.subspan(kHeaderSize, bytes.size() - kHeaderSize - kChecksumSize);
  const std::uint64_t size = littleEndian(bytes.subspan(8, 8));
  if (size > contents.size()) return damaged("cut short");
  if (size < contents.size()) return damaged("damaged: there are bytes after its end");
  if (version == 0 || littleEndian(bytes.last(kChecksumSize)) != crc32(bytes.first(bytes.size() - kChecksumSize))) {
    return damaged("damaged: its checksum is wrong");
  }
  return Contents{contents, static_cast<std::uint32_t>(version)};
}

std::uint64_t fingerprint(std::span<const std::uint8_t> bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a.
  for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

void Writer::write(const std::string& text) {
  writeVariable(text.size());
  bytes_.insert(bytes_.end(), text.begin(), text.end());
}

void Writer::write(std::span<const std::uint8_t> view) {
  writeVariable(view.size());
  bytes_.insert(bytes_.end(), view.begin(), view.end());
}

void Writer::writeVariable(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<std::uint8_t>(value | 0x80));
  bytes_.push_back(static_cast<std::uint8_t>(value));
}

void Writer::writeFixed(std::uint64_t value, int size) { appendLittleEndian(bytes_, value, size); }

void Reader::read(std::span<const std::uint8_t>& view) {
  const std::uint64_t size = readVariable(rest_.size());
  if (!require(size <= rest_.size())) return;
  view = rest_.first(static_cast<std::size_t>(size));
  rest_ = rest_.subspan(view.size());
}

void Reader::read(std::string& text) {
  std::span<const std::uint8_t> view;
  read(view);
  text.assign(view.begin(), view.end());
}

std::uint64_t Reader::readVariable(std::uint64_t most) {
  std::uint64_t value = 0;
  for (int shift = 0; require(!rest_.empty() && (shift < 63 || rest_[0] <= 1)); shift += 7) {
    const std::uint8_t byte = rest_[0];
    rest_ = rest_.subspan(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return require(value <= most) ? value : 0;
  }
  return 0;
}

std::uint64_t Reader::readFixed(int size) {
  const auto count = static_cast<std::size_t>(size);
  if (!require(rest_.size() >= count)) return 0;
  const std::uint64_t value = littleEndian(rest_.first(count));
  rest_ = rest_.subspan(count);
  return value;
}

}  // namespace tween::format
