#include "analysis/gpu/Gpu.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gpu_tidy {

/// Visits the graphs that \p Handle names, if they are tracked.
static void forEachGraph(Paths &P, const Value &Handle,
                         function_ref<void(Graph &)> Visit) {
  P.split(Handle, [&](Atom A) {
    if (Graph *Known = A.get<Graph>())
      Visit(*Known);
  });
}

void GraphTable::addNode(const Value &To, const GraphNode &Added) {
  for (const Access &A : Added.Does)
    if (A.How != Access::Read)
      G.Buffers.overwrite(*A.Memory);
  forEachGraph(P, To, [&](Graph &Target) {
    Target.Nodes.emplace_back(Added).Present &= P.Current;
  });
}

void GraphTable::replaceNode(const ApiCall &C, ArrayRef<GraphNode> Parts) {
  P.split(C[Role::Node], [&](Atom Handle) {
    // Whether the graph has the node.
    const auto ReplaceIn = [&](Graph &Each) {
      std::optional<Atom> Id;
      for (GraphNode &Old : Each.Nodes) {
        if (Old.Handle == Handle) {
          Old.Present -= P.Current;
          Id = Old.Id;
        }
      }
      for (GraphNode New : Id ? Parts : ArrayRef<GraphNode>()) {
        std::tie(New.Handle, New.Id, New.At) =
            std::tuple(Handle, Id.value_or(Atom()), &C.At);
        addNode(Atom::of(Each), New);
      }
      return Id.has_value();
    };
    if (C.find(Role::Graph))
      return forEachGraph(P, C[Role::Graph], [&](Graph &Each) {
        if (!ReplaceIn(Each))
          Each.Untracked |= P.Current;
      });
    bool Found = false;
    for (Graph &Each : Graphs)
      Found |= !Each.IsExecutable && ReplaceIn(Each);
    if (!Found)
      G.Assume.graphsChanged(Reason::UntrackedHandle);
  });
}

void GraphTable::defineNode(const ApiCall &C, ArrayRef<GraphNode> Parts) {
  if (C.find(Role::Node))
    return replaceNode(C, Parts);
  const Atom Handle = G.Handles.newToken();
  Edges.addNode(Handle);
  if (const std::optional<unsigned> After = C.Row.position(Role::After))
    forEachNode(C, *After,
                [&](int64_t, Atom Earlier) { Edges.add(Earlier, Handle); });
  G.Handles.output(C, Handle);
  for (GraphNode Part : Parts) {
    Part.Handle = Part.Id = Handle;
    Part.At = &C.At;
    addNode(C[Role::Graph], Part);
  }
}

/// Visits the nodes in the array that is argument number \p Array.
void GraphTable::forEachNode(const ApiCall &C, unsigned Array,
                             function_ref<void(int64_t, Atom)> Visit) {
  const std::optional<int64_t> Count = C[Role::Count].constant();
  if (!Count || std::cmp_greater(*Count, limits::CountedIterations))
    return Edges.forget();
  P.split(C.Arguments[Array].Passed, [&](Atom First) {
    for (int64_t I = 0; I < *Count && !First.constant(); ++I)
      P.split(M.load(M.advance(M.pointee(First), Atom::integer(I))),
              [&](Atom Node) { Visit(I, Node); });
  });
}

void GraphTable::addEmptyNode(const ApiCall &C) { defineNode(C, {}); }

void GraphTable::addEdges(const ApiCall &C) {
  forEachNode(C, 1, [&](int64_t I, Atom From) {
    forEachNode(C, 2, [&](int64_t J, Atom To) {
      if (I == J)
        Edges.add(From, To);
    });
  });
}

void GraphTable::createGraph(const ApiCall &C) {
  G.Handles.output(C, Atom::of(Graphs.emplace_back()));
}

