"""Tells where there may be a voice. Whisper writes words over silence, hiss and tones."""

import numpy as np
from numpy.typing import NDArray

from classify_route.routing.transcription.sound import RATE, Samples

_FRAME = 512
FRAME_SECONDS = _FRAME / RATE

_BAND = slice(150 * _FRAME // RATE, 3800 * _FRAME // RATE)
_QUIETEST = 1e-8  # power: about 80 dB below full scale
_ABOVE_FLOOR = 2.5  # times the power of the quiet moments around it
_BLOCK = 320  # frames that share a floor: ten seconds
_LAG = 4  # frames: a voice changes within this, and a tone does not
_STEADY = 0.95
_PURE = 0.97  # of the power in one narrow peak
_FEWEST_FRAMES = 6


def voiced_frames(samples: Samples) -> NDArray[np.bool_]:
    """Frames that stand above the noise, are more than one pitch, and keep changing."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if len(frames) <= 2 * _LAG:
        return np.zeros(len(frames), bool)
    window = np.hanning(_FRAME).astype(np.float32) / _FRAME
    spectra = np.abs(np.fft.rfft(frames * window))[:, _BAND]
    power = np.square(spectra)
    energy = power.sum(axis=1) + 1e-20
    blocks = np.array_split(energy, max(1, len(energy) // _BLOCK))
    floor = np.concatenate([np.full(len(block), np.percentile(block, 10)) for block in blocks])
    loud = energy > np.maximum(_QUIETEST, _ABOVE_FLOOR * floor)

    peak = np.lib.stride_tricks.sliding_window_view(power, 5, axis=1).sum(axis=2).max(axis=1)
    shapes = spectra / np.sqrt(energy)[:, None]
    alike = (shapes[_LAG:] * shapes[:-_LAG]).sum(axis=1) > _STEADY
    steady = np.pad(alike, (0, _LAG)) | np.pad(alike, (_LAG, 0))
    voiced = loud & ~steady & (peak < _PURE * energy)
    # The click at the edge of a tone, or of a splice, lasts a frame or two.
    lasting = voiced[:-2] & voiced[1:-1] & voiced[2:]
    return np.pad(lasting, 1)


def has_voice(voiced: NDArray[np.bool_], start: float = 0, end: float | None = None) -> bool:
    if end is None:
        return int(voiced.sum()) >= _FEWEST_FRAMES
    return bool(voiced[int(start / FRAME_SECONDS) : int(end / FRAME_SECONDS) + 1].any())
