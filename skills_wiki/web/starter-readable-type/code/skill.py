from bs4 import BeautifulSoup


def _page_style(page, css):
    page.head.append(style := page.new_tag("style", attrs={"data-page": ""}))
    style.string = css


def apply(page: BeautifulSoup, *, target: str = "", ratio: float = 1.33, measure: int = 66) -> None:
    """Gives plain text a fluid scale of headings, a comfortable line length and an even rhythm."""
    if not (
        box := page.select_one(target)
        if target
        else page.select_one("main, article") or page.select_one("body > :not(style, script)")
    ):
        raise ValueError("The page has no such element.")
    box["data-prose"] = ""
    sizes = "".join(
        f"[data-prose] h{4 - n} {{ font-size: clamp({1.18**n:.2f}rem, {ratio**n * 1.7:.2f}vw, {1.2 * ratio**n:.2f}rem); }}\n"
        for n in (1, 2, 3)
    )
    _page_style(
        page,
        f"""
[data-prose] {{ max-width: {measure}ch; margin-inline: auto; font-size: 1.15rem; line-height: 1.65; overflow-wrap: anywhere; }}
[data-prose] :is(h1, h2, h3) {{ margin: 1.6em 0 .4em; line-height: 1.15; text-wrap: balance; font-family: var(--font-heading, Cambria, Georgia, serif); }}
[data-prose] :is(p, ul, ol) {{ margin: 0 0 1.1em; }}
:where([data-prose]) a:not([class]) {{ color: var(--color-accent, #0f6e84); text-underline-offset: .2em; }}
[data-prose] :is(button, input) {{ font: inherit; }}
[data-prose] :is(img, pre) {{ max-width: 100%; overflow: auto; }}
{sizes}""",
    )
