// The layout of a visit's report. Strings from `report` are shown as they are; never eval one.
#let report = json(bytes(sys.inputs.report))
#let colour = report.colours.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let ink = rgb("#1C2A2E")
#let grey = rgb("#55636A")
#let rule = 0.5pt + rgb("#D3DCDF")
#let shade = colour.neutral.lighten(80%)
#let alert = colour.condition.darken(15%)

#let quiet(body) = text(size: 7.3pt, fill: grey, body)
#let strong-if(attention, body) = if attention { text(weight: 600, fill: alert, body) } else { body }
#let tag(body) = box(
  stroke: 0.7pt + alert, radius: 2pt, inset: (x: 4pt), outset: (y: 3pt),
  text(size: 7.5pt, weight: 700, fill: alert, tracking: 0.3pt, upper(body)),
)

// Users' text. A very long word may break anywhere, and right-to-left text keeps to itself.
#let typed(string) = {
  let breakable = string.replace(regex("\S{25,}"), word => word.text.clusters().join("\u{200B}"))
  "\u{2068}" + breakable + "\u{2069}"
}
#let paragraphs(string) = for part in string.split(regex("\n\s*\n")) {
  let lines = part.split("\n").map(line => [#typed(line)]).join(linebreak())
  let right-to-left = part.contains(regex("^\P{L}*[\p{Arabic}\p{Hebrew}]"))
  block(width: 100%, below: 0.9em, { set text(dir: if right-to-left { rtl } else { ltr }); lines })
}

#set document(title: "Speech and language screening report", date: datetime.today())
#set text(font: ("Noto Sans", "Noto Sans CJK " + report.han), size: 8.7pt, fill: ink, lang: "en")
#set par(leading: 0.55em, spacing: 0.8em)
#show heading: title => block(
  width: 100%, above: 13pt, below: 6pt, sticky: true,
  text(size: 10pt, weight: 600, fill: colour.primary, title.body),
)
#set table(stroke: (_, y) => (bottom: rule), inset: (x, _) => (y: 3.8pt, right: 7pt))
#show table.cell.where(y: 0): quiet

#let marks = {
  if report.is_demo { tag[Demo: not a real patient] + h(4pt) }
  if report.signed == none { tag[Draft: not signed] }
}
#set page(
  paper: "a4",
  margin: (x: 17mm, top: 19mm, bottom: 19mm),
  header: context if here().page() > 1 {
    grid(columns: (1fr, auto), gutter: 8pt, align: bottom, quiet[
      #typed(report.name) · Born #report.born · Record #typed(report.record_number)
      · Visit of #report.day
    ], marks)
  },
  footer: context quiet(grid(
    columns: (1fr, auto),
    [#report.quiet_line \ #report.versions#if report.signed != none [, report #report.signed.id].],
    align(bottom)[Page #here().page() of #counter(page).final().first()],
  )),
)

// Marks on plots differ in shape as well as in colour.
#let mark(kind, size: 4pt) = {
  let star = range(10).map(n => {
    let reach = size * if calc.even(n) { 1.1 } else { 0.45 }
    (size * 1.1 + reach * calc.sin(n * 36deg), size * 1.1 - reach * calc.cos(n * 36deg))
  })
  let arm(angle) = place(center + horizon, rotate(angle, rect(
    width: 2 * size, height: 0.45 * size, fill: colour.condition,
  )))
  box(width: size, height: size, if kind == "decline" { arm(45deg) + arm(-45deg) } else {
    place(center + horizon, if kind == "improvement" { polygon(fill: colour.improvement, ..star) }
      else if kind == "moca" { rotate(45deg, square(size: size, fill: colour.moca)) }
      else if kind == "predicted" { circle(radius: size / 2, fill: white, stroke: 0.7pt + colour.neutral) }
      else { circle(radius: size / 2, fill: colour.primary) })
  })
}
#let centred(x, y, body) = place(dx: x, dy: y, box(width: 0pt, height: 0pt, place(center + horizon, body)))

