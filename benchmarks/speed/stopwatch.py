"""Timing inside the browser, as Playwright's own polling would add up to a second."""

_WAIT = """([pattern, target]) => new Promise((resolve, reject) => {
  const start = performance.now();
  const wanted = new RegExp(pattern);
  const hosts = () => [...document.querySelectorAll('[data-testid*="BidiComponent"]')];
  const roots = () => hosts().map((host) => host.shadowRoot?.querySelector(".root"));
  const text = () => [document.querySelector('[data-testid="stMain"]'), ...roots()]
    .map((part) => part?.textContent ?? "").join(" ");
  const idle = () => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]');
  const look = () => {
    if (idle() && wanted.test(text()))
      requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    else if (performance.now() - start > 180000) reject(new Error(`Never shown: ${pattern}`));
    else setTimeout(look, performance.now() - start > 1000 ? 60 : 20);
  };
  target?.click();
  setTimeout(look, 20);
})"""


def until_shown(page, pattern, after=None):
    """Seconds from a click on `after` until the page is at rest and its text matches."""
    return page.evaluate(_WAIT, [pattern, after.element_handle() if after else None])
