import type { FaultParams, Wording } from '../../../core/fault.ts';
import type { Format } from '../../shared/format.ts';
import { zh } from './zh.ts';
const UNITS = { characters: ' 个字符', items: ' 项' };
const TYPES: Record<string, string> = {
  string: '文本',
  number: '数字',
  int: '整数',
  boolean: '是或否',
  array: '列表',
};

export function faultsZh(format: Format): Wording {
  const bound = (value: number, { currency, unit }: Omit<FaultParams['too_big'], 'maximum'>): string =>
    currency ? format.money(value, currency) : format.count(value) + (unit ? UNITS[unit] : '');
  return {
    required: () => '必须填写',
    unknown_field: () => '无法识别此项',
    wrong_type: ({ expected }) => (TYPES[expected] ? `必须是${TYPES[expected]}` : '格式不正确'),
    too_small: ({ minimum, ...measure }) => `不能少于 ${bound(minimum, measure)}`,
    too_big: ({ maximum, ...measure }) => `不能超过 ${bound(maximum, measure)}`,
    not_one_of: ({ values }) => `只能是 ${values.join('、')}`,
    bad_value: () => '填写不正确',
    bad_json: () => '请求内容无法解析。',
    bad_request: () => '请求格式不正确。',
    body_too_large: ({ maxBytes }) => `内容不能超过 ${format.count(maxBytes / 1024)} KB。`,
    bad_id: () => '须为 1 到 64 个小写字母、数字、_ 或 -，并以字母或数字开头',
    bad_row_id: () => '不是本系统生成的编号',
    bad_cursor: () => '翻页位置无效，请刷新页面',
    bad_unicode: () => '含有无效字符',
    bad_time: () => '不是有效的时间',
    bad_year: () => '年份须在 0 到 9999 之间',
    bad_time_zone: () => '须为时区名称，例如 Asia/Shanghai',
    bad_currency: () => '须为币种代码，例如 CNY 或 USD',
    bad_image_url: () => '须为 http(s) 地址，或以 / 开头的路径',
    no_such: () => '找不到这个编号。',

    token_too_large: ({ maxBytes }) => `登录凭证不能超过 ${format.count(maxBytes / 1024)} KB。`,
    token_malformed: () => '登录凭证不是带签名的 JWT。',
    token_algorithm: ({ algorithms }) => `登录凭证的签名算法只能是 ${algorithms.join('、')}。`,
    token_key: () => '找不到与登录凭证对应的唯一公钥。',
    token_signature: () => '登录凭证的签名无效。',
    token_issuer: ({ expected }) => `登录凭证的签发方（iss）必须是 ${expected}。`,
    token_audience: ({ expected }) => `登录凭证的接收方（aud）必须包含 ${expected}。`,
    token_without_expiry: () => '登录凭证缺少有效期（exp）。',
    token_expired: () => '登录凭证已过期。',
    token_not_yet_valid: () => '登录凭证尚未生效。',
    bad_subject: () => '登录凭证中的用户编号无效。',
    role_may_not: () => '你的角色无权进行此操作。',
    bad_key_name: ({ reserved }) => `密钥名称须为 1 到 64 个字母、数字或 . _ @ -，且不能是 ${reserved}。`,
    key_name_taken: ({ name }) => `密钥名称 ${name} 已被用过，请换一个。`,
    no_such_key: ({ name }) => `没有名为 ${name} 的有效密钥。`,
    too_many_streams: () => '实时连接过多，请稍后再试。',

    not_after_start: () => '必须晚于开始时间',
    after_start: () => '不能晚于开始时间',
    below_taken: ({ minimum }) => `不能少于已售出和排队中的 ${format.count(minimum)} 件`,
    fixed_by_claims: () => '已有人抢购，不能再修改',
    fixed_by_draw: () => '开签后不能再修改',
    has_claims: () => '已有人抢购，不能删除。可以暂停、结束或取消本场。',
    being_removed: () => '同编号的秒杀还在清理中，请两分钟后再试',
    queue_unknown: () => '暂时无法确认是否有人正在排队，请稍后再试。',
    no_waiting_list: () => '本场没有开启候补。',
    not_sold_out: () => '还没有抢光，请直接购买。',
    order_status: ({ status }) => `订单当前${zh.states[status]}，不能进行此操作。`,
    must_refund: ({ reason }) => `这笔付款需要退款：${zh.refunds.reasons[reason]}。`,
    price_is: ({ priceMinor, currency }) => `价格已改为 ${format.money(priceMinor, currency)}。`,
    attempts_used: ({ maxAttempts }) => `取消或超时的订单已达 ${maxAttempts} 次上限。`,
    called_off: () => '本场已取消，不能再修改。',
    people_wait: ({ waiting }) =>
      `还有 ${format.count(waiting)} 人在候补，不能关闭。请保持开启，或取消本场（秒杀随即结束，候补全部清退）`,
    too_far_ahead: ({ seconds }) => `最多只能延到 ${seconds / 60} 分钟之后`,
    extended_before: ({ payBy }) => `订单已延期过，截止到 ${format.time(payBy)}。`,
    reported_before: ({ chargedMinor, currency }) =>
      `这笔付款此前上报的金额是 ${format.money(chargedMinor, currency)}`,
    refunded_before: ({ reference }) => `这笔退款已登记过，单号为 ${reference}`,
    too_many_at_once: ({ limit }) => `服务器已在处理 ${limit} 个同类任务，请稍后再试。`,

    bad_audience_id: () => '不是有效的人群编号',
    only_in_mode: () => '不适用于所选的发售方式',
    not_before_start: () => '必须早于开始时间',
    before_visible: () => '不能早于展示时间',
    for_audience: () => '本场仅限指定人群参与。',
    early_access: () => '现在是其他人群的优先购时间。',
    entered_other: () => '这位买家已报名同一商品的其他规格。',
    being_drawn: () => '正在抽签，请在结束后再试。',
    code_used: () => '这个兑换码已用完。',
    audience_in_use: ({ saleId }) => `尚未结束的活动 ${saleId} 正在使用这个人群。`,

    lowers_live_stock: ({ units }) => `将从正在进行的秒杀中减少 ${format.count(units)} 件`,
    shortens_live_sale: () => '将缩短正在进行的秒杀',
    in_the_past: () => '这个时间已经过去',

    less_than_shares: () => '金额太小，不够每份至少一个最小货币单位',
    ends_too_soon: () => '必须晚于开始时间，且不能是过去的时间',
    differs_from_stored: () => '与此编号下已有的红包不一致',
    user_envelopes_off: () => '未开放用户发红包。',
    short_notice: ({ seconds }) => `在本活动中须至少提前 ${seconds} 秒`,
    set_by_campaign: ({ seconds }) => `请留空；在本活动中固定为开始后 ${seconds} 秒`,
    overlaps: ({ startsAt, endsAt }) => `与 ${format.span(startsAt, endsAt)} 的红包时间重叠`,
    campaign_currency: ({ currency }) => `本活动的红包须使用 ${currency}`,
    over_budget: ({ leftMinor, currency }) => `预算只剩 ${format.money(leftMinor, currency)}`,
    below_committed: ({ committedMinor, currency }) =>
      `不能少于红包已占用的 ${format.money(committedMinor, currency)}`,
    fixed_by_envelopes: () => '已有红包占用或发出了金额，不能再修改',
    members_by_operator: () => '本活动的成员由运营人员指定。',
    id_taken: () => '此编号已被使用',
  };
}
