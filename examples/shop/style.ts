/** Teal, so that nobody takes the shop's pages for Seckill's red ones. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f2f5f4; --card: #fff; --muted: #55635f; --line: #d5dedb; --brand: #0b6b5d; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101615; --card: #1a2321; --muted: #a3b3af; --line: #34423f; --brand: #5fd4c0; }
}
* { box-sizing: border-box; }
body { max-width: 30rem; margin: 0 auto; padding: 0 1rem; background: var(--page);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
header, nav { display: flex; justify-content: space-between; gap: 1rem; }
header { padding: 1.5rem 0.25rem; flex-wrap: wrap; }
main { padding: 1.5rem; border: 1px solid var(--line); border-radius: 1rem; background: var(--card); }
footer { padding: 1.5rem 0; font-size: 0.875rem; text-align: center; }
footer, .muted { color: var(--muted); }
h1 { margin: 0 0 1rem; font-size: 1.5rem; }
a, header strong, .credit { color: var(--brand); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.75rem 0; border-bottom: 1px solid var(--line); font-weight: 400; text-align: left; }
td { padding-left: 1rem; font-weight: 600; text-align: right; white-space: nowrap; }
input, button, .button { display: block; width: 100%; padding: 0.75rem; border-radius: 0.5rem; font: inherit; }
.delivery { margin-top: 1.5rem; padding-top: 1.25rem; border-top: 1px solid var(--line); }
input { margin-top: 0.25rem; border: 1px solid var(--muted); }
button, .button { margin-top: 1.25rem; border: 0; background: var(--brand); color: var(--card);
  font-weight: 600; text-align: center; text-decoration: none; cursor: pointer; }
`;
