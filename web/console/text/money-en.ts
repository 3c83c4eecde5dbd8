export const moneyEn = {
  orders: {
    about: 'Search for a sale to export its orders.',
    exportAbout: 'The export holds every order of this sale.',
    saleId: 'Sale ID',
    buyerId: 'Buyer ID',
    orderId: 'Order ID',
    buyer: 'Buyer',
    quantity: 'Units',
    none: 'No orders found.',
    payBy: (time: string): string => `Due ${time}`,
    paidAt: (time: string): string => `Paid ${time}`,
    charged: (amount: string): string => `Charged ${amount}`,
    refund: {
      due: (amount: string): string => `${amount} to refund`,
      done: (amount: string): string => `${amount} refunded`,
    },
    metadata: 'Details from the shop',
    cancel: 'Cancel',
    cancelTitle: 'Cancel the order',
    cancelAbout: (buyer: string, sale: string): string =>
      `${buyer} loses this order, and its units return to ${sale}. This cannot be undone.`,
    refundAbout: (amount: string): string => ` It is paid, so ${amount} becomes a refund due.`,
    cancelDone: 'Order cancelled.',
  },
  statement: {
    about:
      'Every movement of money, oldest first: payments, refunds due, envelope shares and envelope refunds.',
    none: 'No money moved in this period.',
    from: 'First day',
    to: 'Last day',
    subject: 'Order or envelope',
    reference: 'Payment reference',
  },
  refunds: {
    title: 'Refunds',
    about:
      'Payments that your shop must return, oldest first. Seckill moves no money: make each refund, then mark it here.',
    none: 'No refunds are due in this period.',
    markDone: 'Mark as refunded',
    markDoneAbout: (amount: string, user: string): string =>
      `Do this once ${amount} has gone back to ${user}, who then sees it as refunded. It moves no money, and cannot be undone.`,
    reference: 'The refund’s id at your shop or payment provider.',
    marked: 'Marked as refunded.',
    doneAt: (time: string): string => `Refunded ${time}`,
    reasons: {
      late: 'Paid too late',
      wrong_amount: 'Wrong amount',
      duplicate: 'Paid twice',
      not_payable: 'Needed no payment',
      cancelled: 'Order cancelled',
    },
  },
};
