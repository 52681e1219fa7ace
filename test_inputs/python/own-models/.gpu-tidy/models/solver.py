from _model import device_array, driver, get_setting, named, reads, set_setting, writes


class Field:
    def __init__(self):
        self.memory = device_array()


class Queue:
    def __init__(self):
        self.handle = driver.stream_create(1)

    def finish(self):
        driver.stream_synchronize(self.handle)

    @named("relax smooth_*")
    def _update(self, target, *sources):
        reads(self.handle, sources)
        writes(self.handle, target)


def get_mode():
    return get_setting("the solver's mode")


def set_mode(mode):
    set_setting("the solver's mode", mode, "exact")
