import os
import unittest

from cuda.bindings import driver
from somewhere_else import UnseenCase


class Base(unittest.TestCase):
    def setUp(self):
        super().setUp()
        err, self.ctx = driver.cuCtxCreate(None, 0, 0)

    def tearDown(self):
        driver.cuCtxDestroy(self.ctx)


class Derived(Base):
    def tearDown(self):
        super().tearDown()

    def test_skips(self):
        self.assertIn("a", "abc")
        self.skipTest("tearDown runs")


class SkipsInSetUp(unittest.TestCase):
    def setUp(self):
        err, self.ctx = driver.cuCtxCreate(None, 0, 0)  # expect: gpu-leaked-context
        if "GPU" not in os.environ:
            raise unittest.SkipTest("tearDown does not run")

    def tearDown(self):
        driver.cuCtxDestroy(self.ctx)

    def test_it(self):
        pass


class Cleanups(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        err, cls.primary = driver.cuDevicePrimaryCtxRetain(0)

    @classmethod
    def tearDownClass(cls):
        driver.cuDevicePrimaryCtxRelease(0)

    def setUp(self):
        err, ctx = driver.cuCtxCreate(None, 0, 0)
        self.addCleanup(driver.cuCtxDestroy, ctx)
        if "GPU" not in os.environ:
            self.skipTest("cleanups run")

    def test_leaks(self):
        err, ctx = driver.cuCtxCreate(None, 0, 0)  # expect: gpu-leaked-context
        self.assertEqual(err, driver.CUresult.CUDA_SUCCESS)

    def test_refused(self):
        err, ctx = driver.cuCtxCreate(None, 0, -1)
        self.assertNotEqual(err, driver.CUresult.CUDA_SUCCESS)
        with self.assertRaises(TypeError):
            driver.cuCtxCreate(None, 0, "a")


class UnseenTearDown(UnseenCase):
    def test_it(self):
        err, self.ctx = driver.cuCtxCreate(None, 0, 0)
