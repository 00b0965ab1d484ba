const VERDICTS = {
  correct: ["\u2713", "counts"],
  repetition: ["\u21bb", "repetition"],
  intrusion: ["\u2715", "intrusion"],
  unknown: ["?", "to decide"],
  aside: ["\u2013", "aside"],
  late: ["\u2013", "after the minute"],
};

// The answers of a fluency task. One click accepts a word that doesn't count, or rejects one that does.
function fluencySheet(entries, play, decide) {
  const chip = (entry) => {
    const [mark, meaning] = VERDICTS[entry.verdict];
    const counts = entry.verdict === "correct";
    const text = entry.item && entry.item.toLowerCase() !== entry.text.toLowerCase() ? `${entry.text} (${entry.item})` : entry.text;
    const hear = () => entry.start_s != null && play(entry);
    if (entry.verdict === "unknown") {
      return h("span", { class: "chip unknown", title: entry.reason },
        h("button", { onclick: hear, "aria-label": `Hear ${text}` }, `${text}?`),
        h("button", { class: "choice", "data-key": entry.key, "aria-label": `Accept ${text}`, onclick: () => decide(entry.key, true) }, "Accept"),
        h("button", { class: "choice", "aria-label": `Reject ${text}`, onclick: () => decide(entry.key, false) }, "Reject"));
    }
    const note = entry.decided ? (counts ? "accepted" : "rejected") : counts ? entry.doubtful && "unclear" : meaning;
    return h("button", { class: `chip ${entry.verdict}`, "data-key": entry.key, title: entry.reason || null, "aria-pressed": String(counts), onclick: () => decide(entry.key, !counts) },
      h("span", { "aria-hidden": "true" }, mark), text, note && h("small", {}, note));
  };
  const unclear = entries.some((entry) => entry.verdict === "correct" && entry.doubtful && !entry.decided);
  return [
    h("div", { class: "chips", role: "group", "aria-label": "Answers" }, entries.map(chip)),
    h("p", { class: "quiet" }, entries.length ? `Ticked words count. Click a word to accept or reject it.${unclear ? " Listen to the unclear ones in the transcript." : ""}` : "No answers were heard."),
  ];
}
