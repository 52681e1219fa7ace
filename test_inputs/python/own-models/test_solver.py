import solver


def test_two_queues():
    first, second = solver.Queue(), solver.Queue()
    coarse, fine = solver.Field(), solver.Field()
    first.relax(coarse)
    second.smooth_twice(fine, coarse)  # expect: gpu-stream-race
    second.finish()
    first.relax(fine)


def test_mode_left():
    solver.set_mode("fast")  # expect: gpu-unrestored-state


def test_mode_put_back():
    before = solver.get_mode()
    solver.set_mode("fast")
    solver.set_mode(before)
