"""Recognise an organ from the name that a planner gave its structure."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

LUNG, HEART = "lung", "heart"
Part = Literal["whole", "left", "right"]

_WHOLE = "b|both|total|tot|whole|bilat|bilateral|combined|comb|sum|all|normal"
_MINUS_TUMOUR = r"(?:minus|sub|excl|less|wo)?(?:i?[gc]tv|itv|ptv|tumou?r)s?"
_LUNG_PARTS: dict[Part, str] = {
    "whole": rf"(?:{_WHOLE})?lungs?(?:{_WHOLE})?",
    "left": r"(?:l|lt|left)lung|lung(?:l|lt|left)",
    "right": r"(?:r|rt|right)lung|lung(?:r|rt|right)",
}
_HEART = re.compile(r"(?:whole)?heartp?\d*")


@dataclass(frozen=True)
class OrganPart:
    organ: str
    part: Part = "whole"


@lru_cache(maxsize=4096)
def recognise(name: str) -> OrganPart | None:
    """The lung, one lung or the heart. The name does not prove what was subtracted."""
    key = name_key(name)
    for part, pattern in _LUNG_PARTS.items():
        if re.fullmatch(rf"(?:{pattern})(?:{_MINUS_TUMOUR})?\d*", key):
            return OrganPart(LUNG, part)
    return OrganPart(HEART) if _HEART.fullmatch(key) else None


def organ_key(text: str) -> str:
    """The name under which an organ's curves are kept: "lung" for "Both lungs"."""
    part = recognise(text)
    return part.organ if part and part.part == "whole" else " ".join(words_of(text))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its case, spaces and punctuation. `Lung+GTV` is not `Lung-GTV`."""
    return "".join(words_of(name.replace("+", "plus")))


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())
