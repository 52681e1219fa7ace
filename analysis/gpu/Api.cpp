#include "analysis/gpu/Api.h"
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
/// A parameter is its C type, then "@role" or "@role.member" if it plays one,
/// then "=default".
/// "$" stands for the family's prefix. The overloads of a name follow it.
struct Row {
  unsigned Families;
  const char *Name;
  Effect Does;
  Resource Kind;
  unsigned Traits;
  const char *Parameters;
};

enum : uint8_t { Cu = 1, Cuda = 2, Hip = 4, Ur = 8, Ze = 16 };

constexpr Row Rows[] = {
#define API(Families, Name, Does, Kind, Traits, Parameters)                    \
  {Families, #Name, Effect::Does, Resource::Kind, Traits, Parameters},
#include "analysis/gpu/apis/Driver.def"
#include "analysis/gpu/apis/Hip.def"
#include "analysis/gpu/apis/LevelZero.def"
#include "analysis/gpu/apis/Runtime.def"
#include "analysis/gpu/apis/UnifiedRuntime.def"
#undef API
};

/// In the order of Family.
constexpr std::array<StringLiteral, 5> Prefixes = {"cu", "cuda", "hip", "ur",
                                                   "ze"};
constexpr std::array<unsigned, 5> FamilyTraits = {
    ContextIsPlace | SerialisesEnds, SerialisesEnds | KeepsLastError,
    SynchronousBlocks | BlocksOnPageable | ResetsPools,
    HasQueues | BindsArguments, HasCommandLists | BindsArguments};
constexpr std::array<int64_t, 5> NotReadyStatuses = {600, 600, 600, 600, 1};
/// Level Zero's other parts: system management, tools, the loader, extensions.
constexpr std::array<StringLiteral, 4> LevelZeroPrefixes = {"zes", "zet", "zel",
                                                            "zex"};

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
      .Case("peercontext", Role::PeerContext)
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
      .Case("after", Role::After)
      .Case("name", Role::Name)
      .Case("location", Role::Location)
      .Case("property", Role::Property)
      .Case("lists", Role::Lists)
      .Case("toregion", Role::ToRegion)
      .Case("fromregion", Role::FromRegion);
}

static std::string withPrefix(StringRef Text, StringRef Prefix) {
  const auto [Before, After] = Text.split('$');
  return (Before + (After.empty() ? "" : Prefix) + After).str();
}

