from . import Variable as Variable
