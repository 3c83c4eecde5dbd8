import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Scrolls an element clear of the tab bar whenever it has something new to say, which `news` stands for. */
export function useInView<Of extends HTMLElement>(news: string | false | undefined): RefObject<Of | null> {
  const element = useRef<Of>(null);
  useEffect(() => {
    if (news) element.current?.scrollIntoView({ block: 'nearest' });
  }, [news]);
  return element;
}
