from torch.utils import tensorboard


class SummaryWriter(tensorboard.SummaryWriter):
    _is_frozen = True
    _real_name = "tensorboardX.SummaryWriter"
    logdir = property(tensorboard.SummaryWriter.get_logdir)
