import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Store } from "../ui/index.ts";

const NEAR_END_PX = 24;

/** Keeps the end of a scroller's one child in sight, until the user scrolls up or opens a card. */
export function useFollowing(
  ref: RefObject<HTMLElement | null>,
  isFollowing: Store<boolean>,
): void {
  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return undefined;
    let [top, height] = [0, 0];
    const isAtEnd = () =>
      scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    const note = () => ([top, height] = [scroller.scrollTop, scroller.scrollHeight]);
    const pin = () => {
      if (isFollowing.value) scroller.scrollTop = scroller.scrollHeight;
      else if (isAtEnd()) isFollowing.set(true);
      note();
    };
    const onScroll = () => {
      // Content that changes its height may move it up too, and is no wish of the user's.
      const wentUp = scroller.scrollTop < top && scroller.scrollHeight === height;
      if (isAtEnd() ? scroller.scrollTop > top : wentUp) isFollowing.set(isAtEnd());
      note();
    };
    // While a reply streams, a slow scroll would be undone before it got anywhere.
    const onWheel = ({ deltaY, target }: WheelEvent) =>
      deltaY < 0 &&
      scroller.scrollTop > 0 &&
      !(target as Element).closest(".box") &&
      isFollowing.set(false);
    const onClick = ({ target }: Event) => {
      if (!(target as Element).closest(".fold-head")) return;
      isFollowing.set(false);
      // A transcript that still fits changes no size.
      requestAnimationFrame(pin);
    };

    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    scroller.addEventListener("scroll", onScroll, options);
    scroller.addEventListener("wheel", onWheel, options);
    scroller.addEventListener("click", onClick, options);
    const sizes = new ResizeObserver(pin);
    sizes.observe(scroller);
    sizes.observe(scroller.firstElementChild);
    isFollowing.set(true);
    const stop = isFollowing.subscribe((isWanted) => isWanted && pin());
    return () => {
      listening.abort();
      sizes.disconnect();
      stop();
    };
  }, [isFollowing]);
}
