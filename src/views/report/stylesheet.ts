const THEMES = `
:root {
  color-scheme: light dark;
  --page: #f6f6f9; --card: #fff; --inset: #f8f8fb; --line: #e4e4ec; --text: #1b1b28; --quiet: #5f6073;
  --accent: #5b4bdb; --error: #c01d3f; --warning: #8f5400; --success: #0f7046;
  --low: #c9c6f2; --medium: #7d70e8; --high: #f5a13c; --critical: #d6284b;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f0f16; --card: #181822; --inset: #13131c; --line: #2b2b3a; --text: #ececf4; --quiet: #a0a1b5;
    --accent: #a398ff; --error: #ff8599; --warning: #f3b562; --success: #5ed39d;
    --low: #4b4780; --medium: #8b7ff5; --high: #f5ae55; --critical: #f4516f;
  }
}
.low { --tone: var(--low) } .medium { --tone: var(--medium) }
.high { --tone: var(--high) } .critical { --tone: var(--critical) }
.error { --tone: var(--error) } .warning { --tone: var(--warning) } .success { --tone: var(--success) }
.accent { --tone: var(--accent) } .dim { --tone: var(--quiet) }
`;

const PAGE = `
* { box-sizing: border-box; min-width: 0; margin: 0; padding: 0 }
[hidden] { display: none !important }
html { background: var(--page); color: var(--text); -webkit-text-size-adjust: 100% }
body {
  max-width: 74rem; margin: auto; padding: 2rem 1.5rem; overflow-wrap: anywhere;
  font: 0.9375rem/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, Helvetica, Arial, sans-serif;
}
main { margin: 1.5rem 0 }
main > * + * { margin-top: 1rem }
ul { list-style: none }
a { color: inherit; text-decoration: none }
a:hover, .empty a { text-decoration: underline }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
b, h2, h3, .title { font-weight: 600 }
h1 { margin: 0.25rem 0; font-size: 1.875rem; line-height: 1.2; letter-spacing: -0.025em }
h2 { font-size: 1.0625rem; letter-spacing: -0.01em }
code, .id, .output { font-family: var(--mono); font-size: 0.9em; font-variant-ligatures: none }
.span { border-radius: 0.25rem; font-weight: 500; background: color-mix(in srgb, var(--quiet) 12%, transparent) }
.span i { color: transparent; font-size: 0.45em; font-style: normal }
.command { user-select: all }
.brand { display: flex; justify-content: space-between; color: var(--quiet); font: 0.8125rem var(--mono) }
.brand b { color: var(--accent) }
.lead { color: var(--quiet) }
header .labels { margin-top: 0.75rem }
header .span { padding: 0 0.375rem; color: var(--text) }
.quiet, .labels, .heading, .figures, footer, dt { color: var(--quiet); font-size: 0.8125rem }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
.card { --pad: 1.25rem; overflow: clip; border: 1px solid var(--line); border-radius: 0.75rem; background: var(--card) }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.125rem 0.75rem; padding: 0.875rem var(--pad) }
.heading h2 { color: var(--text) }
.empty { padding: 3.5rem var(--pad); color: var(--quiet); text-align: center }
.empty h2, .empty code { color: var(--text) }
.empty p { margin-top: 0.5rem }
.notice { margin: 0 var(--pad) 0.75rem; color: var(--warning); font-size: 0.8125rem }
.labels, .legend { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.25rem 0.625rem }
.legend { width: 100% }
.badge {
  display: inline-block; padding: 0 0.5rem; border-radius: 0.625rem; font-size: 0.75rem; font-weight: 600;
  line-height: 1.25rem; color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent);
}
.severity::before {
  content: ""; display: inline-block; width: 0.5625rem; height: 0.5625rem; margin-right: 0.375rem;
  border-radius: 2px; background: var(--tone); forced-color-adjust: none;
}
.totals { display: grid; grid-template-columns: 1fr 1fr 1.15fr 1.75fr; gap: 1rem }
.totals .card { padding: 0.875rem var(--pad) }
.totals dd { color: var(--quiet); font-size: 0.8125rem }
.totals dt + dd { color: var(--text); font-size: 1.875rem; font-weight: 650; line-height: 1.35; letter-spacing: -0.025em }
.totals .badge { margin-bottom: 0.125rem }
.overview { display: flex; align-items: start; gap: 1rem }
.overview:empty { display: none }
.overview > * { flex: 1 }
.breakdowns { display: grid; grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr)); gap: 1rem }
.counts { display: grid; gap: 0.75rem; padding: 0 var(--pad) var(--pad); font-size: 0.875rem }
.counts li { display: grid; grid-template-columns: 1fr auto; gap: 0.25rem 0.75rem }
.counts .share { grid-column: 1 / -1 }
`;

