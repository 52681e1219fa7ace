// NCCL and RCCL. An operation is work on the stream that ends its arguments.
// model: namespaces nccl_model
// model: names nccl[A-Z]*
// model: headers nccl.h rccl.h rccl/rccl.h
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

typedef struct ncclComm *ncclComm_t;

namespace nccl_model {
using namespace gpu_tidy_model;

template <class Out, class... A> STANDS_FOR("ncclCommInitRank ncclCommInitRankConfig") int init_rank(Out communicator, A &&...) {
  return acquire(communicator);
}

template <class Out, class Devices> STANDS_FOR("ncclCommInitAll") int init_all(Out communicators, int count, Devices) {
  int status = acquire(communicators);
  for (int rank = 1; is_known(count) && !status && rank < count; ++rank) acquire(communicators + rank);
  return status;
}

template <class C> STANDS_FOR("ncclCommDestroy ncclCommAbort") int destroy(C communicator) { return release(communicator); }

template <class From, class To, class... A>
STANDS_FOR("ncclAllReduce ncclAllGather ncclReduceScatter ncclAll[Tt]oAll ncclBroadcast ncclReduce ncclGather ncclScatter")
int collective(From from, To to, A &&...rest) {
  reads(stream_in(last(rest...)), from);
  uses(stream_in(last(rest...)), to);
  return unknown();
}

template <class From, class... A> STANDS_FOR("ncclSend") int send(From from, A &&...rest) {
  reads(stream_in(last(rest...)), from);
  return unknown();
}

template <class To, class... A> STANDS_FOR("ncclRecv ncclBcast") int receive(To to, A &&...rest) {
  uses(stream_in(last(rest...)), to);
  return unknown();
}
} // namespace nccl_model
