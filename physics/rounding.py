"""Rounding for figures that people will read, type or paste."""


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
