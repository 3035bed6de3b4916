from .ao.quantization import DeQuantStub as DeQuantStub
from .ao.quantization import QuantStub as QuantStub
