"""Prints results as Markdown."""


def table(title, headings, rows):
    print(f"### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
