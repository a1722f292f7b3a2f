#include "scene_log.hpp"

#include <bit>
#include <cstdio>
#include <utility>

namespace tween::test {

std::uint64_t stir(std::uint64_t hash, std::string_view text) {
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return stir(hash, text.size());
}

void SceneLog::reportFault(const std::string& what) {
  if (fault.empty()) fault = what;
  line("fault:", what);
}

void SceneLog::addSnapshot(std::span<const std::uint8_t> bytes) {
  std::uint64_t hash = 1;
  for (const std::uint8_t byte : bytes) hash = stir(hash, byte);
  line("snapshot of", bytes.size(), "bytes, hash", hash);
  if (keepsText_) snapshots.emplace_back(bytes.begin(), bytes.end());
}

void SceneLog::putWord(std::string_view word) {
  hash_ = stir(hash_, word);
  if (keepsText_ && !word.empty()) text_.append(text_.empty() ? "" : " ").append(word);
}

void SceneLog::putInteger(std::int64_t number) {
  if (keepsText_) return putWord(std::to_string(number));
  hash_ = stir(hash_, static_cast<std::uint64_t>(number));
}

void SceneLog::putNumber(double number) {
  if (!keepsText_) return putInteger(std::bit_cast<std::int64_t>(number));
  // Enough digits to tell any two apart.
  const bool isFloat = static_cast<double>(static_cast<float>(number)) == number;
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.*g", isFloat ? 9 : 17, number);
  putWord(digits);
}

void SceneLog::putTime(Time time) {
  if (!keepsText_) return putInteger(time.flicks());
  if (time == Time::forever()) return putWord("forever");
  char digits[40];
  std::snprintf(digits, sizeof digits, "%.13gs", time.seconds());
  putWord(digits);
}

void SceneLog::endLine() {
  hashes.push_back(std::exchange(hash_, 1));
  if (keepsText_) lines.push_back(std::exchange(text_, {}));
}

}  // namespace tween::test
