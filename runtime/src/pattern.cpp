#include <gputest/pattern.hpp>

namespace gputest::detail {
namespace {

/// Hashes the offset, so that data copied to the wrong place does not match.
std::uint8_t pattern_byte(std::uint64_t offset, std::uint8_t seed)
{
  constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  return static_cast<std::uint8_t>((((offset + 1) * golden_ratio) >> 56) + seed);
}

}  // namespace

std::vector<std::uint8_t> make_pattern(std::size_t size, std::uint8_t seed)
{
  std::vector<std::uint8_t> bytes(size);
  for (std::size_t offset = 0; offset < size; ++offset) {
    bytes[offset] = pattern_byte(offset, seed);
  }
  return bytes;
}

std::string describe_mismatch(std::vector<std::uint8_t> const& bytes, std::uint8_t seed)
{
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    std::uint8_t const expected = pattern_byte(offset, seed);
    if (bytes[offset] != expected) {
      return "byte " + std::to_string(offset) + " of " + std::to_string(bytes.size()) + " is " +
             std::to_string(bytes[offset]) + ", expected " + std::to_string(expected);
    }
  }
  return {};
}

}  // namespace gputest::detail
