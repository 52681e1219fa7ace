#include "analysis/gpu/Gpu.h"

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
      bool Found = false;
      for (GraphNode &Old : Each.Nodes) {
        if (Old.Handle == Handle) {
          Old.Present -= P.Current;
          Found = true;
        }
      }
      for (GraphNode New : Found ? Parts : ArrayRef<GraphNode>()) {
        New.Handle = Handle;
        addNode(Atom::of(Each), New);
      }
      return Found;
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
  G.Handles.output(C, Handle);
  for (GraphNode Part : Parts) {
    Part.Handle = Handle;
    addNode(C[Role::Graph], Part);
  }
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

void GraphTable::capture(Stream &On, const GraphNode &Node,
                         function_ref<void()> Otherwise) {
  P.split(On.Capture, [&](Atom Capture) {
    if (Capture.constant())
      Otherwise();
    else
      addNode(Capture, Node);
  });
}

void GraphTable::beginCapture(const ApiCall &C) {
  const Value Into =
      C.find(Role::Graph) ? C[Role::Graph] : Atom::of(Graphs.emplace_back());
  G.Streams.forEachStream(
      C, [&](Stream &On) { On.Capture.replace(P.Current, Into); });
}

void GraphTable::endCapture(const ApiCall &C) {
  G.Streams.forEachStream(C, [&](Stream &On) {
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

// Dependencies are not tracked, so the waits are taken to come before all the
// work, and the records after it.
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
  capture(On, GraphNode(W), [&] { G.Queued.run(C, On, W); });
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
