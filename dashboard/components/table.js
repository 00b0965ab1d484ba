const LONGEST_UNBROKEN = 14; // Dates and record numbers stay on one line.

function rangeBar({ value, quantiles: [p05, p25, p50, p75, p95] }) {
  const margin = 0.6 * (p95 - p05) || 1;
  const place = (x) => Math.min(100, Math.max(0, (100 * (x - p05 + margin)) / (p95 - p05 + 2 * margin)));
  const part = (name, from, to = from) =>
    h("span", { class: name, style: `left:${place(from)}%;right:${100 - place(to)}%` });
  return h("span", { class: "range", "aria-hidden": "true" },
    part("most", p05, p95), part("half", p25, p75), part("median", p50), part("value", value));
}

class Table {
  constructor(root) {
    this.root = root;
  }

  update({ label, columns, rows }) {
    const head = h("tr", {}, columns.map((column) => h("th", { scope: "col" }, column)));
    const table = h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map((row) => this.row(row))));
    this.root.replaceChildren(h("div", { role: "region", "aria-label": label, tabindex: 0 }, table));
  }

  row({ id, cells }) {
    const drawn = cells.map(({ text, note, tone, range }, column) => {
      const unbroken = text.length <= LONGEST_UNBROKEN ? "unbroken" : "";
      const content = h(id && !column ? "button" : "bdi", { class: `${tone} ${unbroken}` }, text);
      return h(column ? "td" : "th", { scope: column ? null : "row" },
        range && rangeBar(range), content, note ? h("div", { class: "quiet" }, note) : null);
    });
    return h("tr", id ? { class: "link", onclick: () => this.send(id) } : {}, drawn);
  }
}

export default keepAlive(Table);
