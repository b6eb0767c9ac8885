import { html } from './html'

/** The workbench's colours, since a report may load nothing. */
export const REPORT_STYLE = html`<style>
  :root {
    color-scheme: light dark;
    --panel: light-dark(#ffffff, #15171b);
    --line: light-dark(#e1e4e9, #2c3038);
    --ink: light-dark(#16181d, #e7e9ed);
    --muted: light-dark(#596170, #99a1af);
    --good: light-dark(#12703f, #55c98a);
    --bad: light-dark(#bd2434, #fa8089);
    --work: light-dark(#3d74e0, #5088f0);
    --hatch: repeating-linear-gradient(135deg, #8b93a1 0 1.5px, transparent 1.5px 4.25px);
  }
  body {
    max-width: 64rem;
    margin: 0 auto;
    padding: 2rem 1.25rem;
    background: var(--panel);
    color: var(--ink);
    font:
      14px/1.5 system-ui,
      sans-serif;
    font-variant-numeric: tabular-nums;
    overflow-wrap: break-word;
    print-color-adjust: exact;
  }
  h2 {
    margin-top: 2.25rem;
    border-bottom: 1px solid var(--line);
  }
  h3 {
    margin: 1.5rem 0 0.25rem;
  }
  h4 {
    margin: 0.75rem 0 0;
  }
  p {
    margin: 0.4rem 0;
  }
  a {
    color: inherit;
  }
  pre {
    overflow-x: auto;
  }
  blockquote {
    margin: 0.4rem 0;
    padding-left: 0.75rem;
    border-left: 2px solid var(--line);
    white-space: pre-line;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th {
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
    text-align: left;
  }
  th,
  td {
    padding: 0.3rem 0.6rem 0.3rem 0;
  }
  td {
    border-top: 1px solid var(--line);
  }
  .lead {
    font-size: 18px;
    font-weight: 500;
  }
  .muted {
    color: var(--muted);
  }
  .landed,
  .adopted {
    color: var(--good);
  }
  .refuted,
  .killed {
    color: var(--bad);
  }
  .bars {
    display: grid;
    grid-template-columns: minmax(8rem, 20rem) 1fr max-content;
    gap: 0.3rem 0.75rem;
    align-items: center;
    margin: 0.75rem 0;
  }
  .bars > :nth-child(3n) {
    text-align: right;
  }
  .track {
    position: relative;
    height: 1.1rem;
  }
  .track i {
    position: absolute;
    top: 0;
    bottom: 0;
    min-width: 1px;
    box-sizing: border-box;
  }
  i.total,
  i.work {
    background: var(--work);
  }
  i.landed,
  i.measured {
    background: var(--good);
  }
  i.priced {
    border: 1px dashed var(--work);
  }
  i.measured {
    margin: 0.35rem 0;
    min-width: 3px;
  }
  i.floor {
    background: #64748b;
  }
  i.wait {
    background: #e69a17;
  }
  i.transfer {
    background: #12a594;
  }
  i.gap {
    background: var(--hatch);
  }
  i.target {
    margin: -0.15rem 0;
    border-left: 1px dashed var(--ink);
  }
</style>`
