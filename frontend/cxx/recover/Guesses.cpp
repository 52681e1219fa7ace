#include "frontend/cxx/recover/Guesses.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/flags/Nvcc.h"
#include "frontend/cxx/scan/Words.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

struct Names {
  explicit Names(const Plan &P);
  DenseSet<StringRef> Macros, Declared, Mentioned;
};

} // namespace

Names::Names(const Plan &P) {
  for (const std::shared_ptr<const Outline> &File : P.Files) {
    for (const Chunk &Macro : File->Macros)
      Macros.insert(Macro.Defines.front());
    for (const Chunk &C :
         concat<const Chunk>(File->Declarations, File->Macros)) {
      if (!P.omits(*File, C))
        Declared.insert_range(C.Defines);
      if (P.Needed.contains(&C))
        Mentioned.insert_range(C.Mentions);
    }
  }
}

static std::string include(StringRef StandIn) {
  return ("#include \"" + StandInFolder + "/" + StandIn + "\"\n").str();
}

static std::optional<Family> familyOfName(StringRef Name) {
  if (const Api *Row = findApi(Name))
    return Row->From;
  if (Name.starts_with("CUmemPoolProps"))
    return Family::Driver;
  return findDescriptor(Name) ? familyOf(Name) : std::nullopt;
}

/// Whether the files use a library, and none of them includes it.
static bool isMissing(const Model &Library, const Plan &P, const Names &Known) {
  for (const std::shared_ptr<const Outline> &File : P.Files)
    if (any_of(P.inclusionsOf(*File),
               [&](const Inclusion &Each) { return Each.Library == &Library; }))
      return false;
  return any_of(Known.Mentioned, [&](StringRef Name) {
    return ModelWords::of(Library).lookup(Name).Concerns != 0 &&
           !Known.Declared.contains(Name);
  });
}

static std::string guessApis(const Plan &P, const Names &Known,
                             bool HasBareCuda) {
  const Language In = P.Flags ? P.Flags->In : languageOf(P.main().Path);
  SmallSetVector<Family, 4> Used;
  for (const StringRef Name : Known.Mentioned)
    if (const std::optional<Family> F = familyOfName(Name);
        F && !Known.Macros.contains(Name))
      Used.insert(*F);
  const bool IsHip =
      In == Language::Hip || (Used.size() == 1 && Used.front() == Family::Hip);

  std::string Text;
  if (IsHip && HasBareCuda)
    Text += "#ifndef __HIP_PLATFORM_NVIDIA__\n#define __HIP_PLATFORM_AMD__ 1\n"
            "#define __HIP__ 1\n#endif\n#define __HIPCC__ 1\n";
  else if (In == Language::Cuda && HasBareCuda)
    Text += "#define __CUDACC__ 1\n";
  if (In == Language::Cuda && !IsHip && !P.Flags)
    for (const StringRef Macro : nvccMacros("")) {
      const auto [Name, Value] = Macro.split('=');
      Text += ("#define " + Name + " " + (Value.empty() ? "1" : Value) + "\n")
                  .str();
    }
  // The compilers include their runtimes without being asked.
  const bool IsImplied =
      HasBareCuda && (In == Language::Cuda || In == Language::Hip);
  const Family Implied = IsHip ? Family::Hip : Family::Runtime;
  if (P.Flags && !IsImplied)
    return Text;
  for (const Family F : {Family::Driver, Family::Runtime, Family::Hip,
                         Family::UnifiedRuntime, Family::LevelZero}) {
    const bool IsMissing = Used.contains(F) && !P.usesStandIn(headerOf(F));
    if ((IsMissing || (IsImplied && F == Implied)) &&
        !Known.Declared.contains(statusTypeOf(F)) && (!P.Flags || F == Implied))
      Text += include(headerOf(F));
  }
  if (Known.Mentioned.contains("__global__") &&
      !Known.Macros.contains("__global__") && HasBareCuda)
    Text += include("gpu/language.h");
  for (const Model *Library : P.Models)
    Text += include(standInOf(*Library));
  for (const Model *Library : make_first_range(P.Libraries))
    if (HasBareCuda && isMissing(*Library, P, Known))
      Text += include(standInOf(*Library));
  return Text;
}

