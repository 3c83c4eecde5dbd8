import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Scrolls an element clear of the tab bar whenever it has something new to say, which `news` stands for. */
export function useInView<Of extends HTMLElement>(news: string | false | undefined): RefObject<Of | null> {
  const element = useRef<Of>(null);
  useEffect(() => {
    // The widget leaves the scrolling of a shop's page to the shop.
    if (news && element.current?.getRootNode() === document)
      element.current.scrollIntoView({ block: 'nearest' });
  }, [news]);
  return element;
}
