export const PAGE_STYLE = `
html { background: #fff; color: #1a1a1a; font: 16px/1.5 Charter, Georgia, serif; }
body { max-width: 56rem; margin: 2.5rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2, nav, table, .exports, .subtitle { font-family: system-ui, Helvetica, Arial, sans-serif; }
h1 { font-size: 1.8rem; margin: 0; line-height: 1.2; }
h2 { font-size: 1.2rem; margin: 2.5rem 0 0.5rem; padding-bottom: 0.2rem; border-bottom: 1px solid #ccc; }
p { white-space: pre-line; }
.subtitle { color: #555; margin: 0.3rem 0 0; font-size: 0.9rem; }
#findings li { margin: 0.35rem 0; }
nav { font-size: 0.85rem; display: flex; flex-wrap: wrap; gap: 0.2rem 1.2rem; margin-top: 1.2rem; }
a { color: #0072b2; }
figure { margin: 1.8rem 0; break-inside: avoid; }
figure > svg { width: 100%; height: auto; display: block; }
figcaption { font-size: 0.9rem; margin: 0.4rem 0; }
.scroll { overflow: auto; max-height: 44rem; }
table { border-collapse: collapse; font-size: 0.82rem; font-variant-numeric: tabular-nums; border-block: 1.5px solid; }
th { border-bottom: 1px solid; position: sticky; top: 0; background: #fff; vertical-align: bottom; }
th, td { padding: 0.18rem 0.6rem; text-align: right; }
td { vertical-align: top; white-space: nowrap; }
.text { text-align: left; white-space: normal; }
.exports { font-size: 0.78rem; color: #555; display: flex; gap: 0.4rem; align-items: center; margin-top: 0.4rem; }
.exports input { width: 3.6rem; font: inherit; }
.exports button { font: inherit; cursor: pointer; }
@media print { .exports, nav { display: none; } .scroll { max-height: none; } h2 { break-after: avoid; } }
`;
