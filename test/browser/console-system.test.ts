import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { button, row, useBackOffice } from './back-office.ts';
import { see } from './chromium.ts';

describe('webhooks and history in the console', function () {
  this.timeout(120_000);
  const { stack, open, stored, buy } = useBackOffice({ webhooks: true });

  it('shows why a webhook failed, and replays it', async () => {
    const { id } = await stack.createSale();
    stack.receiver.answer = ({ data }) => (data.saleId === id ? 500 : 204);
    await buy('buyer-1', id);
    const isOurs = ({ data }) => data.saleId === id;
    const event = await eventually(() => stack.receiver.attempts.find(isOurs) ?? false);
    const page = await open('/webhooks');
    await see(row(page, event.id).locator('.hint'), '500');

    stack.receiver.answer = () => 204;
    await button(row(page, event.id), 'Replay').click();
    await see(page, 'The event will be sent again now');
    await eventually(async () =>
      (await stored('events?status=delivered')).items.some(({ id }) => id === event.id),
    );
    await see(row(page, event.id), 'Delivered');
    // Nothing but a replay sends a delivered event again.
    const deliveries = stack.receiver.events.filter(isOurs).length;
    await button(row(page, event.id), 'Replay').click();
    await eventually(() => stack.receiver.events.filter(isOurs).length > deliveries);
    expect(stack.receiver.events.findLast(isOurs).id).to.equal(event.id);
  });
});
