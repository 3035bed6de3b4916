from .fake_tensor import FakeTensor as FakeTensor
