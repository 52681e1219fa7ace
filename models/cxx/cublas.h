// cuBLAS, cuFFT, cuRAND, cuSOLVER, cuSPARSE, cuDNN and their ROCm twins. Work goes to the stream
// that is bound to the handle, and its last pointer is its result.
// model: namespaces math_model
// model: names cublas[A-Z]* cufft[A-Z]* curand[A-Z]* cusolver[A-Z]* cusparse[A-Z]* cudnn[A-Z]*
// model: names hipblas[A-Z]* hipfft[A-Z]* hiprand[A-Z]* hipsparse[A-Z]* rocblas_*
// model: headers cublas.h cublas_v2.h cublas_api.h cufft.h curand.h cusolverDn.h cusparse.h cudnn.h
// model: headers hipblas/* hipfft/* hiprand/* hipsparse/* rocblas/* hipblas.h hipfft.h rocblas.h
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

typedef struct cublasContext *cublasHandle_t;
typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusparseContext *cusparseHandle_t;
typedef struct cudnnContext *cudnnHandle_t;
typedef struct curandGenerator_st *curandGenerator_t;
typedef struct _rocblas_handle *rocblas_handle;
typedef void *hipblasHandle_t, *hipsparseHandle_t;
typedef int cufftHandle;

namespace math_model {
using namespace gpu_tidy_model;

struct state {
  void *owed;
  cudaStream_t stream;
};

template <class Out, class... A>
STANDS_FOR("*blasCreate *blasCreate_v2 *sparseCreate cusolverDnCreate cudnnCreate *fftCreate *fftPlan?d *fftPlanMany "
           "*randCreateGenerator rocblas_create_handle")
int create(Out handle, A &&...) {
  state *made = new state();
  *handle = made;
  return acquire(&made->owed);
}

template <class H>
STANDS_FOR("*blasDestroy *blasDestroy_v2 *sparseDestroy cusolverDnDestroy cudnnDestroy *fftDestroy "
           "*randDestroyGenerator rocblas_destroy_handle")
int destroy(H handle) {
  // It frees its workspace, which waits for the device.
  cudaStreamSynchronize(((state *)handle)->stream);
  return release(((state *)handle)->owed);
}

template <class H, class S> STANDS_FOR("*SetStream *SetStream_v2 rocblas_set_stream") int bind(H handle, S stream) {
  ((state *)handle)->stream = stream;
  return unknown();
}

// These return a number to the host, unless the pointer mode says otherwise.
template <class H, class... A>
STANDS_FOR("*blas*dot* *blas*nrm2* *blas*asum* *blas*amax* *blas*amin* *blas*rotg* *blas*rotmg*")
int reduce(H handle, A &&...rest) {
  fetches(((state *)handle)->stream, rest...);
  return unknown();
}

template <class H, class... A>
STANDS_FOR("*blas*[gG]emm* *blas?gemv* *blas?ger* *blas?geam *blas?axpy* *blas?scal* *blas?copy* *blas?tr[sm][mv]* "
           "*blas?sy* rocblas_?gemv* rocblas_?axpy* rocblas_?scal* *fftExec* *randGenerate* cusolverDn?????f "
           "cusparseSpM[MV] cudnn*Forward cudnn*Backward*")
int work(H handle, A &&...rest) {
  cudaStream_t stream = ((state *)handle)->stream;
  uses(stream, last(rest...));
  reads(stream, rest...);
  return unknown();
}
} // namespace math_model
