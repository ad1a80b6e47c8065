"""The atomic types and functions of OpenCL C 2.0."""

from dataclasses import replace

from clcts.harness import Effect, Suite

_LOAD = Effect(ignored="it tunes upstream's load, and every case runs with clcts's own")
_SELF_TEST = Effect(refused="it is for checking upstream's own test code")
_WORDS = {
    "-noGlobalVariables": Effect(without=["*/place=program"]),
    "-noGenericAddressSpace": Effect(without=["*/place=generic"]),
    "-continueOnError": Effect(ignored="clcts goes on after a failure anyway"),
    "-debug": Effect(ignored="it only adds to upstream's log"),
    "-useHostPtr": Effect(ignored="it puts a plain buffer in place of SVM, and clcts tests both"),
    "-internalIterations {}": _LOAD,
    "-maxDeviceThreads {}": _LOAD,
    "-host": _SELF_TEST,
    "-oldAPI": _SELF_TEST,
}

suite = Suite(
    "c11_atomics",
    needs=("opencl_c_2",),
    title="C11 Atomics",
    passes_unrun_upstream=("test_svm_*",),
    words={word: replace(effect, recorded=False) for word, effect in _WORDS.items()},
)
