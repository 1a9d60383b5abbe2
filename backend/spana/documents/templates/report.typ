#import "common.typ": *
#show: sheet.with("Report of period " + str(data.period))

#title-block([Search report], [Period #data.period], [began #data.began], text(11pt, plain(data.incident)))

#if data.closure != none { notice[#text(12pt, strong(data.closure.outcome + ".")) #plain(data.closure.detail)] }
#if data.behind != false {
  notice[*The map and its figures are behind the log:* they stand at #data.behind. Print again in a moment.]
}

#let figure(title, value) = [#caption(title) \ #text(15pt, strong[#value])]
#block(stroke: (y: 0.8pt), inset: (y: 2mm), grid(
  columns: (1.2fr, 1.6fr, 1fr, 1fr, 1fr),
  figure("Cumulative POS", if data.odds == none [–] else { data.odds.pos }),
  figure("Outside sectors (ROW)", if data.odds == none [–] else { data.odds.row }),
  figure("Open tasks", data.open_tasks.len()),
  figure("Overdue", data.overdue),
  figure("Debriefed", data.debriefed.len()),
))

#person(data.person)
#if data.last_known_point != none { text(fill: quiet)[\ Last known point #data.last_known_point] }

#let heat-key(heat) = [
  Probability per #heat.unit, on a log scale: #heat.low
  #box(baseline: 0.5mm, rect(width: 35mm, height: 2.8mm, stroke: rule, fill: gradient.linear(
    ..heat.colours.map(colour => rgb(..colour)), space: rgb,
  )))
  #heat.high or more #parbreak()
]
#if data.map != none { chart(data.map, more: if data.map.heat != none { heat-key(data.map.heat) }) }

#let section(title, columns, headings, rows, empty: none, ..options) = if rows != () or empty != none {
  heading(title)
  if rows == () { empty } else { listing(columns, headings, rows, ..options) }
}

#if data.periods.len() > 1 { section([Periods], (auto, auto, 1fr), ([Period], [Began], [Hand-over note]), data.periods) }

#if data.odds != none [
  = Where the person may be
  #block(sticky: true, text(8.5pt, grid(
    columns: (auto, 1fr),
    gutter: 1.6mm,
    [*POA*], [Probability of area: the chance that the person is in the sector now, given all that is in the log.],
    [*POD*], [Probability of detection: the chance that the searches so far would have found the person, if there.],
    [*POS*], [Probability of success: the chance that those searches had of a find, the POA before them times their POD.],
    [*ROW*], [The rest of the world: the chance that the person is outside every sector.],
  )))
  #listing(
    (auto, 1fr, 22mm, 22mm, 25mm, 22mm, 22mm),
    ([Rank], [Sector], [Area (km²)], [POA], [POA per km²], [POD], [POS]),
    data.odds.sectors,
    align: (right, left, ..(right,) * 5),
    last: (
      [], [ROW], [], data.odds.row, [], [], data.odds.row_pos,
      ..([], [Total], [], [100.0%], [], [], data.odds.pos).map(strong),
    ),
  )
  #text(8.5pt)[*A search lowers a sector's POA and never rules it out.* #data.odds.basis]
]

#section([Phone signals], (1fr,) * 4, ([Likeliest place], [Within], [Chance that it is theirs], [Last heard]), data.phones)
#section(
  [Open tasks], (auto, 1fr, 1.3fr, auto, auto, 2fr), ([Task], [Team], [Ground], [Due], [State], [Instructions]),
  data.open_tasks.map(row => if row.at(4) == "overdue" { (..row.slice(0, 4), [*OVERDUE*], row.at(5)) } else { row }),
  empty: [No team is out.],
)
#section([Debriefed tasks], (auto, 1fr, 1.3fr, auto, 2.7fr), ([Task], [Team], [Ground], [Searched], [Debrief]), data.debriefed)
#section(
  [Clues and sightings], (auto, auto, auto, auto, 1fr), ([Number], [Time], [Place], [Credibility], [Description]),
  data.clues, empty: [None has been reported.],
)

= Log
#if data.log_left_out > 0 [The first #data.log_left_out entries are left out. The log's CSV has them all.]
#listing((12mm, 27mm, 28mm, 1fr, 19mm), ([Entry], [Logged], [By], [What], [Standing]), data.log, size: 8pt)
