import { Reminder } from '../../core/api/site.ts';
import { withoutKind } from '../../core/drop.ts';
import { Reminders } from '../../engine/sales/reminders.ts';
import { calendarOf } from '../calendar.ts';
import { publicAddress } from '../http/public-address.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function reminderRoutes({ engine }: Parts): Route[] {
  const { catalog } = engine;
  const reminders = new Reminders(engine);
  const reminder = { path: '/api/sales/:id/reminder', params: ByDropId, returns: Reminder };
  const wishing = (method: 'put' | 'delete', summary: string): Route =>
    route({
      ...reminder,
      method,
      summary,
      access: { limit: 'write' },
      handle: ({ params, who }) =>
        ifFound(catalog.find('sale', params.id), ({ drop }) =>
          reminders.set(drop, who.userId, method === 'put'),
        ),
    });

  return [
    wishing('put', 'Ask the shop to remind you, five minutes before the start'),
    wishing('delete', 'Ask for no reminder after all'),
    route({
      ...reminder,
      method: 'get',
      summary: 'Whether you have asked for a reminder',
      access: { limit: 'read' },
      handle: ({ params, who }) =>
        ifFound(catalog.find('sale', params.id), ({ drop }) => reminders.get(drop, who.userId)),
    }),
    route({
      method: 'get',
      path: '/api/sales/:id/calendar.ics',
      summary: 'The sale as an event for a calendar, with an alarm five minutes before its start',
      access: 'public',
      params: ByDropId,
      returns: 'text/calendar',
      handle: ({ params, request, response }) =>
        ifFound(catalog.find('sale', params.id), ({ drop }) => {
          const id = withoutKind(drop.id);
          const calendar = calendarOf(drop, publicAddress(request, `/sales/${id}`));
          response.attachment(`${id}.ics`).set('cache-control', 'no-store').send(calendar);
          return undefined;
        }),
    }),
  ];
}
