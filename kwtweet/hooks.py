"""How an app adds to the work of one that it imports, which cannot import it back."""

from collections.abc import Iterator
from functools import cache
from typing import Generic, TypeVar

from django.apps import apps
from django.utils.module_loading import autodiscover_modules

Item = TypeVar("Item")


class Hook(Generic[Item]):
    """What the apps register in their modules of one name, such as `removal`.

    Those modules are imported when the hook is first used.
    """

    def __init__(self, module: str) -> None:
        self.module = module
        self._items: list[Item] = []
        self._is_loaded = False

    def register(self, item: Item) -> Item:
        self._items.append(item)
        return item

    def __iter__(self) -> Iterator[Item]:
        """In the order of INSTALLED_APPS, whichever module happened to be imported first."""
        if not self._is_loaded:
            autodiscover_modules(self.module)
            self._is_loaded = True
        return iter(
            sorted(self._items, key=lambda it: _app_position(getattr(it, "__module__", "")))
        )


@cache
def _app_position(module: str) -> int:
    app = apps.get_containing_app_config(module)
    return list(apps.get_app_configs()).index(app) if app else 0
