import type { FaultCode } from '../../../core/fault.ts';
import type { RefusalCode } from '../../../core/refusal.ts';
import { period } from './period.ts';

const en = {
  /** Each says what happened, then what to do next. */
  refusals: {
    invalid: 'That request was not accepted. Reload the page and try again.',
    unauthenticated: 'Your sign-in has expired. Sign in again to carry on.',
    bad_path: 'That attempt took too long. Try again.',
    forbidden: 'Your account may not do this. Ask the shop if you think it should.',
    not_enrolled: 'This envelope is for members of its campaign.',
    not_eligible: 'This is not open to your account just now. If you have a code, enter it.',
    blocked:
      'The shop has stopped your account from taking part. Ask the shop if you think that is a mistake.',
    removed: 'The shop has removed your entry. Ask the shop if you think that is a mistake.',
    challenge_required: 'The browser check did not pass. Reload the page and try again.',
    not_found: 'This does not exist, or is not public yet. Check the link.',
    method_not_allowed: 'This page is out of date. Reload it and try again.',
    not_started: 'The sale has not started yet. Try again when the countdown ends.',
    ended: 'This sale has ended. See what else is on.',
    paused: 'The shop has paused this sale. Stay here and try again when it resumes.',
    sold_out: 'Others were faster, and none are left. Stay here in case one comes back.',
    not_enough_left: 'Fewer are left than you asked for. Choose a smaller quantity.',
    limit_reached: 'You already have an order for this product, and each customer gets one.',
    price_changed: 'The price has changed, so nothing was ordered. Check the new price, then tap again.',
    too_many_attempts:
      'Too many of your orders for this were cancelled or not paid in time, so you cannot order it again.',
    changed_meanwhile: 'Someone changed this in the meantime. Reload the page and try again.',
    refund_due:
      'Your payment could not be accepted. The shop will refund it; ask them if it does not arrive.',
    conflict: 'Things changed in the meantime. Check what the page shows now, then try again.',
    too_large: 'That is too long. Shorten it and try again.',
    rate_limited: 'Too many tries at once. Wait a few seconds, then try again.',
    internal: 'Something went wrong on our side. Try again, and tell the shop if it goes on.',
    unavailable: 'That did not get through. Check your connection and try again.',
  } satisfies Record<RefusalCode, string>,
  envelopeRefusals: {
    not_started: 'It is not open yet. Try again when the countdown ends.',
    ended: 'It closed before you got there. Watch for the next one.',
    sold_out: 'Others were faster. Better luck with the next one!',
    limit_reached: 'You have won as many as one day allows. Come back tomorrow.',
  } as Partial<Record<RefusalCode, string>>,
  /** Causes that call for other advice than their refusal's. */
  causes: {
    no_waiting_list: 'This sale has no waiting list any more.',
    not_sold_out: 'Some are on sale again, so there is no need to wait.',
    order_status: 'This order is no longer waiting for payment, so it cannot be cancelled here.',
    early_access: 'Others have early access. Try again when your countdown ends.',
    entered_other: 'You have entered for another option of this product. Withdraw that entry first.',
    being_drawn: 'The draw is under way. Try again when it is over.',
    code_used: 'This code has been used up. Ask the shop for another.',
    members_by_operator: 'Only the shop can add members to this campaign.',
    user_envelopes_off: 'The shop does not let customers send envelopes at present.',
  } as Partial<Record<FaultCode, string>>,
  tryAgainIn: (seconds: number): string => `Too many tries at once. Try again in ${period(seconds, 'en')}.`,
  tooMuch: (most: string): string => `An envelope holds at most ${most}. Enter less.`,
  atMost: (most: string): string => `You can order at most ${most}. Choose a smaller quantity.`,
};

const zh: typeof en = {
  refusals: {
    invalid: '请求未被接受，请刷新页面后重试。',
    unauthenticated: '登录已过期，请重新登录。',
    bad_path: '本次请求已超时，请再试一次。',
    forbidden: '你的账号无权进行此操作，如有疑问请联系商家。',
    not_enrolled: '这个红包仅限活动成员领取。',
    not_eligible: '你的账号暂时没有参与资格。如有邀请码，请输入。',
    blocked: '商家已限制你的账号参与活动，如有疑问请联系商家。',
    removed: '商家已取消你的登记，如有疑问请联系商家。',
    challenge_required: '浏览器验证未通过，请刷新页面后重试。',
    not_found: '内容不存在或尚未公开，请检查链接。',
    method_not_allowed: '页面已过期，请刷新后重试。',
    not_started: '秒杀还没开始，请在倒计时结束后再试。',
    ended: '本场秒杀已结束，去看看其他商品吧。',
    paused: '商家已暂停本场秒杀，请留在本页，恢复后再试。',
    sold_out: '手慢了，已经抢光。留在本页，可能还有库存退回。',
    not_enough_left: '剩余库存不足，请减少购买数量。',
    limit_reached: '你已有这件商品的订单，每人限购一单。',
    price_changed: '价格已变动，本次未下单。请确认新价格后再点一次。',
    too_many_attempts: '你取消订单或超时未付款的次数已达上限，无法再购买这件商品。',
    changed_meanwhile: '内容刚被他人修改，请刷新页面后重试。',
    refund_due: '这笔付款无法受理，商家将为你退款；如未到账请联系商家。',
    conflict: '状态已有变化，请查看页面上的最新情况后再试。',
    too_large: '内容太长，请缩短后重试。',
    rate_limited: '操作太频繁，请等几秒再试。',
    internal: '系统出了点问题，请重试；如果一直如此，请联系商家。',
    unavailable: '请求没有成功，请检查网络后重试。',
  },
  envelopeRefusals: {
    not_started: '还没开抢，请在倒计时结束后再试。',
    ended: '来晚了，红包已结束，等下一个吧。',
    sold_out: '手慢了，红包派完了，下次再来！',
    limit_reached: '今天的领取次数已用完，明天再来吧。',
  },
  causes: {
    no_waiting_list: '本场秒杀已不再接受候补。',
    not_sold_out: '又有库存了，无需候补。',
    order_status: '此订单已不是待付款状态，无法在这里取消。',
    early_access: '目前是优先购时段，请在你的倒计时结束后再试。',
    entered_other: '你已登记这件商品的其他规格，请先撤回该登记。',
    being_drawn: '正在抽签，请结束后再试。',
    code_used: '此邀请码已用完，请联系商家。',
    members_by_operator: '本活动的成员只能由商家添加。',
    user_envelopes_off: '商家暂未开放发红包功能。',
  },
  tryAgainIn: (seconds) => `操作太频繁，请${period(seconds, 'zh')}后再试。`,
  tooMuch: (most) => `单个红包最多 ${most}，请减少金额。`,
  atMost: (most) => `最多可购买 ${most} 件，请减少数量。`,
};

export const refusalsText = { en, zh };
