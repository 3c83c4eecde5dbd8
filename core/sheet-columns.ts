import type { SaleInput } from './api/sales.ts';

export type Field = 'id' | keyof SaleInput;

export type Column = {
  field: Field;
  kind:
    | 'text'
    | 'prose'
    | 'picture'
    | 'code'
    | 'currency'
    | 'amount'
    | 'count'
    | 'window'
    | 'time'
    | 'starts'
    | 'mode'
    | 'flag';
  /** The documented name, then the other headers that mean the same. */
  names: [string, ...string[]];
};

const column = (field: Field, kind: Column['kind'], names: string): Column => ({
  field,
  kind,
  names: names.split(' ') as Column['names'],
});

export const columns: Column[] = [
  column('id', 'code', 'id sale_id 编号 活动编号 活动id 秒杀编号 商品编号 商品id'),
  column('title', 'text', 'title name 标题 名称 商品 商品名 商品名称 商品标题 活动名称'),
  column('priceMinor', 'amount', 'price sale_price 价格 售价 单价 秒杀价 秒杀价格 活动价'),
  column('priceMinor', 'count', 'price_minor'),
  column('currency', 'currency', 'currency 币种 货币'),
  column('stock', 'count', 'stock 库存 总库存 库存数量 秒杀库存 数量'),
  column('startsAt', 'time', 'starts_at start starts start_at start_time 开始时间 开始 开售时间 开抢时间'),
  column('endsAt', 'time', 'ends_at end ends end_at end_time 结束时间 结束 截止时间'),
  column('description', 'prose', 'description 描述 商品描述 简介'),
  column('imageUrl', 'picture', 'image_url image 图片 图片地址 图片链接'),
  column('listPriceMinor', 'amount', 'list_price 原价 划线价 市场价'),
  column('listPriceMinor', 'count', 'list_price_minor'),
  column('sku', 'code', 'sku 货号 商品编码'),
  column('visibleAt', 'time', 'visible_at 展示时间 可见时间'),
  column('maxPerBuyer', 'count', 'max_per_buyer 限购 每人限购 限购数量'),
  column('admitPerSecond', 'count', 'admit_per_second 每秒放行 每秒放行数'),
  column('payWithinSeconds', 'window', 'pay_within_seconds 支付时限秒 支付秒数'),
  column('maxAttempts', 'window', 'max_attempts 放弃次数上限 最多放弃次数'),
  column('groupId', 'code', 'group_id group 分组 分组编号'),
  column('option', 'text', 'option 规格 规格名称 选项'),
  column('position', 'count', 'position 排序 排序号'),
  column('mode', 'mode', 'mode 模式 发售方式'),
  column('queueOpensAt', 'time', 'queue_opens_at 排队开放时间 开始排队时间'),
  column('ordersPerSecond', 'count', 'orders_per_second 每秒订单数 每秒下单数'),
  column('rewardLosses', 'flag', 'reward_losses 未中签加权 落选加权'),
  column('audience', 'code', 'audience 人群 限定人群'),
  column('earlyAccess', 'starts', 'early_access 优先购 提前购'),
  column('waitlist', 'flag', 'waitlist waiting_list 候补 候补名单'),
  column('challenge', 'flag', 'challenge 验证 人机验证'),
  column('rehearsal', 'flag', 'rehearsal 演练'),
];

/** One for each field: a price is in major units. */
export const mainColumns = columns.filter(({ field }, at) => columns[at - 1]?.field !== field);

export const requiredFields: Field[] = [
  'id',
  'title',
  'priceMinor',
  'currency',
  'stock',
  'startsAt',
  'endsAt',
];

// Only remarks that leave the meaning alone are dropped: "price (cents)" must stay unknown.
export const keyOf = (header: string): string =>
  header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\((元|件|个|必填|选填|required|optional)\)|[\s\p{Cf}_*:()-]/gu, '');

const byKey = new Map(columns.flatMap((known) => known.names.map((name) => [keyOf(name), known] as const)));

export const columnOf = (header: string): Column | undefined => byKey.get(keyOf(header));

/** Whether its cells are free text, of any length, and not codes, numbers or times. */
export const isText = ({ kind }: Column): boolean =>
  kind === 'text' || kind === 'prose' || kind === 'picture';

/** A column that the sheet's keeper has for themselves. */
export const isNotes = (header: string): boolean =>
  /^(#.*|notes?|comments?|remarks?|备注|序号)$/.test(keyOf(header));
