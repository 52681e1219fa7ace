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

} // namespace gpu_tidy