void GraphTable::copyGraph(const ApiCall &C,
                           function_ref<void(Graph &)> Adjust) {
  G.Handles.output(C, P.map(C[Role::Handle], [&](Atom A) {
    const Graph *Original = A.get<Graph>();
    if (!Original)
      return S.fresh();
    Graph &Copy = Graphs.emplace_back(*Original);
    Adjust(Copy);
    return Atom::of(Copy);
  }));
}

void GraphTable::instantiateGraph(const ApiCall &C) {
  copyGraph(C, [](Graph &Copy) { Copy.IsExecutable = true; });
}

void GraphTable::updateInstance(const ApiCall &C) {
  forEachGraph(P, C[Role::Graph], [&](Graph &Instance) {
    for (GraphNode &Old : Instance.Nodes)
      Old.Present -= P.Current;
  });
  nest(C, [&](ArrayRef<GraphNode> Nodes) {
    for (const GraphNode &New : Nodes)
      addNode(C[Role::Graph], New);
  });
}

void GraphTable::cloneGraph(const ApiCall &C) {
  copyGraph(C, [&](Graph &Copy) {
    Copy.Clones.clear();
    for (GraphNode &Node : Copy.Nodes)
      Node.Handle = Copy.Clones.try_emplace(Node.Handle, G.Handles.newToken())
                        .first->second;
  });
}

void GraphTable::findClonedNode(const ApiCall &C) {
  G.Handles.output(C, P.map(C[Role::Graph], [&](Atom A) {
    const Graph *Clone = A.get<Graph>();
    return P.map(C[Role::Node], [&](Atom Original) {
      return Clone ? Clone->Clones.lookup_or(Original, S.fresh()) : S.fresh();
    });
  }));
}

void GraphTable::nest(const ApiCall &C,
                      function_ref<void(ArrayRef<GraphNode>)> Add) {
  P.split(C[Role::Handle], [&](Atom A) {
    const Graph *Source = A.get<Graph>();
    // A copy, since a test may try to nest a graph in itself.
    Add(Source ? Source->Nodes : std::vector<GraphNode>());
    P.on(Source ? P.Current & Source->Untracked : P.Current,
         [&] { changeGraph(C); });
  });
}

void GraphTable::addChildGraph(const ApiCall &C) {
  nest(C, [&](ArrayRef<GraphNode> Nodes) { defineNode(C, Nodes); });
}

void GraphTable::addRecordNode(const ApiCall &C) {
  defineNode(C, GraphNode(&GraphNode::Records, C[Role::Event]));
}

void GraphTable::addWaitNode(const ApiCall &C) {
  defineNode(C, GraphNode(&GraphNode::Awaits, C[Role::Event]));
}

void GraphTable::removeNode(const ApiCall &C) { replaceNode(C, {}); }

void GraphTable::changeGraph(const ApiCall &C) {
  forEachGraph(P, C[Role::Graph],
               [&](Graph &Each) { Each.Untracked |= P.Current; });
}

void GraphTable::capture(const ApiCall &C, Stream &On, GraphNode Node,
                         function_ref<void()> Otherwise) {
  P.split(On.Capture, [&](Atom Capture) {
    if (Capture.constant())
      return Otherwise();
    Node.Id = G.Handles.newToken();
    Node.At = &C.At;
    Edges.addNode(Node.Id);
    for (const Atom Earlier : On.Tail.takeVector())
      Edges.add(Earlier, Node.Id);
    On.Tail.insert(Node.Id);
    addNode(Capture, Node);
  });
}

void GraphTable::beginCapture(const ApiCall &C) {
  if (C.find(Role::Graph))
    forEachGraph(P, C[Role::Graph], [&](const Graph &Extended) {
      if (!Extended.Nodes.empty())
        Edges.forget();
    });
  const Value Into =
      C.find(Role::Graph) ? C[Role::Graph] : Atom::of(Graphs.emplace_back());
  G.Streams.forEachStream(C, [&](Stream &On) {
    On.Capture.replace(P.Current, Into);
    // A library ends its own captures, at the latest with their objects.
    if (&On != &On.Home->Legacy && !G.Run.Stack.Top->Code->Opaque)
      G.Handles.owe(C, C.Row.Kind, Atom::of(On), On.Home,
                    C.nameOf(Role::Stream));
  });
}

