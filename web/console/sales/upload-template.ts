import type { Language } from '../../shared/language.tsx';

const TEMPLATES = {
  en: {
    name: 'sales.csv',
    lines: [
      'id,title,price,currency,stock,starts_at,ends_at,list_price,sku,max_per_buyer,mode,waitlist,group_id,option,queue_opens_at,orders_per_second,reward_losses,audience,early_access',
      'earbuds,Wireless earbuds,199.00,CNY,500,2030-03-01 10:00,2030-03-01 12:00,499.00,EB-200,2,first_come,yes,earbuds,White,,,,,',
    ],
  },
  zh: {
    name: '秒杀模板.csv',
    lines: [
      '编号,标题,价格,币种,库存,开始时间,结束时间,原价,货号,每人限购,模式,候补,分组,规格,排队开放时间,每秒订单数,未中签加权,限定人群,优先购',
      '1001,无线耳机,199.00,人民币,500,2030-03-01 10:00,2030-03-01 12:00,499.00,EB-200,2,先到先得,是,1000,白色,,,,,',
    ],
  },
};

/** The attributes of a link to it. With a byte-order mark, Excel opens the file as UTF-8 and saves it so again. */
export function templateLink(language: Language): { download: string; href: string } {
  const { name, lines } = TEMPLATES[language];
  return { download: name, href: `data:text/csv,${encodeURIComponent(`\uFEFF${lines.join('\r\n')}\r\n`)}` };
}
