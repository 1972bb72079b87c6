import re
from typing import Literal

from bs4 import BeautifulSoup


def _page_style(page, css):
    page.head.append(style := page.new_tag("style", attrs={"data-page": ""}))
    style.string = css


def apply(
    page: BeautifulSoup,
    *,
    title: str = "Loaf and Ledger",
    accent: str = "#9a3f1c",
    mode: Literal["light", "dark"] = "light",
    headings: Literal["serif", "sans"] = "serif",
    radius: int = 14,
) -> None:
    """Gives the page its title, colours, fonts and corner radius as CSS variables, from one accent colour."""
    if not re.fullmatch("#?[0-9A-Fa-f]{6}", accent):
        raise ValueError(f"{accent!r} is not a colour such as #9a3f1c.")
    tone, dark = list(bytes.fromhex(accent.lstrip("#"))), mode == "dark"

    def mix(grey, share):
        return "#" + bytes(round(grey + (value - grey) * share) for value in tone).hex()

    def luminance():
        return sum(
            weight * (value / 255) ** 2.2
            for weight, value in zip((0.2126, 0.7152, 0.0722), tone, strict=True)
        )

    while luminance() < 0.3 if dark else luminance() > 0.13:
        tone = [value + (255 * dark - value) * 0.05 for value in tone]
    greys = (14, 26, 245, 180) if dark else (255, 250, 20, 82)
    tokens = {
        f"color-{name}": mix(grey, share)
        for name, grey, share in zip(
            ("background", "surface", "text", "muted"), greys, (0.025, 0.07, 0.06, 0.1), strict=True
        )
    }
    sans = "'Segoe UI', Helvetica, Arial, sans-serif"
    tokens |= {
        "color-accent": mix(0, 1),
        "color-on-accent": "#111" if dark else "#fff",
        "radius": f"{radius}px",
        "font-body": sans,
        "font-heading": sans if headings == "sans" else "Cambria, Georgia, serif",
    }
    variables = "".join(f"--{name}: {value}; " for name, value in tokens.items())
    _page_style(
        page,
        f"""
:root {{ {variables}color-scheme: {mode}; }}
:where(body) {{ background: var(--color-background); color: var(--color-text); font-family: var(--font-body); }}
:where(h1, h2, h3) {{ font-family: var(--font-heading); }}
:where(a) {{ color: var(--color-accent); }}
:where(button) {{ padding: .6em 1.2em; border: 0; border-radius: var(--radius); font: inherit;
  background: var(--color-accent); color: var(--color-on-accent); }}
""",
    )
    if not page.title:
        page.head.append(page.new_tag("title"))
    page.title.string = title