const CHARTS = `
svg { display: block }
#timeline { display: flex; flex-direction: column; align-self: stretch; max-height: 26rem }
.timeline { position: relative; flex: 1; min-height: 8rem; margin: 0.5rem 1.5rem 2.25rem 3.5rem }
.timeline svg { position: absolute; width: 100%; height: 100%; overflow: visible }
.timeline line { stroke: var(--line); shape-rendering: crispEdges }
.timeline rect { fill: var(--tone) }
.timeline text { fill: var(--quiet); font-size: 0.6875rem }
.timeline g:hover { opacity: 0.8 }
.tick { text-anchor: end } .date { text-anchor: middle }
.mark { fill: var(--medium) } .track { fill: var(--line) }
.trend { width: 4.5rem; height: 1.5rem }
.share { width: 100%; height: 0.3125rem }
`;

const FIXES = `
#fixes { flex: 2.2 }
.fix { display: grid; grid-template-columns: 1fr 15.5rem; align-items: center; gap: 0.375rem 1.5rem; font-size: 0.875rem }
.fix, .more summary { padding: 0.5rem var(--pad); border-top: 1px solid var(--line) }
.fix:target { background: var(--inset); box-shadow: inset 3px 0 var(--accent) }
.more summary { color: var(--quiet); font-size: 0.8125rem; cursor: pointer }
.verdict { color: var(--tone) }
.comparison { display: grid; grid-template-columns: 2.75rem 1fr; align-items: center }
.comparison dt, .comparison dd { font-size: 0.75rem }
.comparison dd { display: grid; grid-template-columns: 1fr 7rem; align-items: center; gap: 0.625rem }
.before .mark { fill: var(--quiet) } .since .mark { fill: var(--tone) }
`;

