import kernels
import pytest
import torch
import torch.multiprocessing as mp
import torch.nn.functional as F


def on_gpu():
    return torch.rand(4, 4, device="cuda")


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
def test_operator(dtype):
    weights = on_gpu().to(dtype)
    with torch.cuda.stream(torch.cuda.Stream()):
        weights * 2  # expect: gpu-stream-race


def test_function_on_xpu():
    weights = torch.ones(4, device=torch.device("xpu", 0))
    with torch.xpu.stream(torch.xpu.Stream()):
        F.relu(weights)  # expect: gpu-stream-race


def test_accelerator():
    weights = torch.ones(4, device=torch.accelerator.current_accelerator())
    with torch.Stream():
        weights.exp()  # expect: gpu-stream-race
    torch.accelerator.synchronize()
    weights += 1


def test_overwrite_while_it_is_read():
    weights, worker = on_gpu(), torch.cuda.Stream()
    worker.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(worker):
        total = weights.sum()
    weights.mean()
    weights.zero_()  # expect: gpu-stream-race
    worker.synchronize()
    assert total > 0


def test_event_recorded_too_early():
    worker, ready = torch.cuda.Stream(), torch.cuda.Event()
    ready.record()
    weights = on_gpu()
    with torch.cuda.stream(worker):
        ready.wait()
        assert weights.any()  # expect: gpu-stream-race


def test_event():
    worker, weights = torch.cuda.Stream(), on_gpu()
    worker.wait_event(torch.cuda.current_stream().record_event())
    with torch.cuda.stream(worker):
        assert weights.any()


def test_what_blocks():
    worker = torch.cuda.Stream()
    for look in (
        lambda t: t.cpu(),
        lambda t: float(t.max()),
        lambda t: not t.all(),
        lambda t: t[t > 0],
        lambda t: f"{t}",
        lambda t: kernels.norm(t).item(),
    ):
        weights = on_gpu()
        look(weights)
        with torch.cuda.stream(worker):
            weights.neg_()


def test_what_is_no_work():
    weights = on_gpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        assert weights.view(-1)[2:].size(0) == 14
        assert torch.is_tensor(weights) and weights.is_contiguous()
        weights.to("cuda").record_stream(torch.cuda.current_stream())
        torch.zeros_like(weights)
        kernels.Plan(weights)


def test_rows():
    table = torch.empty(2, 4, device="cuda")
    workers = [torch.cuda.Stream() for _ in range(2)]
    for row, worker in enumerate(workers):
        with torch.cuda.stream(worker):
            table[row].fill_(row)
    workers[0].synchronize()
    table[0].sum()
    table.sum()  # expect: gpu-stream-race


def test_slices():
    table = torch.empty(8, device="cuda")
    table[:4].zero_()
    with torch.cuda.stream(torch.cuda.Stream()):
        table[4:].zero_()
        table[:4].sum()  # expect: gpu-stream-race


def test_unseen_code_fills_an_empty_tensor():
    given, result = on_gpu(), torch.empty(4, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        kernels.norm(given, out=result)
    given.sum()
    result.sum()  # expect: gpu-stream-race


def test_unseen_code_shares_a_workspace():
    workspace = torch.empty(4, device="cuda")
    for rank in range(2):
        with torch.cuda.stream(torch.cuda.Stream()):
            kernels.exchange(workspace, rank)


def test_unseen_code_is_given_a_stream():
    weights, worker = on_gpu(), torch.cuda.Stream()
    kernels.norm(weights, stream=worker)
    with torch.cuda.stream(worker):
        weights.sum()


def test_refused():
    weights = on_gpu()
    with torch.cuda.stream(torch.cuda.Stream()), pytest.raises(ValueError):
        kernels.norm(weights)


def test_graph():
    weights, graph = on_gpu(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        doubled = weights * 2
    graph.replay()
    doubled.cpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        graph.replay()
    torch.testing.assert_close(doubled, doubled)  # expect: gpu-stream-race


def test_other_device():
    far = torch.ones(4, device="cuda:1")
    with torch.cuda.device(1):
        near = torch.ones(4, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        near.to("cuda:0") + far.to("cuda:0")


def test_rank(rank):
    torch.cuda.set_device(rank)
    weights = torch.ones(4, device=rank)
    with torch.cuda.stream(torch.cuda.Stream()):
        weights.cos()  # expect: gpu-stream-race


def test_download():
    staging = torch.empty(4, 4, pin_memory=True)
    staging.copy_(on_gpu(), non_blocking=True)
    assert staging.shape == (4, 4)
    assert staging[0].sum() > 0  # expect: gpu-unsynced-host-read


def test_download_to_pageable_memory():
    plain = torch.empty(4, 4)
    plain.copy_(on_gpu(), non_blocking=True)
    assert plain.sum() > 0


def test_upload():
    staging = torch.ones(4).pin_memory()
    uploaded = staging.cuda(non_blocking=True)
    staging.zero_()  # expect: gpu-stream-race
    assert uploaded.all()


def test_sent_to_a_process():
    inbox, early = mp.get_context("spawn").Queue(), on_gpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        late = on_gpu()
    inbox.put(early)
    inbox.put(late)  # expect: gpu-stream-race


def test_mocked_stream(monkeypatch):
    monkeypatch.setattr(torch.cuda, "Stream", kernels.FakeStream)
    weights = on_gpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        weights.sum()