static StringRef guessFramework(const Plan &P, const Names &Known) {
  const auto Lacks = [&](ArrayRef<StringRef> Macros) {
    return any_of(Macros, [&](StringRef Name) {
      return Known.Mentioned.contains(Name) && !Known.Macros.contains(Name) &&
             !Known.Declared.contains(Name);
    });
  };
  const auto Includes = [&](const char *StandIn) {
    return P.usesStandIn(StandIn);
  };
  if (Includes("gtest/gtest.h") || Includes("catch2/catch.hpp") ||
      Includes("doctest/doctest.h") || Includes("boost/test/unit_test.hpp") ||
      (P.Flags ? P.Flags->In : languageOf(P.main().Path)) == Language::C)
    return "";
  if (Lacks({"BOOST_AUTO_TEST_CASE", "BOOST_FIXTURE_TEST_CASE"}))
    return "boost/test/unit_test.hpp";
  if (Lacks({"SUBCASE", "TEST_CASE_FIXTURE"}))
    return "doctest/doctest.h";
  if (Lacks({"TEST_CASE", "TEMPLATE_TEST_CASE", "SECTION", "REQUIRE"}))
    return "catch2/catch.hpp";
  if (Lacks({"TEST", "TEST_F", "TEST_P", "TYPED_TEST", "ASSERT_EQ", "EXPECT_EQ",
             "GTEST_SKIP"}))
    return "gtest/gtest.h";
  return "";
}

static bool isScopeGuard(StringRef Macro) {
  return any_of(ArrayRef<StringRef>{"SCOPE_EXIT", "SCOPE_GUARD", "ON_EXIT",
                                    "DEFER", "FINALLY"},
                [&](StringRef Part) { return Macro.contains(Part); });
}

static StringRef definitionFor(StringRef Name, MacroUse::Type Use) {
  switch (Use) {
  case MacroUse::TestHead:
    return "(...) static void __gpu_tidy_name(__COUNTER__)()";
  case MacroUse::BlockHead:
    return isScopeGuard(Name) ? "(...) if (__gpu_tidy_deferred())"
                              : "(...) if (__gpu_tidy_entered())";
  case MacroUse::Statement:
    return "(...)";
  case MacroUse::Word:
    return "";
  }
  llvm_unreachable("unknown use of a macro");
}

static std::string guessMacros(const Plan &P, const Names &Known) {
  std::string Text = "#define __gpu_tidy_name(n) __gpu_tidy_paste(n)\n"
                     "#define __gpu_tidy_paste(n) __gpu_tidy_test##n\n"
                     "int __gpu_tidy_entered(void) __attribute__((nothrow));\n"
                     "int __gpu_tidy_deferred(void);\n";
  std::map<StringRef, MacroUse::Type> Uses;
  for (const StringRef Name : P.Options.TestMacros)
    Uses.try_emplace(Name, MacroUse::TestHead);
  for (const std::shared_ptr<const Outline> &File : P.Files)
    for (const MacroUse &Use : File->MacroUses)
      Uses.try_emplace(Use.Name, Use.Is);
  // A header that does define one of these comes later, and redefines it.
  for (const auto &[Name, Use] : Uses)
    if (!Known.Macros.contains(Name) &&
        (Use != MacroUse::Word || !Known.Declared.contains(Name)))
      Text += ("#ifndef " + Name + "\n#define " + Name +
               definitionFor(Name, Use) + "\n#endif\n")
                  .str();
  return Text;
}

std::string guessMissingContext(const Plan &P, bool HasBareCuda) {
  const Names Known(P);
  std::string Text =
      include("gpu/missing.h") + guessApis(P, Known, HasBareCuda);
  if (P.Flags) {
    for (const std::string &Header : P.Flags->ForcedIncludes)
      Text += "#include \"" + Header + "\"\n";
    return Text;
  }
  if (const StringRef Framework = guessFramework(P, Known); !Framework.empty())
    Text += include(Framework);
  return Text + guessMacros(P, Known);
}

} // namespace gpu_tidy::cxx