const PROBLEMS = `
#problems { --indent: calc(var(--pad) + 1.25rem); --side: 25rem }
.toolbar { position: sticky; top: 0; z-index: 1; margin-top: -0.5rem; background: var(--card); box-shadow: 0 1px var(--line) }
#controls { display: flex; flex-wrap: wrap; gap: 0.5rem; padding: 0.5rem var(--pad) }
#controls ::placeholder { color: var(--quiet) }
#controls > * {
  height: 2rem; padding: 0 0.625rem; border: 1px solid var(--line); border-radius: 0.5rem;
  color: var(--text); background: var(--card); font: inherit; font-size: 0.8125rem;
}
#controls input { flex: 1 1 10rem; background: var(--inset) }
#controls select { width: 6.75rem; text-overflow: ellipsis }
#controls .set { border-color: var(--accent); color: var(--accent) }
#open-all { width: 5.25rem; cursor: pointer }
.problem { border-top: 1px solid var(--line); scroll-margin-top: 4.625rem }
.detail, .sample { scroll-margin-top: 11rem }
.problem summary, .columns {
  position: relative; display: grid; grid-template-columns: 1fr var(--side); align-items: center; gap: 0.5rem 1.5rem;
  padding: 0.625rem var(--pad) 0.625rem var(--indent); list-style: none;
}
.columns { padding-block: 0.125rem 0.375rem }
.columns .figures { grid-column: 2; font-size: 0.75rem }
.problem summary::-webkit-details-marker { display: none }
.problem summary::before {
  content: ""; position: absolute; top: 1.125rem; left: var(--pad); width: 0.3125rem; height: 0.3125rem;
  border: solid var(--quiet); border-width: 0 2px 2px 0; rotate: -45deg;
}
.problem summary:hover { background: var(--inset); cursor: pointer }
.problem summary:focus-visible { outline-offset: -2px }
.problem[open] summary::before { rotate: 45deg }
.problem:has(:target) summary { box-shadow: inset 3px 0 var(--accent) }
.headline .labels > :not(.id, .badge, :last-child)::after { content: "·"; display: inline-block; margin: 0 -0.1875rem 0 0.4375rem }
.headline { display: grid; gap: 0.1875rem }
.figures {
  display: grid; grid-template-columns: 6rem 1.1fr 0.8fr 1fr 1.15fr; align-items: center; gap: 0.5rem;
  text-align: end; font-variant-numeric: tabular-nums;
}
.figures > :first-child { text-align: start }
.figures b { color: var(--text) }
.figures small { display: none; font-size: inherit }
.figures.regressed .mark { fill: var(--critical) }
.rate { display: grid; gap: 0.1875rem; font-size: 0.6875rem; white-space: nowrap }
.rate .share { width: 4.5rem }
.detail {
  display: grid; grid-template-columns: 1fr var(--side); gap: 0 1.5rem; padding: 0 var(--pad) 1.25rem var(--indent);
  border-top: 1px solid var(--line); background: var(--inset); font-size: 0.875rem;
}
h3 { margin: 1rem 0 0.5rem; color: var(--quiet); font-size: 0.6875rem; letter-spacing: 0.07em; text-transform: uppercase }
.detail dl { display: grid; grid-template-columns: max-content 1fr; align-items: baseline; gap: 0.25rem 1rem; font-size: 0.8125rem }
.detail dd { white-space: pre-wrap }
.advice, .sample { margin-top: 0.5rem; padding: 0.625rem 0.875rem; border-radius: 0.5rem }
.advice { background: color-mix(in srgb, var(--tone) 9%, transparent) }
.advice b { display: block; color: var(--tone); font-size: 0.75rem }
.sample { border: 1px solid var(--line); background: var(--card) }
.sample dl, .entry { margin-top: 0.5rem }
`;

const NARROW = `
@media (max-width: 60rem) {
  .overview { flex-direction: column; align-items: stretch }
  .overview > *, #fixes { flex: none }
  .totals { grid-template-columns: 1fr 1fr }
  .problem summary, .detail { grid-template-columns: 1fr }
  .columns { display: none }
  .figures { display: flex; flex-wrap: wrap; gap: 0.125rem 0.875rem }
  .figures small { display: inline }
  .figures > :first-child { order: 1; margin-left: auto }
  .trend { height: 1rem }
  .rate { display: flex; align-items: center; gap: 0.5rem }
  .toolbar { position: static }
}
@media screen and (max-width: 32rem) {
  body { padding: 1.5rem 0.75rem }
  h1, .totals dt + dd { font-size: 1.5rem }
  .totals, .breakdowns, .overview { gap: 0.75rem }
  .card { --pad: 0.875rem }
  .timeline { margin-left: 3rem }
  #controls > *, #controls select { flex: 1 1 6rem; width: auto }
  #controls input { flex-basis: 100%; font-size: 1rem }
  .figures > :first-child { display: none }
  .detail { padding-left: var(--pad) }
  .fix, .sample dl { grid-template-columns: 1fr; gap: 0.25rem }
}
`;

const PRINT = `
@page { margin: 14mm 12mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif } }
@media print {
  html { background: none; font-size: 12px; print-color-adjust: exact }
  body { padding: 0 }
  details::details-content { content-visibility: visible }
  .toolbar, .more summary, .problem summary::before { display: none }
  #problems { --indent: var(--pad); --side: 19rem }
  .card { overflow: visible }
  .totals { grid-template-columns: 1fr 1fr 1.15fr 1.75fr }
  .detail { grid-template-columns: 1fr var(--side) }
  .span i { color: var(--quiet); font-size: inherit }
  .totals, #timeline, .fix, .problem, summary, .advice, .sample, .entry, .breakdowns { break-inside: avoid }
  .heading, summary, h3 { break-after: avoid }
}
`;

export const STYLESHEET = THEMES + PAGE + CHARTS + FIXES + PROBLEMS + NARROW + PRINT;