#let plot-area(plot) = layout(room => {
  let (left, width, height) = (15pt, room.width - 15pt, 54pt)
  let x(share) = left + share * width
  let y(share) = (1 - share) * height
  box(width: 100%, height: height + 11pt, {
    set text(size: 6.3pt, fill: grey)
    for (from, to, low, high) in plot.bands {
      place(dx: x(from), dy: y(high), rect(width: x(to) - x(from), height: y(low) - y(high), fill: shade))
    }
    for (share, label) in plot.y_ticks {
      place(line(start: (left, y(share)), length: width, stroke: 0.3pt + colour.neutral.lighten(55%)))
      place(dy: y(share) - 2.3pt, box(width: left - 3pt, align(right, label)))
    }
    for (share, label) in plot.x_ticks {
      place(line(start: (x(share), height), length: 2.5pt, angle: 90deg, stroke: 0.4pt + grey))
      let inward = if label.len() == 4 { 0pt } else { (0.5 - share) * 22pt }
      centred(x(share) + inward, height + 8pt, box(width: 50pt, label))
    }
    for share in plot.breaks {
      place(line(start: (x(share), 0pt), length: height, angle: 90deg, stroke: (
        paint: colour.neutral, thickness: 0.7pt, dash: "dotted",
      )))
    }
    for series in plot.lines {
      let size = calc.clamp(110 / series.points.len(), 1.4, 4) * 1pt
      let (first, ..rest) = series.points.map(((across, up, _)) => (x(across), y(up)))
      let predicted = series.mark == "predicted"
      place(curve(curve.move(first), ..rest.map(curve.line), stroke: (
        paint: if predicted { colour.neutral } else { colour.at(series.mark, default: colour.primary) },
        thickness: size / 4, join: "round", dash: if predicted { "dotted" },
      )))
      for (n, (across, up, kind)) in series.points.enumerate(start: 1) {
        centred(x(across), y(up), mark(kind, size: if n == series.points.len() { 4pt } else { size }))
      }
    }
  })
})

#let plot-legend(plot) = {
  let names = (mmse: "MMSE", moca: "MoCA", predicted: "Predicted MMSE")
  plot.lines.map(series => quiet[#mark(series.mark) #names.at(series.mark)]).join(h(6pt))
}

#let z-scale(z) = box(width: 78pt, height: 6pt, {
  let x(value) = (calc.clamp(value, -3, 3) + 3) * 13pt
  place(line(start: (0pt, 3pt), length: 78pt, stroke: rule))
  place(dx: x(report.below_z), rect(width: x(-report.below_z) - x(report.below_z), height: 6pt, fill: shade))
  place(line(start: (x(0), 0pt), length: 6pt, angle: 90deg, stroke: 0.5pt + colour.neutral))
  centred(x(z), 3pt, circle(radius: 2.4pt, fill: if z <= report.below_z { colour.condition } else { colour.primary }))
})

#let score-scale(model) = layout(room => {
  let edges = report.score_edges
  let fills = (colour.control, colour.neutral.lighten(55%), colour.condition)
  box(width: 100%, height: 9pt, centred(model.score * room.width, 6pt, polygon(
    fill: ink, (0pt, 0pt), (7pt, 0pt), (3.5pt, 5pt),
  )))
  block(above: 1pt, grid(
    columns: range(3).map(n => (edges.at(n + 1) - edges.at(n)) * 1fr),
    align: center, inset: (top: 5pt, x: 2pt), stroke: (n, _) => (top: 3.5pt + fills.at(n)),
    ..model.bands.map(((label, reached)) => if reached {
      text(size: 7.3pt, weight: 700, typed(label))
    } else { quiet(typed(label)) }),
  ))
})

#grid(
  columns: (auto, 1fr), gutter: 14pt, align: (left + bottom, right + bottom),
  text(size: 14pt, weight: 600, fill: colour.primary)[Speech and language screening],
  text(weight: 600, typed(report.clinic)),
)
#block(above: 7pt, below: 10pt, line(length: 100%, stroke: 1.2pt + colour.primary))

#let fact(label, value) = [#quiet(label) \ #typed(value)]
#grid(
  columns: (1fr, auto), gutter: 10pt, align: (left, right + horizon),
  text(size: if report.name.clusters().len() > 50 { 11pt } else { 15pt }, weight: 600, typed(report.name)),
  marks,
)
#block(above: 10pt, grid(
  columns: (0.9fr, 1.2fr, 0.85fr, 0.85fr, 1.25fr, 1.25fr), column-gutter: 6pt, row-gutter: 8pt,
  ..(("Date of birth", report.born), ("Record number", report.record_number), ("Visit", report.day))
    .map(((label, value)) => fact(label, value)),
  ..report.facts.map(((label, value)) => fact(label, value)),
))

