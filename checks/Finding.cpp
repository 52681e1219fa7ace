#include "checks/Finding.h"

using namespace llvm;

namespace gpu_tidy {

static std::string keyOf(const PlaceName &Place) {
  static constexpr std::array Stems = {"device",
                                       "device",
                                       "another device",
                                       "context",
                                       "a created context",
                                       "another context",
                                       "another process"};
  const std::string Stem = Stems[Place.Is];
  if (Place.Is == PlaceName::Ordinal)
    return Stem + " " + itostr(Place.Number);
  return Place.Variable.empty() ? Stem
                                : Stem + " '" + Place.Variable.str() + "'";
}

std::string Subject::key() const {
  if (From && To)
    return "from " + keyOf(*From) + " to " + keyOf(*To);
  return From ? keyOf(*From) : Variable.str();
}

std::string named(StringRef Noun, StringRef Name) {
  return Name.empty() ? Noun.str() : (Noun + " '" + Name + "'").str();
}

std::string describe(const PlaceName &Place) {
  switch (Place.Is) {
  case PlaceName::Ordinal:
    return "device " + itostr(Place.Number);
  case PlaceName::DeviceIn:
    return named("device", Place.Variable);
  case PlaceName::OtherDevice:
    return "another device";
  case PlaceName::ContextIn:
    return named("context", Place.Variable);
  case PlaceName::CreatedContext:
    return "a created context";
  case PlaceName::OtherContext:
    return "another context";
  case PlaceName::OtherProcess:
    return "another process";
  }
  llvm_unreachable("unknown kind of place");
}

std::string describe(const StreamName &Stream) {
  if (Stream.Is != StreamName::Other)
    return Stream.Is == StreamName::Legacy ? "the default stream"
                                           : "the per-thread stream";
  return Stream.Variable.empty() ? "its stream"
                                 : ("'" + Stream.Variable + "'").str();
}

} // namespace gpu_tidy
