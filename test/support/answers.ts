import { expect } from 'chai';
import { refusalStatuses } from '../../core/refusal.ts';
import { eventually } from './eventually.ts';

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

export const sumOf = (items, field) => items.reduce((sum, item) => sum + item[field], 0);

/** A refusal's code, a rejection's reason as `rejected: <reason>`, or else the status in the body. */
export const outcomeOf = ({ body }) =>
  body.code ?? (body.status === 'rejected' ? `rejected: ${body.reason}` : body.status);

/** How many answers had each outcome. */
export function tally(answers, nameOf = outcomeOf) {
  const counts = {};
  for (const name of answers.map(nameOf)) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

export function expectRefusal(answer, code, detail = /./) {
  const status = refusalStatuses[code];
  expect(answer.body, JSON.stringify(answer.body)).to.include({ code, status });
  expect(answer.status).to.equal(status);
  expect(answer.headers['content-type']).to.equal('application/problem+json');
  expect(answer.body.detail).to.match(detail);
  expect(answer.body.requestId).to.equal(answer.headers['x-request-id']).and.have.length(20);
}

/** The body of an answer that must be a success. */
export async function bodyOf(call) {
  const { status, body } = await call;
  expect(status, JSON.stringify(body)).to.be.within(200, 299);
  return body;
}

/** Waits until the body at `path` includes `fields`, and gives it. */
export const untilShown = (client, path, fields) =>
  eventually(
    async () => {
      const { body } = await client.get(path);
      expect(body, JSON.stringify(body)).to.deep.include(fields);
      return body;
    },
    { withinMs: 20_000 },
  );

/** The order of a buyer who must win. */
export async function orderOf(buyer, saleId, body?) {
  const result = await bodyOf(buyer.buy(saleId, body));
  expect(result.status, JSON.stringify(result)).to.equal('ordered');
  return result.order;
}

/** Every item of a paged list. */
export async function allOf(client, path) {
  const items = [];
  const url = new URL(path, 'http://localhost');
  for (;;) {
    const page = await bodyOf(client.get(url.pathname + url.search));
    items.push(...page.items);
    if (page.next === null) return items;
    url.searchParams.set('after', page.next);
  }
}

/** The stored events, and the lines of the statement, whose data includes `fields`. */
const having = (fields) => (item) => Object.entries(fields).every(([name, value]) => item[name] === value);
export const eventsAbout = async (stack, fields) =>
  (await allOf(stack.admin, '/api/admin/events')).filter(({ data }) => having(fields)(data));
export const linesAbout = async (stack, fields) =>
  (await allOf(stack.admin, '/api/admin/statement')).filter(having(fields));
