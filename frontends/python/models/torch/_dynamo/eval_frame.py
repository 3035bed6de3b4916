from ..nn import Module


class OptimizedModule(Module):
    """`torch.compile` gives the module itself here, so nothing is one of these."""
