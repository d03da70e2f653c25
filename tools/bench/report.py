"""Prints results as Markdown."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def chart(path: Path, groups: dict[str, dict[str, tuple[float, float]]]) -> None:
    """A bar for each system's rate, with its p99 beside it, as SVG."""
    longest = max(rate for rates in groups.values() for rate, _ in rates.values())
    marks, y = [], 0
    for title, rates in groups.items():
        y += 34
        marks.append(f'<text x="16" y="{y}" font-weight="600">{title}</text>')
        for position, (name, (rate, p99)) in enumerate(rates.items()):
            y += 28
            width, colour = 330 * rate / longest, "#9db3b0" if position else "#0b6b61"
            marks += (
                f'<text x="170" y="{y}" text-anchor="end">{name}</text>',
                f'<rect x="180" y="{y - 15}" width="{width:.0f}" height="20" fill="{colour}"/>',
                f'<text x="{188 + width:.0f}" y="{y}">{rate:.0f} (p99 {p99:,.0f} ms)</text>',
            )
    frame = f'viewBox="0 0 660 {y + 20}" width="660" font-family="sans-serif" font-size="14"'
    body = "\n".join(['<rect width="100%" height="100%" fill="#fff"/>', *marks])
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n{body}\n</svg>\n')
