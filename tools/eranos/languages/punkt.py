"""nltk's Punkt sentence tokenizer, loaded without the rest of nltk."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec


@contextmanager
def _skip_nltk_initializers() -> Iterator[None]:
    """Import nltk's modules without its `__init__` files, which load all of nltk and SciPy in over a second.

    The modules are unregistered afterwards, so a later `import nltk` gets the complete package.
    """
    if "nltk" in sys.modules:
        yield
        return
    try:
        for name in ("nltk", "nltk.tokenize"):
            if spec := find_spec(name):
                sys.modules[name] = module_from_spec(spec)
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "nltk"]:
            del sys.modules[name]


with _skip_nltk_initializers():
    from nltk.tokenize import punkt as punkt
