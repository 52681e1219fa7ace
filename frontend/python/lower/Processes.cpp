#include "frontend/python/lower/Processes.h"

using namespace llvm;

namespace gpu_tidy::python {

static bool namesProcess(StringRef Name) {
  return any_of(wordsOfName(Name), [](StringRef Word) {
    return is_contained({"fork", "forked", "isolated", "popen", "process",
                         "processes", "spawn", "subprocess"},
                        Word);
  });
}

Processes::Processes(Scopes &Names, const Scope &Main) : Names(Names) {
  const StringRef Text = Main.File.text();
  if (!Text.contains_insensitive("process") && !Text.contains("spawn"))
    return;
  Main.Node.walk([&](Syntax S) {
    const Syntax Callee = S["func"];
    if (namesProcess(Callee.lastName())) {
      for (const Syntax Target :
           {S.argument("target", 0), S.argument("fn"), S.argument("func")})
        Started.insert(Target.lastName());
    } else if (const std::optional<StringRef> Script = S.string();
               Script && Text.contains("sys.executable")) {
      // Code for a fresh interpreter.
      forEachWord(*Script, [&](StringRef Word) {
        if (Word.end() != Script->end() && *Word.end() == '(')
          Started.insert(Word);
      });
    }
    return true;
  });
  Started.erase("");
}

bool Processes::isolates(const Scope &Marked) {
  return any_of(Marked.marks(), [&](Syntax Mark) {
    const Syntax Named = Mark.is("Call") ? Mark["func"] : Mark;
    const Meaning Is =
        Marked.Parent ? Names.resolve(Named, *Marked.Parent) : Meaning();
    if (Is.Is != Meaning::Function)
      return namesProcess(Named.lastName()) &&
             !Named.lastName().contains("skip");
    bool Forks = false;
    Is.Body->Node.walk([&](Syntax S) {
      Forks |= namesProcess(S["func"].lastName()) ||
               S["func"]["value"].lastName() == "subprocess";
      return !Forks;
    });
    return Forks;
  });
}

} // namespace gpu_tidy::python
