import type { Request, RequestHandler, Response } from 'express';
import { type Language, type Text, texts } from './text.ts';

/** `site` is the origin of Seckill that the visitor came from, whose pages hold their token. */
export type Visitor = { name: string; site: string };

/** Whom a page is for. `query` is that of its own address. */
export type View = { language: Language; text: Text; query: URLSearchParams; visitor?: Visitor };
export type VisitorView = Required<View>;

export const viewOf = <Known extends View = View>(response: Response): Known => response.locals.view as Known;

export const cookieOf = (request: Request, name: string): string | undefined =>
  new RegExp(`(?:^|; )${name}=([^;]+)`).exec(request.headers.cookie ?? '')?.[1];

const known = (name: unknown): Language | undefined => (name === 'en' || name === 'zh' ? name : undefined);

/** Seckill's pages send their language as `?lang=` with a sign-in. It is kept, so that the checkout speaks it too. */
export const chooseLanguage: RequestHandler = (request, response, next) => {
  const query = new URL(request.originalUrl, 'http://shop').searchParams;
  const asked = known(query.get('lang'));
  if (asked) response.cookie('shop_language', asked, { httpOnly: true, sameSite: 'lax' });
  const language =
    asked ?? known(cookieOf(request, 'shop_language')) ?? known(request.acceptsLanguages('en', 'zh')) ?? 'en';
  response.locals.view = { language, text: texts[language], query } satisfies View;
  next();
};
