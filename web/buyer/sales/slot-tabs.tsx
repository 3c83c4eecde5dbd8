import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Slot } from '../../../core/api/site.ts';
import { groupBy } from '../../../core/collections.ts';
import { useLanguage } from '../../shared/language.tsx';
import { usePageText } from '../text/page-text.ts';

type Tab = { key: string; isChosen: boolean; label: string; note?: string; choose: () => void };

function Row({ name, tabs }: { name: 'days' | 'times'; tabs: Tab[] }): VNode {
  const text = usePageText();
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const chosen = row.current?.querySelector<HTMLElement>('[aria-pressed="true"]');
    if (row.current && chosen)
      row.current.scrollLeft = chosen.offsetLeft - (row.current.clientWidth - chosen.clientWidth) / 2;
  }, [tabs.find((tab) => tab.isChosen)?.key]);
  return (
    <div class={name} role="group" aria-label={text.slotRows[name]} ref={row}>
      {tabs.map(({ key, isChosen, label, note, choose }) => (
        <button key={key} type="button" aria-pressed={isChosen} onClick={choose}>
          {label} {note && <small>{note}</small>}
        </button>
      ))}
    </div>
  );
}

const dayOf = (instant: string | number | Date): string => new Date(instant).toDateString();

type Props = { slots: Slot[]; chosen: string; now: number; choose: (startsAt: string) => void };

/** By day and start time, in the device's zone. */
export function SlotTabs({ slots, chosen, now, choose }: Props): VNode {
  const { locale } = useLanguage();
  const text = usePageText();
  const formats = useMemo(
    () => ({
      day: new Intl.DateTimeFormat(locale, { weekday: 'short', month: 'short', day: 'numeric' }),
      time: new Intl.DateTimeFormat(locale, { timeStyle: 'short' }),
    }),
    [locale],
  );
  const days = groupBy(slots, ({ startsAt }) => dayOf(startsAt));
  const tomorrow = new Date(now).setDate(new Date(now).getDate() + 1);
  const names = { [dayOf(now)]: text.today, [dayOf(tomorrow)]: text.tomorrow };
  const stateOf = ({ startsAt, endsAt }: Slot): 'upcoming' | 'open' | 'ended' =>
    now < Date.parse(startsAt) ? 'upcoming' : now < Date.parse(endsAt) ? 'open' : 'ended';

  const dayTabs = [...days].map(([day, own]): Tab => {
    const best =
      own.filter((slot) => stateOf(slot) === 'open').pop() ??
      own.find((slot) => stateOf(slot) !== 'ended') ??
      own[0];
    return {
      key: day,
      isChosen: day === dayOf(chosen),
      label: names[day] ?? formats.day.format(new Date(day)),
      choose: () => best && choose(best.startsAt),
    };
  });
  const timeTabs = (days.get(dayOf(chosen)) ?? []).map(
    (slot): Tab => ({
      key: slot.startsAt,
      isChosen: slot.startsAt === chosen,
      label: formats.time.format(new Date(slot.startsAt)),
      note: text.states[stateOf(slot)],
      choose: () => choose(slot.startsAt),
    }),
  );
  return (
    <div class="slots">
      <Row name="days" tabs={dayTabs} />
      <Row name="times" tabs={timeTabs} />
    </div>
  );
}
