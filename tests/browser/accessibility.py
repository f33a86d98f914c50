"""Axe's checks of a page."""

from axe_playwright_python.base import AXE_SCRIPT

# A rule's impact is fixed, so the minor ones need not run.
_RUN = """async () => {
  const isSerious = ({ impact }) => !["minor", "moderate"].includes(impact);
  const rules = axe._audit.rules.filter((rule) => !isSerious(rule)).map(({ id }) => [id, { enabled: false }]);
  const options = { rules: Object.fromEntries(rules), resultTypes: ["violations"], selectors: false };
  const { violations } = await axe.run(options);
  const summary = ({ id, nodes }) => [id, nodes.slice(0, 3).map(({ html }) => html.slice(0, 150))];
  return violations.filter(isSerious).map(summary);
}"""


def serious_violations(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_RUN)
