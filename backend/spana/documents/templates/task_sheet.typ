#import "common.typ": *
#show: sheet.with("Task " + str(data.number))

#let code = if data.code != none {
  set text(6.8pt)
  set align(center)
  link(data.code.url, svg(data.code.svg, width: 36mm))
  v(-2mm)
  if data.code.reachable [Scan for the map and GPX, and to share your position.] else [
    *No phone can open this code:* the server's address is local. Set SPANA_PUBLIC_URL and print again.
  ]
} else { align(center, text(8pt)[This task is over, so it has no phone link.]) }

#grid(
  columns: (1fr, 38mm),
  column-gutter: 3mm,
  [
    #title-block(
      [Task #data.number], plain(data.name), box(data.size),
      text(fill: quiet)[#plain(data.incident) · Period #data.period · Given #data.assigned],
    )
    #block(stroke: (y: 0.8pt), inset: (y: 2mm), grid(
      columns: (1fr, auto),
      column-gutter: 4mm,
      [#caption[Team] \ #text(12pt, strong(plain(data.team))) (#data.team_kind) \ #text(8pt, fill: quiet)[Planned at #data.effort]],
      [#caption[Report back by] \ #text(14pt, strong(data.due)) \ #text(8pt, fill: quiet, data.zone)],
    ))
    #grid(
      columns: if data.instructions == "" { 1fr } else { (1fr, 1fr) },
      column-gutter: 4mm,
      person(data.person),
      ..if data.instructions != "" { ([#caption[Instructions] \ #plain(data.instructions)],) },
    )
  ],
  code,
)

#chart(data.map)

#block(breakable: false)[
  = Coordinates
  #listing(
    (auto, 1fr, auto, auto, auto),
    (if data.is_area [Corner] else [Point], data.grid, [MGRS], [Degrees (WGS 84)], [Degrees and minutes]),
    data.points,
  )
  #if data.is_area { text(8pt, fill: quiet)[Between corners, the boundary is the line on the map.] }
]

#if data.turns != () [
  = Turn list
  #listing((auto, 1fr, auto, auto), ([Point], [Directions], data.grid, [Done]), data.turns.map(turn => (
    ..turn, align(center, square(size: 2.2mm, stroke: 0.5pt)),
  )))
]

#let blank(title, height: 11mm, span: 1, body: none) = grid.cell(colspan: span, block(
  height: height, inset: 1.5mm, [#caption(title) #if body != none [#v(-0.5mm) #body]],
))
#let tick(body) = box[#box(square(size: 2.8mm, stroke: 0.6pt), baseline: 0.3mm) #body#h(4mm)]

#block(breakable: false)[
  = Debrief
  #if data.debrief != none { notice[*Already recorded.* #plain(data.debrief)] }
  #grid(
    columns: (1fr,) * 4,
    stroke: 0.5pt,
    blank[Started], blank[Finished], blank[Searchers], blank[Spacing (m)],
    blank(span: 2, height: 13mm, body: [#tick[All] #tick[Part: mark it on the map]])[Ground reached],
    blank(span: 2, height: 13mm, body: [#tick[Shared by phone] #tick[GPX file] #tick[None]])[Track],
    blank(span: 2, height: 17mm, body: text(8pt)[Of 100 people lying on that ground, how many would you have found?])[POD (%)],
    blank(span: 2, height: 17mm)[Light, weather and vegetation],
    blank(span: 4, height: 24mm)[Clues and sightings: what, where and when],
    blank(span: 4, height: 20mm)[Gaps, hazards and places to search again],
    blank(span: 2)[Team leader], blank(span: 2)[Debriefed by],
  )
]
