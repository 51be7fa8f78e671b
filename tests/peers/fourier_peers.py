"""The counterparts of the operators that are built on the Fourier transform."""

import numpy as np
from counterpart import Check, Counterpart, Match


def on_two_channels(transform):
    def peer(image):
        result = transform(image[..., 0] + 1j * image[..., 1])
        return np.stack([result.real, result.imag], -1)

    return peer


COUNTERPARTS = {
    "fft": Counterpart("numpy.fft.fftn", Match.CLOSE, [Check("fft", on_two_channels(np.fft.fft2))], "test_fourier.py"),
    "ifft": Counterpart(
        "numpy.fft.ifftn", Match.CLOSE, [Check("ifft", on_two_channels(np.fft.ifft2))], "test_fourier.py"
    ),
    "deconvolve": Counterpart("skimage.restoration.richardson_lucy", Match.CLOSE, [], "test_fourier.py"),
    "phase_correlate": Counterpart("skimage.registration.phase_cross_correlation", Match.CLOSE, [], "test_fourier.py"),
}
