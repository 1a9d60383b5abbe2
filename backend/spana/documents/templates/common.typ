// What the task sheet and the report share. Users' text arrives as strings in `data`, and is only ever shown.

#let data = json(bytes(sys.inputs.data))
#let accent = rgb("#a3005c")
#let quiet = luma(70)
#let rule = 0.4pt + luma(150)

#let svg(source, ..size) = image(bytes(source), format: "svg", ..size)
#let caption(body) = text(7pt, weight: "bold", fill: quiet, tracking: 0.04em, upper(body))
#let notice(body) = block(width: 100%, stroke: 1.2pt, inset: 2.5mm, body)

// A very long word may break anywhere, so that it stays on the page.
#let plain(string) = string.replace(regex("[^\\s]{30,}"), long => long.text.clusters().join(sym.zws))

#let sheet(title, body) = {
  set document(title: title)
  // The first two have the same widths. The last comes with Typst, and any other installed font fills its gaps.
  set text(font: ("Liberation Sans", "Arial", "Libertinus Serif"), size: 9.5pt, lang: "en")
  set par(leading: 0.5em, spacing: 0.8em)
  set page(
    paper: data.paper,
    margin: (x: 12mm, top: 15mm, bottom: 15mm),
    header-ascent: 2mm,
    header: if data.exercise {
      block(width: 100%, fill: black, inset: 1.3mm, align(center, text(
        fill: white, weight: "bold", size: 9pt,
      )[EXERCISE · NOT A REAL SEARCH]))
    },
    footer: context text(7pt, fill: quiet, grid(
      columns: (1fr, auto),
      [#title · Printed #data.printed, at log entry #data.revision · Times are #data.zone \
        #if not data.exercise [Holds personal data. Hand it back to the search's command when you are done.]],
      counter(page).display((page, pages) => [Page #page of #pages], both: true),
    )),
  )
  show heading: it => block(above: 5mm, below: 2mm, sticky: true, text(12pt, it.body))
  body
}

#let title-block(title, subject, detail, second-line) = stack(
  spacing: 3mm,
  [#text(22pt, strong(title)) #h(3mm) #text(14pt, subject) #h(1mm) #text(fill: quiet, detail)],
  second-line,
)

#let listing(columns, headings, rows, align: left, size: 8.5pt, last: ()) = {
  set text(size)
  table(
    columns: columns,
    align: align,
    inset: (x: 1.5mm, y: 1.2mm),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt } else { rule }),
    table.header(..headings.map(strong)),
    ..rows.flatten().map(cell => if type(cell) == str { plain(cell) } else { cell }),
    ..last,
  )
}

#let person(facts) = [
  #caption[Missing person] \
  #if facts.name != "" [#text(11pt, strong(plain(facts.name))) \ ]
  #if facts.description != "" { plain(facts.description) } else [No description has been entered.]
  #let more = (
    if facts.category != "" [Category: #facts.category],
    if facts.seen != "" [Last seen #facts.seen],
  ).filter(part => part != none)
  #if more != () [\ #text(fill: quiet, more.join[ · ])]
]

#let centred(x, y, body) = place(dx: x * 1mm - 50mm, dy: y * 1mm - 10mm, box(
  width: 100mm, height: 20mm, align(center + horizon, body),
))

#let label-styles = (
  street: (fill: luma(20)),
  water: (fill: rgb("#134c7a"), style: "italic"),
  sector: (fill: rgb("#10305e"), weight: "bold"),
  mark: (weight: "bold"),
  point: (fill: accent, weight: "bold"),
)

#let map-label(label) = {
  set text(size: label.size * 1pt, ..label-styles.at(label.style))
  let halo = text(stroke: (paint: white, thickness: 0.26em, join: "round"), fill: white, label.text)
  for layer in (halo, label.text) { centred(label.x, label.y, rotate(label.angle * 1deg, layer)) }
}

#let grid-label(digits) = text(6pt)[#digits.at(0)#text(8pt, strong(digits.at(1)))#digits.at(2)]

#let north-arrow(angle) = box(width: 9mm, height: 15mm, fill: white, stroke: rule, align(center + horizon, rotate(
  angle * 1deg,
  stack(spacing: 0.8mm, text(9pt, strong[N]), polygon(fill: black, (2mm, 0mm), (4mm, 8mm), (2mm, 6mm), (0mm, 8mm))),
)))

#let scale-bar(bar) = box(baseline: 0.2mm, stack(
  dir: ltr,
  ..range(5).map(part => rect(width: bar.width * 0.2mm, height: 1.6mm, stroke: 0.5pt, fill: if calc.even(part) { black })),
))

#let chart(map, more: none) = block(breakable: false, pad(left: 5mm, top: 3.5mm, {
  block(width: map.width * 1mm, height: map.height * 1mm, below: 2mm, {
    place(box(clip: true, svg(map.svg, width: 100%, height: 100%)))
    map.labels.map(map-label).join()
    place(rect(width: 100%, height: 100%, stroke: 0.7pt))
    place(right, dx: -1.5mm, dy: 1.5mm, north-arrow(map.north_deg))
    for line in map.eastings { centred(line.at, -2, grid-label(line.digits)) }
    for line in map.northings { centred(-2.2, line.at, rotate(-90deg, grid-label(line.digits))) }
  })
  set text(7.5pt)
  set par(spacing: 2mm)
  [0 #scale-bar(map.bar) #map.bar.text #h(4mm) *#map.scale* at full size #h(1fr) Grid: *#map.grid*. The arrow shows true north.]
  parbreak()
  more
  map.legend.map(key => box[#box(baseline: 0.7mm, svg(key.svg, width: 7mm)) #key.text#h(2.5mm)]).join[ ]
  h(1fr)
  box(text(6.5pt, fill: quiet, map.credit))
}))
