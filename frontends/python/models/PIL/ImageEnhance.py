from .Image import Image, blend


class _Enhance:
    def __init__(self, image: Image) -> None:
        self.image, self.degenerate = image, image.copy()

    def enhance(self, factor: float) -> Image:
        return blend(self.degenerate, self.image, factor)


class Brightness(_Enhance):
    pass


class Color(_Enhance):
    pass


class Contrast(_Enhance):
    pass


class Sharpness(_Enhance):
    pass
