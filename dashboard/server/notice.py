"""The small page that a browser gets in place of the dashboard."""

from html import escape

from starlette.responses import HTMLResponse

_PAGE = """<!doctype html><html lang="en"><title>Cogvox</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 1.1rem/1.5 system-ui; max-width: 34rem; margin: 15vh auto; padding: 1rem;
  color: light-dark(#1C2A2E, #E8EEF0); background: light-dark(#FFF, #12191C); }}
h1 {{ font-size: 1.9rem; font-weight: 600; }}
p {{ overflow-wrap: anywhere; }}
a {{ display: inline-block; padding: 0.6rem 1.4rem; border-radius: 0.4rem; color: #FFF;
  background: #0F6B7A; text-decoration: none; }}
</style>
<main><h1>{title}</h1><p>{text}</p>{button}</main>"""


def notice(status: int, title: str, text: str, sign_in_at: str = "") -> HTMLResponse:
    button = f'<a href="{escape(sign_in_at)}">Sign in</a>' if sign_in_at else ""
    return HTMLResponse(_PAGE.format(title=escape(title), text=escape(text), button=button), status)