#if report.summary != "" or report.cautions != () {
  block(above: 12pt, width: 100%, fill: rgb("#F3F6F7"), radius: 3pt, inset: 9pt, {
    if report.summary != "" { par(text(size: 10.3pt, report.summary)) }
    if report.cautions != () { par(strong-if(true, report.cautions.join(" "))) }
  })
}

= Clinician's interpretation
#if report.interpretation == "" { text(fill: grey)[Not yet written.] } else {
  paragraphs(report.interpretation)
}
#block(breakable: false, above: 8pt, width: 100%, stroke: (y: rule), inset: (y: 6pt), {
  if report.signed == none { strong-if(true)[This is a draft. It has not been signed.] } else [
    Signed in Cogvox by #text(weight: 600, typed(report.signed.by)) on #report.signed.at.
  ]
  if report.follows != none [ It follows the report of this visit that was signed on #report.follows.]
})

#if report.norms != () [
  = Scores against norms
  #table(
    columns: (auto, 38pt, 48pt, 40pt, 50pt, 102pt, 1fr),
    align: (left, right, right, right, right, center, left),
    table.header[Test][Score][Expected][z][Percentile][z from −3 to +3][For age, sex and education],
    ..report.norms.map(row => (row.test, text(weight: 600, row.score)) + if row.z == none {
      (table.cell(colspan: 5, align: left, pad(left: 14pt, text(fill: grey, row.reading))),)
    } else {
      (row.expected, row.z_text.replace("-", "−"), row.percentile, z-scale(row.z), strong-if(row.below, row.reading))
    }).flatten(),
  )
  #quiet[#report.norms_source The expected range, in grey, is within #calc.abs(report.below_z) standard deviations.]
]

#if report.model != none {
  let model = report.model
  heading[Model score #if model.is_demo { h(4pt); tag[Demo model] }]
  block(breakable: false, {
    if model.score == none { typed(model.sentence) } else {
      grid(columns: (1fr, 230pt), gutter: 16pt, typed(model.sentence), score-scale(model))
    }
    par(quiet(typed(model.source)))
  })
} else {
  par(quiet[No model has scored this visit.])
}

#if report.plots != () {
  heading[Change over time #h(4pt) #text(weight: 400, quiet(report.plots_note))]
  block(sticky: true, below: 8pt, quiet[
    #box(rect(width: 9pt, height: 5pt, fill: shade)) What measurement noise would explain around the baseline
    #h(8pt) #mark("decline", size: 3.4pt) #h(1pt) Reliable decline
    #h(8pt) #mark("improvement", size: 3.4pt) #h(1pt) Reliable improvement
  ])
  for row in report.plots.chunks(3) {
    block(breakable: false, below: 9pt, grid(
      columns: (1fr,) * 3, column-gutter: 13pt, row-gutter: 4pt,
      ..row.map(plot => text(size: 8.2pt)[
        #text(weight: 600, plot.title) \
        #if plot.verdict == "" { plot-legend(plot) } else { strong-if(plot.attention, plot.verdict) }
        #v(3pt)
      ]),
      ..([],) * (3 - row.len()),
      ..row.map(plot-area),
      ..([],) * (3 - row.len()),
      ..row.map(plot => text(size: 6.8pt, fill: grey, par(leading: 0.45em, plot.note))),
    ))
  }
}

#if report.tasks != () [
  = Tasks
  #table(
    columns: (100pt, 1fr, 104pt, 82pt),
    table.header[Task][Key measures][Recording quality][Transcript],
    ..report.tasks.map(row => (
      (row.name, ..row.setting.map(line => quiet(typed(line)))).join(linebreak()),
      text(size: 8pt, row.measures),
      text(size: 8pt, strong-if(row.attention, row.quality)),
      text(size: 8pt, typed(row.review)),
    )).flatten().map(table.cell.with(breakable: false)),
  )
]

#if report.notes != "" [
  = Notes of the visit
  #paragraphs(report.notes)
]
