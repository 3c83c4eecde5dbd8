import type { moneyEn } from './money-en.ts';

export const moneyZh: typeof moneyEn = {
  orders: {
    about: '按秒杀编号查询后可导出其订单。',
    exportAbout: '导出的是本场秒杀的全部订单。',
    saleId: '秒杀编号',
    buyerId: '买家编号',
    orderId: '订单编号',
    buyer: '买家',
    quantity: '数量',
    none: '没有找到订单。',
    payBy: (time) => `${time} 前支付`,
    paidAt: (time) => `${time} 支付`,
    charged: (amount) => `实付 ${amount}`,
    refund: {
      due: (amount) => `待退款 ${amount}`,
      done: (amount) => `已退款 ${amount}`,
    },
    metadata: '商城附加信息',
    cancel: '取消',
    cancelTitle: '取消订单',
    cancelAbout: (buyer, sale) => `${buyer} 的这笔订单将被取消，库存退回 ${sale}。此操作无法撤销。`,
    refundAbout: (amount) => `订单已支付，${amount} 将记为待退款。`,
    cancelDone: '订单已取消。',
  },
  statement: {
    about: '全部资金变动，按时间先后排列：收款、待退款、红包领取和红包退回。',
    none: '这段时间没有资金变动。',
    from: '起始日期',
    to: '截止日期',
    subject: '订单或红包',
    reference: '支付流水号',
  },
  refunds: {
    title: '退款',
    about: '需要商城退还的款项，按时间先后排列。Seckill 不经手资金，请退款后在这里标记。',
    none: '这段时间没有待退款。',
    markDone: '标记已退款',
    markDoneAbout: (amount, user) =>
      `请在 ${amount} 已退还给 ${user} 之后再标记，对方随即会看到“已退款”。此操作不会实际退款，且无法撤销。`,
    reference: '商城或支付渠道中这笔退款的单号。',
    marked: '已标记为已退款。',
    doneAt: (time) => `${time} 退款`,
    reasons: {
      late: '支付超时',
      wrong_amount: '金额不符',
      duplicate: '重复支付',
      not_payable: '无需支付',
      cancelled: '订单已取消',
    },
  },
};
