import type { VNode } from 'preact';

const PATHS = {
  sales: 'M4 4h8l8 8-8 8-8-8zM8.5 8.5h.01',
  orders: 'M5 8h14l-1 12H6zM9 11V7a3 3 0 0 1 6 0v4',
  entries: 'M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01',
  audiences: 'M9 4a3.5 3.5 0 1 0 .01 0M3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5',
  blocks: 'M12 3a9 9 0 1 0 .01 0M6 6l12 12',
  refunds: 'M8 5 4 9l4 4M4 9h11a5 5 0 0 1 0 10h-4',
  statement: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9 8h6M9 12h6',
  envelopes: 'M6 3h12v18H6zM6 7q6 5 12 0M12 14h.01',
  campaigns: 'M4 6h16v14H4zM4 11h16M8 3v4M16 3v4',
  brand: 'M4 9l1.5-5h13L20 9zM5.5 9v11h13V9M10 20v-6h4v6',
  webhooks: 'M21 3 3 10l7 4 4 7zM10 14l5-5',
  history: 'M12 3a9 9 0 1 0 .01 0M12 7v5l3 2',
  audit: 'M12 3 5 6v6c0 4 3 7 7 9 4-2 7-5 7-9V6zM9 12l2 2 4-4',
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Brand(): VNode {
  return (
    <span class="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M13.5 4 7 13.5h4.2L10.5 20l6.5-9.5h-4.2z" />
      </svg>
      Seckill
    </span>
  );
}
