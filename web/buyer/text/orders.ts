const en = {
  orderSum: (units: number, amount: string): string =>
    `${units} ${units === 1 ? 'item' : 'items'} · ${amount}`,
  orderNews: {
    unpaid: 'You got it! Pay to keep it.',
    paid: 'Paid. It’s yours!',
    confirmed: 'You got it! Your order is confirmed.',
    expired: 'Your order was not paid in time and has been released.',
    cancelled: 'Your order was cancelled.',
  },
  payIn: 'Pay within',
  pay: (amount: string): string => `Pay ${amount}`,
  payAtShop: 'Pay for this order at the shop.',
  overdue:
    'The time to pay is up, and the order may be released at any moment. If you have paid, do not pay again: it will show here.',
  paidLate: 'If you have paid for it, do not order again: either this order comes back, or your money does.',
  charged: (amount: string): string => `You paid ${amount} at the checkout.`,
  refundNews: {
    due: (amount: string): string =>
      `The shop owes you a refund of ${amount}. It will show here once it is sent.`,
    done: (amount: string): string => `The shop has refunded ${amount}.`,
  },
  refundLabels: {
    due: (amount: string): string => `Refund due: ${amount}`,
    done: (amount: string): string => `Refunded: ${amount}`,
  },
  orderStands: 'The refund is for a payment that could not be accepted. It does not affect this order.',
  cancelOrder: 'Cancel order',
  confirmCancel: (maxAttempts: number | null): string => {
    const question = 'Cancel this order? Someone else may take it at once.';
    if (maxAttempts === null) return question;
    const when = maxAttempts === 1 ? 'After that' : `After ${maxAttempts} cancelled or expired orders`;
    return `${question} ${when} you cannot order this again.`;
  },
  keepOrder: 'Keep it',
  yesCancel: 'Yes, cancel',
};

const zh: typeof en = {
  orderSum: (units, amount) => `共 ${units} 件 · ${amount}`,
  orderNews: {
    unpaid: '抢到了！请尽快付款。',
    paid: '付款成功，它是你的了！',
    confirmed: '抢到了！订单已确认。',
    expired: '订单超时未付款，已自动取消。',
    cancelled: '订单已取消。',
  },
  payIn: '付款剩余时间',
  pay: (amount) => `付款 ${amount}`,
  payAtShop: '请到商城为此订单付款。',
  overdue: '付款时间已到，订单随时可能被取消。如已付款，请勿重复支付，结果稍后会显示在这里。',
  paidLate: '如果你已付款，请勿重复下单：订单会自动恢复，无法恢复则退款。',
  charged: (amount) => `实付 ${amount}`,
  refundNews: {
    due: (amount) => `待商家退款 ${amount}，退款后这里会自动更新。`,
    done: (amount) => `商家已退款 ${amount}。`,
  },
  refundLabels: { due: (amount) => `待退款 ${amount}`, done: (amount) => `已退款 ${amount}` },
  orderStands: '退回的是一笔未能受理的付款，不影响本订单。',
  cancelOrder: '取消订单',
  confirmCancel: (maxAttempts) => {
    const question = '确定取消订单吗？商品可能马上被别人抢走。';
    if (maxAttempts === null) return question;
    const when = maxAttempts === 1 ? '取消后' : `取消或超时累计 ${maxAttempts} 次后，`;
    return `${question}${when}将无法再购买本商品。`;
  },
  keepOrder: '保留订单',
  yesCancel: '确定取消',
};

export const ordersText = { en, zh };
