"""Which commands a display list records."""


def is_listable(name: str) -> bool:
    return False
