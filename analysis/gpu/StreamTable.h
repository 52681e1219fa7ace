/// \file
/// Streams, events and the ways to wait for them.

#ifndef GPU_TIDY_ANALYSIS_GPU_STREAMTABLE_H
#define GPU_TIDY_ANALYSIS_GPU_STREAMTABLE_H

#include "analysis/engine/Domain.h"
#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class StreamTable : GpuPart {
public:
  using GpuPart::GpuPart;

  void createStream(const ApiCall &C);
  void createEvent(const ApiCall &C);
  void recordEvent(const ApiCall &C);
  void waitEvent(const ApiCall &C);
  void waitForAll(const ApiCall &C);
  void findStream(const ApiCall &C);
  void syncStream(const ApiCall &C);
  void syncEvent(const ApiCall &C);
  void syncDevice(const ApiCall &C);
  void addCallback(const ApiCall &C);
  void orderSomehow(const ApiCall &C);

  Stream &streamAt(Device &Home, Ordering::Timeline Line, StreamName Name);
  Event &addEvent();
  void forEachStream(const Value &Handle, bool PerThread,
                     llvm::function_ref<void(Stream &)> Visit);
  void forEachStream(const ApiCall &C,
                     llvm::function_ref<void(Stream &)> Visit);
  void awaitEvent(Atom Handle, llvm::function_ref<void(Event &)> Visit);
  void forEachEvent(const ApiCall &C, llvm::function_ref<void(Event &)> Visit);
  void recordOn(Stream &On, const Value &Handle);
  void waitOn(Stream &On, const Event &Awaited);
  void synchronise(Stream &On);
  void synchronise(Device &Place);
  /// If \p Handle is a stream, it is given work that is not tracked. That still
  /// takes its place in the order of the blocking streams.
  void enqueueUnmodelled(Atom Handle);

  /// The host has waited for something, which a callback may have signalled.
  void awaitCallbacks();

  /// The stream that \p Handle is, or has been used as; otherwise null.
  Stream *streamOf(Atom Handle) const;
  /// Unseen code has made \p Answer of \p Given, which may therefore hold it.
  void noteSources(Atom Answer, llvm::ArrayRef<Operand> Given);
  /// The streams that unseen code has got out of \p Holder.
  llvm::SmallVector<const Stream *> streamsFrom(Atom Holder) const;

  std::deque<Stream> &streams() { return Streams; }
  std::deque<Event> &events() { return Events; }
  /// For each host wait, the device if it was for a whole one.
  llvm::ArrayRef<const Device *> syncs() const { return Syncs; }

private:
  void noteSync(const Device *Place);
  Guard finishes(const ApiCall &C);

  std::deque<Stream> Streams;
  std::deque<Event> Events;
  llvm::DenseMap<Atom, Stream *> UnseenStreams;
  llvm::DenseMap<Atom, llvm::SmallVector<Atom, 1>> Answers;
  /// It follows every callback so far.
  Event *AfterCallbacks = nullptr;
  std::vector<const Device *> Syncs;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_STREAMTABLE_H
