import type { z } from 'zod';
import type { AudienceInput } from '../../core/api/audiences.ts';
import type { CampaignInput } from '../../core/api/campaigns.ts';
import type { EnvelopeInput } from '../../core/api/envelopes.ts';
import type { Page } from '../../core/api/fields.ts';
import type { SaleInput } from '../../core/api/sales.ts';
import { Failure } from '../failure.ts';
import { apiClient } from '../load/api-client.ts';

type Sale = z.input<typeof SaleInput>;
type Sample = [
  path: string,
  body: Sale | z.input<typeof AudienceInput> | z.input<typeof EnvelopeInput> | z.input<typeof CampaignInput>,
];

const SAMPLE_MEMBER = 'member';
const AUDIENCE: Sample = ['audiences/sample-members', { title: 'Members 会员' }];

const DAY = 24 * 60;
const inMinutes = (minutes: number): string => new Date(Date.now() + minutes * 60_000).toISOString();

/** An operator's text is shown as it is, so the samples carry both of the pages' languages. */
const inBoth = (english: string, chinese: string): string => `${english}\n${chinese}`;

function sale(
  id: string,
  picture: string,
  fields: Pick<Sale, 'title' | 'priceMinor' | 'stock'> & Partial<Sale>,
): Sample {
  const open = { startsAt: inMinutes(-1), endsAt: inMinutes(30 * DAY) };
  return [`sales/${id}`, { currency: 'CNY', imageUrl: `/samples/${picture}.svg`, ...open, ...fields }];
}

const sales = (): Sample[] => [
  sale('sample', 'headphones', {
    title: 'Studio Headphones 头戴式耳机',
    description: inBoth(
      'First come, first served: one for each buyer, with 15 minutes to pay.',
      '先到先得，每人限购一件，请在 15 分钟内付款。',
    ),
    priceMinor: 19_900,
    listPriceMinor: 79_900,
    stock: 100,
    startsAt: inMinutes(-2),
    endsAt: inMinutes(365 * DAY),
  }),
  sale('sample-lamp', 'lamp', {
    title: 'Reading Lamp 阅读台灯',
    description: inBoth('Up to three for each buyer.', '每人最多可买三件。'),
    priceMinor: 4900,
    listPriceMinor: 12_900,
    stock: 500,
    maxPerBuyer: 3,
  }),
  sale('sample-soon', 'camera', {
    title: 'Pocket Camera 口袋相机',
    description: inBoth(
      "Opens on the server's clock, whatever yours says.",
      '按服务器时间准时开抢，与你设备上的时间无关。',
    ),
    priceMinor: 99_900,
    listPriceMinor: 249_900,
    stock: 20,
    startsAt: inMinutes(5),
  }),
  sale('sample-waitlist', 'teapot', {
    title: 'Handmade Teapot 手作茶壶',
    description: inBoth(
      'There is only one. If it is not paid for within a minute, the next in line gets it.',
      '仅此一件。一分钟内未付款，就轮到下一位候补的人。',
    ),
    priceMinor: 8800,
    stock: 1,
    payWithinSeconds: 60,
    waitlist: true,
  }),
  sale('sample-raffle', 'watch', {
    title: 'Limited Edition Watch 限量腕表',
    description: inBoth(
      'A raffle: enter at any time before the end, and check the draw afterwards.',
      '抽签发售：截止前随时可以报名，开奖后可自行核验。',
    ),
    priceMinor: 128_800,
    stock: 3,
    endsAt: inMinutes(15),
    mode: 'raffle',
  }),
  sale('sample-challenge', 'keyboard', {
    title: 'Mechanical Keyboard 机械键盘',
    description: inBoth(
      'Your browser solves a small puzzle first, which makes a crowd of bots expensive.',
      '浏览器会先自动解一道小题，让批量抢购的脚本付出代价。',
    ),
    priceMinor: 29_900,
    listPriceMinor: 59_900,
    stock: 50,
    challenge: true,
  }),
  sale('sample-queue', 'backpack', {
    title: 'Commuter Backpack 通勤双肩包',
    description: inBoth(
      'A queue: those who come before the start are shuffled, and the rest line up behind them.',
      '排队发售：开始前到的人随机排序，之后来的依次排在后面。',
    ),
    priceMinor: 15_900,
    listPriceMinor: 39_900,
    stock: 5,
    startsAt: inMinutes(3),
    mode: 'queue',
    ordersPerSecond: 1,
  }),
  sale('sample-early', 'headphones', {
    title: "Members' Headphones 会员优先购耳机",
    description: inBoth(
      `Members may buy a week before everyone else. Sign in as "${SAMPLE_MEMBER}" to be one.`,
      `会员可以提前一周购买。用“${SAMPLE_MEMBER}”这个名字登录，即是会员。`,
    ),
    priceMinor: 24_900,
    listPriceMinor: 69_900,
    stock: 30,
    startsAt: inMinutes(7 * DAY),
    earlyAccess: [{ audience: 'sample-members', startsAt: inMinutes(-1) }],
  }),
  ...[41, 42, 43].map((size) =>
    sale(`sample-size-${size}`, 'sneakers', {
      title: `Trail Runner 越野跑鞋 · EU ${size}`,
      option: `EU ${size}`,
      description: inBoth('One pair for each buyer, whichever the size.', '不论尺码，每人限购一双。'),
      priceMinor: 39_900,
      listPriceMinor: 89_900,
      stock: 10,
      groupId: 'sample-sizes',
    }),
  ),
];

function envelopes(): Sample[] {
  const sender = { senderId: 'shop', senderName: 'Example Shop 示例商城', currency: 'CNY' };
  const greeting = '恭喜发财 Good fortune 🧧';
  return [
    ['envelopes/sample', { ...sender, greeting, amountMinor: 8888, shares: 10, endsAt: inMinutes(30 * DAY) }],
    ['campaigns/sample', { title: 'New Year Gala 新春红包雨', timeZone: 'Asia/Shanghai', openSeconds: 60 }],
    ...Array.from(
      { length: 10 },
      (_, index): Sample => [
        `envelopes/sample-gala-${index + 1}`,
        {
          ...sender,
          greeting,
          amountMinor: 6666,
          shares: 20,
          campaignId: 'sample',
          startsAt: inMinutes(2 + 3 * index),
        },
      ],
    ),
  ];
}

const samples = (): Sample[] => [AUDIENCE, ...sales(), ...envelopes()];

/** Whether there are drops and none is a sample. There the samples would give real users real money. */
export async function isRealDeployment(url: string, adminToken: string): Promise<boolean> {
  const admin = apiClient(url, adminToken);
  const stored: string[] = [];
  for (const list of ['sales', 'envelopes']) {
    const { items } = await admin<Page<{ id: string }>>('GET', `/api/admin/${list}`);
    stored.push(...items.map(({ id }) => `${list}/${id}`));
  }
  return stored.length > 0 && !samples().some(([path]) => stored.includes(path));
}

/** Creates the samples that are missing, as any operator would. One that exists is left as it is. */
export async function addSamples(url: string, adminToken: string): Promise<void> {
  const headers = { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' };
  for (const [path, body] of samples()) {
    const address = `${url}/api/admin/${path}`;
    let response = await fetch(address, { headers });
    const isMissing = response.status === 404;
    if (isMissing) response = await fetch(address, { method: 'PUT', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Failure(`Cannot add the sample ${path}: ${await response.text()}`);
    if (isMissing && path === AUDIENCE[0])
      await apiClient(url, adminToken)('POST', `${address}/members`, { userIds: [SAMPLE_MEMBER] });
  }
}
