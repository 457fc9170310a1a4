"""The one policy for compiled kernels."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic, register_jitable


def kernel(function: Callable[..., Any], **settings: Any) -> Any:
    """Compile on first use, release the GIL, and cache the machine code where a folder is writable.

    The cache misses edits to helpers in other files, so a kernel stays in one file with its helpers.
    It also names the tuple classes among a kernel's arguments: to rename one, rename the kernel too.
    """
    try:
        return numba.njit(nogil=True, cache=True, error_model="numpy", **settings)(function)
    except RuntimeError:  # numba found no writable folder for its cache
        return numba.njit(nogil=True, error_model="numpy", **settings)(function)


def helper(function: Callable[..., Any]) -> Any:
    """A function that only kernels call. It is merged into its callers, and compiles faster than a kernel."""
    return register_jitable(error_model="numpy", forceinline=True)(function)


def _without_counting(_: Any, arguments: Any) -> Any:
    """In a kernel: the same tuple, with views of its arrays whose references are not counted.

    Numba counts a reference, atomically, for each slice and each call of a helper, and in an inner loop that
    costs more than the work. Use this only on the kernel's own arguments, which its caller keeps alive.
    """

    def view(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, numba.types.BaseTuple):
            kinds: Any = kind
            members = (
                view(context, builder, member, builder.extract_value(value, n)) for n, member in enumerate(kinds)
            )
            return context.make_tuple(builder, kind, list(members))
        if isinstance(kind, numba.types.Array):
            owner = context.data_model_manager[kind].get_field_position("meminfo")
            return builder.insert_value(value, value.type.elements[owner](None), owner)
        return value

    return arguments(arguments), lambda context, builder, _, values: view(context, builder, arguments, values[0])


uncounted: Any = intrinsic(_without_counting)
