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
.plain { --tone: var(--accent) } .dim { --tone: var(--quiet) }
`;

const PAGE = `
* { box-sizing: border-box; min-width: 0; margin: 0; padding: 0 }
html { background: var(--page); color: var(--text); -webkit-text-size-adjust: 100% }
body {
  max-width: 70rem; margin: auto; padding: 2.75rem 1.5rem; overflow-wrap: anywhere;
  font: 0.9375rem/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, Helvetica, Arial, sans-serif;
}
main { display: grid; gap: 1rem; margin: 1.75rem 0 }
ul { list-style: none }
b, h2, h3 { font-weight: 600 }
h1 { margin: 0.5rem 0 0.25rem; font-size: 2.125rem; line-height: 1.15; letter-spacing: -0.025em }
h2 { font-size: 1.0625rem; letter-spacing: -0.01em }
code { font: 0.8125rem var(--mono) }
.brand { display: flex; justify-content: space-between; color: var(--quiet); font: 0.8125rem var(--mono) }
.brand b { color: var(--accent) }
.lead { color: var(--quiet); font-size: 1rem }
header .labels { margin-top: 0.75rem }
.quiet, .labels, .heading, .figures, footer, dt { color: var(--quiet); font-size: 0.8125rem }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
.card { --pad: 1.25rem; overflow: clip; border: 1px solid var(--line); border-radius: 0.75rem; background: var(--card) }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.125rem 0.75rem; padding: 1rem var(--pad) }
.heading h2 { color: var(--text) }
.empty { padding: 4rem var(--pad); text-align: center }
.empty p { margin-top: 0.5rem; color: var(--quiet) }
.labels, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.75rem }
.legend { margin-left: auto }
.badge {
  display: inline-block; padding: 0 0.5rem; border-radius: 0.625rem; font-size: 0.75rem; font-weight: 600;
  line-height: 1.25rem; color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent);
}
.severity::before {
  content: ""; display: inline-block; width: 0.5625rem; height: 0.5625rem; margin-right: 0.375rem;
  border-radius: 2px; background: var(--tone); print-color-adjust: exact; forced-color-adjust: none;
}
.totals { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1rem }
.totals .card { padding: 1rem var(--pad) }
.totals dd { color: var(--quiet); font-size: 0.8125rem }
.totals dt + dd { color: var(--text); font-size: 2rem; font-weight: 650; line-height: 1.35; letter-spacing: -0.025em }
.fix { display: grid; grid-template-columns: 10rem 1fr; gap: 0.25rem 1rem; place-items: baseline start }
.fix { padding: 0.75rem var(--pad); border-top: 1px solid var(--line) }
.facets { display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: 1rem }
.counts { display: grid; gap: 0.75rem; padding: 0 var(--pad) var(--pad); font-size: 0.875rem }
.counts li { display: grid; grid-template-columns: 1fr auto; gap: 0.25rem 0.75rem }
.counts .share { grid-column: 1 / -1 }
`;

const CHARTS = `
svg { display: block }
.timeline { padding: 0.75rem 1.75rem 2.5rem 3.5rem }
.timeline svg { width: 100%; height: 11rem; overflow: visible }
.timeline line { stroke: var(--line); shape-rendering: crispEdges }
.timeline rect { fill: var(--tone) }
.timeline text { fill: var(--quiet); font-size: 0.75rem }
.timeline g:hover { opacity: 0.8 }
.tick { text-anchor: end } .date { text-anchor: middle }
.mark { fill: var(--medium) } .track { fill: var(--line) }
.trend { width: 100%; height: 1.5rem }
.share { width: 100%; height: 0.3125rem }
`;

const GROUPS = `
.group { --indent: calc(var(--pad) + 1.25rem); border-top: 1px solid var(--line) }
summary {
  position: relative; display: grid; grid-template-columns: 1fr 24rem; align-items: center; gap: 0.5rem 1.5rem;
  padding: 0.75rem var(--pad) 0.75rem var(--indent); list-style: none; cursor: pointer;
}
summary::-webkit-details-marker { display: none }
summary::before {
  content: ""; position: absolute; top: 1.25rem; left: var(--pad); width: 0.3125rem; height: 0.3125rem;
  border: solid var(--quiet); border-width: 0 2px 2px 0; rotate: -45deg;
}
summary:hover { background: var(--inset) }
summary:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
[open] > summary::before { rotate: 45deg }
.headline { display: grid; gap: 0.25rem }
.title { font-weight: 600 }
.group:not([open]) .title { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3 }
.labels code { font-size: 0.75rem }
.figures { display: grid; grid-template-columns: 4rem 1fr 1.2fr 1.3fr; align-items: center; gap: 0.5rem; text-align: end }
.figures b { color: var(--text) }
.figures.error .mark { fill: var(--critical) } .figures.success .mark { fill: var(--success) }
.gauge { display: grid; gap: 0.125rem; margin-left: 0.5rem }
.detail {
  display: grid; grid-template-columns: 1fr 24rem; gap: 0 1.5rem; padding: 0 var(--pad) 1.25rem var(--indent);
  border-top: 1px solid var(--line); background: var(--inset); font-size: 0.875rem;
}
h3 { margin: 1.25rem 0 0.5rem; color: var(--quiet); font-size: 0.6875rem; letter-spacing: 0.07em; text-transform: uppercase }
.detail dl { display: grid; grid-template-columns: 5.75rem 1fr; align-items: baseline; gap: 0.25rem 0.5rem; font-size: 0.8125rem }
.workaround, .sample { margin-top: 0.5rem; padding: 0.625rem 0.875rem; border-radius: 0.5rem }
.workaround { background: color-mix(in srgb, var(--tone) 10%, transparent) }
.workaround b { display: block; color: var(--tone); font-size: 0.75rem }
.sample { border: 1px solid var(--line); background: var(--card) }
.sample dl, .entry { margin-top: 0.5rem }
.evidence, .reproduction { font: 0.75rem/1.6 var(--mono) }
`;

const NARROW_SCREENS = `
@media (max-width: 52rem) {
  summary, .detail { grid-template-columns: 1fr }
  .totals { grid-template-columns: 1fr 1fr }
}
@media (max-width: 32rem) {
  body { padding: 1.5rem 0.75rem }
  h1 { font-size: 1.625rem }
  main, .totals, .facets { gap: 0.75rem }
  .card { --pad: 0.875rem }
  .totals dt + dd { font-size: 1.625rem }
  .legend { width: 100% }
  .timeline { padding-left: 3rem }
  .timeline text { font-size: 0.625rem }
  .figures { grid-template-columns: 2.75rem 1fr 1.2fr 1.2fr; gap: 0.25rem; font-size: 0.75rem }
  .trend { height: 1.25rem }
  .detail { padding-left: var(--pad) }
  .fix, .sample dl { grid-template-columns: 1fr; gap: 0.125rem }
}
`;

export const STYLESHEET = THEMES + PAGE + CHARTS + GROUPS + NARROW_SCREENS;
