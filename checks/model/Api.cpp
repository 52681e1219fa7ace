#include "model/Api.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include <array>
#include <vector>

using namespace llvm;

namespace gpu_tidy {
namespace {

/// A line of the tables in apis/:
///
///   API(families, name less its prefix, Effect, Resource, Traits, parameters)
///
/// A parameter is its C type, then "@role" if it plays one, then "=default".
/// "$" stands for the family's prefix. The overloads of a name follow it.
struct Row {
  unsigned Families;
  const char *Name;
  Effect Does;
  Resource Kind;
  unsigned Traits;
  const char *Parameters;
};

enum : uint8_t { Cu = 1, Cuda = 2, Hip = 4, Ur = 8 };

constexpr Row Rows[] = {
#define API(Families, Name, Does, Kind, Traits, Parameters)                    \
  {Families, #Name, Effect::Does, Resource::Kind, Traits, Parameters},
#include "model/apis/Driver.def"
#include "model/apis/Hip.def"
#include "model/apis/Runtime.def"
#include "model/apis/UnifiedRuntime.def"
#undef API
};

constexpr std::array<StringLiteral, 4> Prefixes = {"cu", "cuda", "hip", "ur"};

struct Table {
  Table();
  std::vector<Api> Apis;
  StringMap<const Api *> ByName;
};

} // namespace

static Role parseRole(StringRef Name) {
  return StringSwitch<Role>(Name)
      .Case("", Role::None)
      .Case("out", Role::Out)
      .Case("handle", Role::Handle)
      .Case("device", Role::Device)
      .Case("context", Role::Context)
      .Case("peer", Role::Peer)
      .Case("stream", Role::Stream)
      .Case("event", Role::Event)
      .Case("flags", Role::Flags)
      .Case("to", Role::To)
      .Case("from", Role::From)
      .Case("size", Role::Size)
      .Case("details", Role::Details)
      .Case("pool", Role::Pool)
      .Case("blocking", Role::Blocking)
      .Case("count", Role::Count)
      .Case("waits", Role::Waits)
      .Case("signal", Role::Signal)
      .Case("kernel", Role::Kernel)
      .Case("arguments", Role::Arguments)
      .Case("graph", Role::Graph)
      .Case("node", Role::Node)
      .Case("name", Role::Name);
}

static std::string withPrefix(StringRef Text, StringRef Prefix) {
  const auto [Before, After] = Text.split('$');
  return (Before + (After.empty() ? "" : Prefix) + After).str();
}

static Api expand(const Row &R, Family From) {
  const StringRef Prefix = Prefixes[static_cast<size_t>(From)];
  Api Result{(Prefix + R.Name).str(), From, R.Does, R.Kind, R.Traits, {}};
  for (const StringRef Text : split(R.Parameters, ", ")) {
    const auto [Declared, Default] = Text.split(" =");
    const auto [Type, Part] = Declared.split(" @");
    if (!Type.empty())
      Result.Parameters.push_back({withPrefix(Type, Prefix), parseRole(Part),
                                   withPrefix(Default, Prefix)});
  }
  return Result;
}

Table::Table() {
  for (unsigned From = 0; From != Prefixes.size(); ++From)
    for (const Row &R : Rows)
      if (R.Families & (1U << From))
        Apis.push_back(expand(R, static_cast<Family>(From)));
  for (const Api &A : Apis)
    ByName.try_emplace(A.Name, &A);
}

static const Table &table() {
  static const Table Instance;
  return Instance;
}

ArrayRef<Api> allApis() { return table().Apis; }

std::optional<unsigned> Api::position(Role Part) const {
  for (const auto [I, Parameter] : enumerate(Parameters))
    if (Parameter.Part == Part)
      return I;
  return std::nullopt;
}

const Api *Api::withArity(size_t Count) const {
  for (const Api *A = this; A != allApis().end() && A->Name == Name; ++A)
    if (Count == A->Parameters.size() ||
        (Count < A->Parameters.size() && !A->Parameters[Count].Default.empty()))
      return A;
  return nullptr;
}

Resources Api::releases() const {
  switch (Does) {
  case Effect::Release:
    return bitOf(Kind) |
           (Kind == Resource::Memory ? bitOf(Resource::ImportedPointer) : 0) |
           (Kind == Resource::Event ? bitOf(Resource::IpcEvent) : 0);
  case Effect::ReleasePrimary:
  case Effect::PopContext:
  case Effect::SetContext:
  case Effect::SetDevice:
  case Effect::DisablePeer:
  case Effect::SetAccess:
    return bitOf(Kind);
  default:
    return 0;
  }
}

Features featuresOf(Resources Kinds) {
  const auto If = [Kinds](Feature F, auto... Any) -> Features {
    return Kinds & (bitOf(Any) | ...) ? F : Features{};
  };
  using enum Resource;
  return If(AcquiresContext, Context, PrimaryContext, ContextPush) |
         If(AcquiresPool, Pool) |
         If(OpensIpc, IpcMemory, IpcEvent, IpcExport, ImportedPointer) |
         If(GrantsAccess, PeerAccess, PoolGrant) |
         If(AcquiresHandle, Stream, Event, Memory) |
         If(SetsDevice, CurrentDevice);
}

Features Api::features() const {
  const Features Acquired = featuresOf(bitOf(Kind));
  const Features Signals = position(Role::Signal) ? AcquiresHandle : Features{};
  switch (Does) {
  case Effect::Release:
  case Effect::ReleasePrimary:
  case Effect::PopContext:
  case Effect::DisablePeer:
    return 0;
  case Effect::SetContext:
  case Effect::CreatePhysical:
    return ChoosesDevice;
  case Effect::SetDevice:
  case Effect::CreateContext:
  case Effect::PushContext:
    return Acquired | ChoosesDevice;
  case Effect::CreatePool:
    return Acquired | HasPoolProperties;
  case Effect::Allocate:
    return Acquired | (has(Managed) ? AllocatesManaged : Features{}) |
           (position(Role::Pool) ? ChoosesDevice : Features{});
  case Effect::CreateStream:
    return Acquired |
           (position(Role::Device) || position(Role::Context) ? ChoosesDevice
                                                              : Features{});
  case Effect::Transfer: {
    const bool IsCopy = position(Role::From) || position(Role::Details) ||
                        StringRef(Name).contains("Memcpy");
    const bool Returns = !has(Synchronous) && !has(Blocks);
    return Signals | Copies |
           (IsCopy && Returns ? CopiesAsynchronously : Features{});
  }
  case Effect::Launch:
    return Signals | Launches;
  case Effect::RecordEvent:
  case Effect::WaitEvent:
  case Effect::SyncStream:
  case Effect::SyncEvent:
  case Effect::SyncDevice:
    return Synchronises;
  default:
    return Acquired;
  }
}

Features Api::concerns() const { return features() | featuresOf(releases()); }

std::optional<Family> familyOf(StringRef Name) {
  for (const auto [I, Prefix] : enumerate(Prefixes))
    if (Name.size() > Prefix.size() && Name.starts_with(Prefix) &&
        isUpper(Name[Prefix.size()]))
      return static_cast<Family>(I);
  return std::nullopt;
}

bool usesPerThreadStream(StringRef Name) {
  return Name.ends_with("_ptsz") || Name.ends_with("_ptds") ||
         Name.ends_with("_spt");
}

const Api *findApi(StringRef Name) {
  if (!familyOf(Name))
    return nullptr;
  if (usesPerThreadStream(Name))
    Name = Name.rsplit('_').first;
  const auto [Stem, Version] = Name.split("_v");
  return all_of(Version, isDigit) ? table().ByName.lookup(Stem) : nullptr;
}

const Api *findApiWithin(StringRef Name) {
  for (const StringRef Word : split(Name, '_'))
    if (const Api *Found =
            findApi(Word.starts_with("pfn") ? Word.substr(3) : Word))
      return Found;
  return nullptr;
}

ArrayRef<StringRef> poolPropertiesTypes() {
  static constexpr std::array<StringRef, 6> Names = {
      "CUmemPoolProps",   "CUmemPoolProps_v1", "CUmemPoolProps_st",
      "cudaMemPoolProps", "hipMemPoolProps",   "memory_pool_properties"};
  return Names;
}

bool isPoolClass(StringRef Name) {
  Name.consume_front("shared_");
  return Name == "device_memory_pool" || Name == "pinned_memory_pool";
}

ArrayRef<StringRef> capFields() {
  static constexpr std::array<StringRef, 2> Names = {"maxSize",
                                                     "max_pool_size"};
  return Names;
}

Features featuresOf(StringRef Identifier) {
  if (const Api *Row = findApiWithin(Identifier))
    return Row->features();
  if (is_contained(poolPropertiesTypes(), Identifier) ||
      isPoolClass(Identifier))
    return HasPoolProperties;
  // These two are a macro and a template around a launch with chevrons.
  return Identifier.ends_with("LaunchKernelGGL") ||
                 Identifier == "cudaLaunchKernelEx"
             ? Launches
             : Features{};
}

Features concernsOf(StringRef Identifier) {
  const Api *Row = findApiWithin(Identifier);
  return Row ? Row->concerns() : featuresOf(Identifier);
}

} // namespace gpu_tidy