static Api expand(const Row &R, Family From) {
  const StringRef Prefix = Prefixes[static_cast<size_t>(From)];
  Api Result{{(Prefix + R.Name).str()},
             From,
             R.Does,
             R.Kind,
             R.Traits | FamilyTraits[static_cast<size_t>(From)],
             {}};
  for (const StringRef Text : split(R.Parameters, ", ")) {
    const auto [Declared, Default] = Text.split(" =");
    const auto [Type, Played] = Declared.split(" @");
    const auto [Part, Member] = Played.split('.');
    if (!Type.empty())
      Result.Parameters.push_back({withPrefix(Type, Prefix), parseRole(Part),
                                   Member.str(), withPrefix(Default, Prefix)});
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

static Api intrinsic(StringRef Name, Effect Does) {
  return {{Name.str()}, Family::Runtime, Does, Resource::None, Intrinsic, {}};
}

const Api &launchIntrinsic() {
  static const Api Row = intrinsic("<<<>>>", Effect::LaunchDirectly);
  return Row;
}

const Api &manageIntrinsic() {
  static const Api Row{{"__managed__"},     Family::Runtime,
                       Effect::PinHost,     Resource::None,
                       Intrinsic | Managed, {{"void*", Role::Handle, "", ""}}};
  return Row;
}

const Api &discardIntrinsic() {
  static const Api Row = intrinsic("discard", Effect::DiscardHost);
  return Row;
}

const Api &getSettingIntrinsic() {
  static const Api Row = expand({0, "", Effect::GetSetting, Resource::None,
                                 Intrinsic, "char* @name, void* @out"},
                                Family::Driver);
  return Row;
}

const Api &setSettingIntrinsic() {
  static const Api Row =
      expand({0, "", Effect::SetSetting, Resource::Setting, Intrinsic,
              "char* @name, int @from, int @details"},
             Family::Driver);
  return Row;
}

static Api enqueuing(const char *Parameters) {
  return expand({0, "", Effect::Enqueue, Resource::None, Intrinsic, Parameters},
                Family::Driver);
}

const Api &readsIntrinsic() {
  static const Api Row = enqueuing("void* @stream, const void* @from");
  return Row;
}

const Api &writesIntrinsic() {
  static const Api Row = enqueuing("void* @stream, void* @to");
  return Row;
}

const Api &usesIntrinsic() {
  static const Api Row = enqueuing("void* @stream, void* @handle");
  return Row;
}

const Api &collectIntrinsic() {
  static const Api Row = intrinsic("collect", Effect::Collect);
  return Row;
}

const Api &keepAliveIntrinsic() {
  static const Api Row = intrinsic("keep alive", Effect::KeepAlive);
  return Row;
}

const Api &shareIntrinsic() {
  static const Api Row = intrinsic("share", Effect::Share);
  return Row;
}

const Api *findIntrinsic(StringRef Name) {
  static const StringMap<Api> ByName = [] {
    StringMap<Api> All{{"reads", readsIntrinsic()},
                       {"writes", writesIntrinsic()},
                       {"uses", usesIntrinsic()},
                       {"get_setting", getSettingIntrinsic()},
                       {"set_setting", setSettingIntrinsic()},
                       {"owned", collectIntrinsic()}};
#define INTRINSIC(Name, Does, Kind, Traits, Parameters)                        \
  All[#Name] = expand(                                                         \
      {0, "", Effect::Does, Resource::Kind, Intrinsic | (Traits), Parameters}, \
      Family::Driver);
#include "analysis/gpu/apis/Intrinsics.def"
#undef INTRINSIC
    return All;
  }();
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Found->second;
}

std::optional<unsigned> Api::position(Role Part) const {
  for (const auto [I, Parameter] : enumerate(Parameters))
    if (Parameter.Part == Part)
      return I;
  return std::nullopt;
}

const Api *Api::withArity(size_t Count) const {
  if (has(Intrinsic))
    return this;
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
  case Effect::EndCapture:
  case Effect::UnpinHost:
  case Effect::SetCurrentPool:
  case Effect::SetPoolAttribute:
  case Effect::SetSetting:
    return bitOf(Kind);
  default:
    return 0;
  }
}

int64_t Api::notReadyStatus() const {
  return NotReadyStatuses[static_cast<size_t>(From)];
}

static StringRef typeOf(const Api &Row, Role Part) {
  const std::optional<unsigned> Position = Row.position(Part);
  return Position ? StringRef(Row.Parameters[*Position].Type) : "";
}

const Api &Api::releaser(Resource Acquired) const {
  const auto Likeness = [&](const Api &Other) {
    const bool Undoes =
        Other.From == From && (Other.releases() & bitOf(Acquired));
    const bool IsPaired =
        ((Other.Traits ^ Traits) & (RarerPair | Migrates)) == 0;
    const bool TakesResult =
        typeOf(*this, Role::Out) == typeOf(Other, Role::Handle).str() + "*";
    return std::tuple(Undoes, IsPaired, Other.Does != Effect::SetContext,
                      TakesResult);
  };
  return *max_element(allApis(), [&](const Api &Left, const Api &Right) {
    return Likeness(Left) < Likeness(Right);
  });
}

static Features given(bool Holds, Feature F) {
  return Holds ? Features{F} : Features{};
}

Features featuresOf(Resources Kinds) {
  const auto If = [Kinds](Feature F, auto... Any) {
    return given((Kinds & (bitOf(Any) | ...)) != 0, F);
  };
  using enum Resource;
  return If(AcquiresContext, Context, PrimaryContext, ContextPush) |
         If(AcquiresPool, Pool) |
         If(OpensIpc, IpcMemory, IpcEvent, IpcExport, ImportedPointer) |
         If(GrantsAccess, PeerAccess, PoolGrant) |
         If(AcquiresHandle, Stream, Event, Memory, LibraryHandle) |
         If(SetsDevice, CurrentDevice) |
         If(ChangesState, Capture, Registration, Setting);
}

Features Api::features() const {
  // Where the other calls fail, there is no working GPU for a later test
  // either.
  const bool MayBeTolerated =
      !has(Intrinsic) &&
      is_contained({Effect::Allocate, Effect::CreatePool, Effect::DisablePeer,
                    Effect::EnablePeer, Effect::ImportMemory,
                    Effect::ImportPool, Effect::Launch, Effect::PinHost,
                    Effect::SetAccess, Effect::SetDevice, Effect::UnpinHost},
                   Does);
  return featuresOfEffect() |
         given(has(KeepsLastError) && MayBeTolerated, SetsLastError) |
         given(
             is_contained({Effect::CreateStream, Effect::CreateGraph}, Does) ||
                 (has(HasCommandLists) && position(Role::Signal)),
             Forks) |
         given(Does == Effect::Transfer
                   ? position(Role::Stream).has_value()
                   : has(StreamOrdered) || Does == Effect::AddCallback,
               QueuesWork);
}

Features Api::featuresOfEffect() const {
  const Features Acquired = featuresOf(bitOf(Kind));
  const Features Signals =
      given(position(Role::Signal) && !has(HasCommandLists), AcquiresHandle);
  switch (Does) {
  case Effect::Release:
  case Effect::ReleasePrimary:
  case Effect::PopContext:
  case Effect::DisablePeer:
  case Effect::EndCapture:
  case Effect::UnpinHost:
    return 0;
  case Effect::SetContext:
  case Effect::CreatePhysical:
    return ChoosesDevice;
  case Effect::SetDevice:
  case Effect::CreateContext:
  case Effect::PushContext:
    return Acquired | ChoosesDevice;
  case Effect::CreatePool:
    return Acquired | HasPoolProperties | SharesWithHost;
  case Effect::PinHost:
    return Acquired | SharesWithHost;
  case Effect::Allocate:
    return Acquired | given(has(Managed) || has(Pinned), SharesWithHost) |
           given(position(Role::Pool).has_value(), ChoosesDevice);
  case Effect::CreateStream:
    return Acquired | given(position(Role::Device) || position(Role::Context),
                            ChoosesDevice);
  case Effect::Transfer:
    if (has(HasCommandLists))
      return has(Barrier) ? Synchronises : Copies | CopiesAsynchronously;
    return Signals | Copies |
           given(!(Traits & (Fills | Barrier | Synchronous | Blocks)),
                 has(BlocksOnPageable) ? CopiesToPinned : CopiesAsynchronously);
  case Effect::Launch:
  case Effect::LaunchDirectly:
  case Effect::Enqueue:
    return Signals | Launches;
  case Effect::Share:
    return ChoosesDevice | Copies;
  case Effect::RecordEvent:
  case Effect::WaitEvent:
  case Effect::SyncStream:
  case Effect::SyncEvent:
  case Effect::SyncDevice:
  case Effect::ExecuteLists:
  case Effect::SetSignal:
  case Effect::ClearSignal:
  case Effect::CloseList:
  case Effect::ResetList:
    return Synchronises;
  default:
    return Acquired;
  }
}

Features Api::concerns() const { return features() | featuresOf(releases()); }

std::optional<Family> familyOf(StringRef Name) {
  const auto HasPrefix = [Name](StringRef Prefix) {
    return Name.size() > Prefix.size() && Name.starts_with(Prefix) &&
           isUpper(Name[Prefix.size()]);
  };
  for (const auto [I, Prefix] : enumerate(Prefixes))
    if (HasPrefix(Prefix))
      return static_cast<Family>(I);
  if (any_of(LevelZeroPrefixes, HasPrefix))
    return Family::LevelZero;
  return std::nullopt;
}

std::optional<int64_t> outdatedDriverStatus(StringRef Name) {
  constexpr int64_t UnsupportedVersion = 0x78000002;
  return familyOf(Name) == Family::LevelZero ? std::optional(UnsupportedVersion)
                                             : std::nullopt;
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

const Descriptor &poolProperties() {
  static constexpr std::array<StringRef, 6> Types = {
      "CUmemPoolProps",   "CUmemPoolProps_v1", "CUmemPoolProps_st",
      "cudaMemPoolProps", "hipMemPoolProps",   "memory_pool_properties"};
  static constexpr std::array<StringRef, 2> Caps = {"maxSize", "max_pool_size"};
  static const Descriptor Outdated;
  static const Descriptor Current{
      {}, Types, Caps, "poolProps", HasPoolProperties, &Outdated};
  return Current;
}

ArrayRef<const Descriptor *> allDescriptors() {
  static const std::array All = {&poolProperties()};
  return All;
}

const Descriptor *findDescriptor(StringRef TypeName) {
  for (const Descriptor *Known : allDescriptors())
    if (is_contained(Known->TypeNames, TypeName))
      return Known;
  return nullptr;
}

} // namespace gpu_tidy