void GraphTable::closeCapture(Atom Handle) {
  G.Debts.settleAll(bitOf(Resource::Capture), [&](const Debt &D) {
    return D.Key == Handle || !Handle.get<Stream>() ||
           Handle.get<Stream>()->IsUnseen || D.Key.get<Stream>()->IsUnseen;
  });
}

void GraphTable::endCapture(const ApiCall &C) {
  G.Streams.forEachStream(C, [&](Stream &On) {
    closeCapture(Atom::of(On));
    P.split(On.Capture, [&](Atom Captured) {
      G.Handles.output(C, Captured.constant() ? S.fresh() : Captured);
      const auto Leave = [&](Value &Capture) {
        P.split(Capture, [&](Atom A) {
          if (A == Captured && !A.constant())
            Capture.replace(P.Current, Atom::integer(0));
        });
      };
      Leave(On.Capture);
      for (Stream &Joined : G.Streams.streams())
        Leave(Joined.Capture);
      for (Event &Joined : G.Streams.events())
        Leave(Joined.Capture);
    });
  });
}

void GraphTable::findUnordered(ArrayRef<GraphNode> Nodes) {
  constexpr size_t MostNodes = 64;
  // Events may order what edges do not.
  if (!Edges.areKnown() || Nodes.size() > MostNodes ||
      any_of(Nodes, [](const GraphNode &N) {
        return N.Handle != Atom() && !N.Awaits.empty();
      }))
    return;
  const auto Ancestors = map_to_vector(
      Nodes, [&](const GraphNode &N) { return Edges.ancestorsOf(N.Id); });
  for (const auto &[I, Later] : enumerate(Nodes))
    for (const auto &[J, Earlier] : enumerate(Nodes.take_front(I)))
      if (!Ancestors[I].contains(Earlier.Id) &&
          !Ancestors[J].contains(Later.Id))
        P.on(P.Current & Earlier.Present & Later.Present,
             [&] { G.emit(&Observer::unorderedNodes, Earlier, Later); });
}

// To the work around it a graph is one step, with its waits before all its
// work, and its records after.
void GraphTable::runGraph(const ApiCall &C, ArrayRef<GraphNode> Nodes,
                          Stream &On) {
  Work W;
  for (const GraphNode &Node : Nodes) {
    P.on(P.Current & Node.Present, [&] {
      P.split(Node.Awaits, [&](Atom Handle) {
        G.Streams.awaitEvent(
            Handle, [&](Event &Awaited) { G.Streams.waitOn(On, Awaited); });
      });
      for (const Access &A : Node.Does)
        W.emplace_back(A).When &= P.Current;
    });
  }
  // Its nodes may run on other devices than the stream's.
  const SaveAndRestore AnyDevice(G.Peers.Unknown, Guard::always());
  findUnordered(Nodes);
  capture(C, On, GraphNode(W), [&] { G.Queued.run(C, On, W); });
  for (const GraphNode &Node : Nodes)
    P.on(P.Current & Node.Present,
         [&] { G.Streams.recordOn(On, Node.Records); });
}

void GraphTable::launchGraph(const ApiCall &C) {
  P.split(C[Role::Handle], [&](Atom A) {
    const Graph *Launched = A.get<Graph>();
    const Guard Untracked = Launched ? Launched->Untracked : Guard::always();
    P.on(P.Current & Untracked,
         [&] { G.Assume.writesFinished(Reason::UntrackedHandle); });
    P.on(P.Current - Untracked, [&] {
      G.Streams.forEachStream(
          C, [&](Stream &On) { runGraph(C, Launched->Nodes, On); });
    });
  });
}

} // namespace gpu_tidy
