"""The commands that upstream's tests of wait lists and callbacks are run with."""

from clcts.harness import BUFFER_SAMPLES, IMAGE_SAMPLES, Fixture, MapFlags, MemFlags, Sample, Trial


class InHostMemory(Sample):
    """A command on an object with CL_MEM_ALLOC_HOST_PTR. An unmap ends a map for reading.

    A driver has little or nothing to move for these, so it may complete them too early.
    """

    def prepare(self, t: Fixture, size: int = 0) -> Trial:
        trial, flags = super().prepare(t, size), MemFlags.ALLOC_HOST_PTR
        data = trial.data if trial.mapping else ~trial.data
        trial.subject = trial.target = (
            t.image(self.source, data, flags) if self.source else t.buffer(flags, holding=data)
        )
        if trial.mapping:
            trial.mapping.release()
            trial.mapping = t.queue.map(trial.buffer, MapFlags.READ)
        return trial


_PLAIN = BUFFER_SAMPLES | IMAGE_SAMPLES
SAMPLES = _PLAIN | {
    f"{label}_alloc_host_ptr": InHostMemory(**vars(_PLAIN[label]))
    for label in ("read", "write", "map", "unmap", "map_2d")
}
