"""Word relatedness from folksonomies and taxonomies, judged against people's ratings.

The public interface is the names in `__all__`, which `__init__.pyi` lists. Each is imported when it
is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
