/** Strokes on a grid of 24. */
const paths = {
  agents: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.4v.1",
  archive: "M3 5h18v4H3zM5 9v10h14V9M10 13h4",
  arrowDown: "M12 5v14M6 13l6 6 6-6",
  arrowLeft: "M19 12H5M11 6l-6 6 6 6",
  arrowUp: "M12 19V5M6 11l6-6 6 6",
  bell: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
  book: "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zM12 6v14",
  branch: "M7 3v13M7 16a2.5 2.5 0 1 0 .01 0M17 4a2.5 2.5 0 1 0 .01 0M17 9c0 4-6 3-10 6",
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  check: "m5 12.5 4.5 4.5L19 7",
  checkCircle: "M12 3a9 9 0 1 0 .01 0M8 12.3l2.8 2.7L16 9.5",
  chevronDown: "m7 10 5 5 5-5",
  chevronRight: "m10 7 5 5-5 5",
  circle: "M12 3a9 9 0 1 0 .01 0",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
  close: "M6 6l12 12M18 6 6 18",
  columns: "M4 5h16v14H4zM12 5v14",
  comment: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  compose:
    "M11 4H7a3 3 0 0 0-3 3v10a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-4M10 14l.7-3.3L18 3.4 20.6 6l-7.3 7.3z",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  diff: "M7 3h10a3 3 0 0 1 3 3v12a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3zM12 7v6M9 10h6M9 16.5h6",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  external: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  file: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5",
  fold: "m7 4 5 5 5-5M7 20l5-5 5 5",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  image:
    "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 17l5-5 7 8M15 8a1.3 1.3 0 1 0 .01 0",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  info: "M12 3a9 9 0 1 0 .01 0M12 11v5.5M12 7.7v.1",
  key: "M8 11a4.5 4.5 0 1 0 .01 0M11.3 12.2 20 3.5M16.5 7l3 3",
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14.5h8",
  list: "m4 6.5 1.5 1.5L8 5M4 16.5 5.5 18 8 15M12 7h8M12 17h8",
  merge: "M7 3a2.5 2.5 0 1 0 .01 0M7 8v13M18 12a2.5 2.5 0 1 0 .01 0M7 8c0 4 4 6.5 8.5 6.5",
  monitor: "M5 4h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM8 20h8M12 16v4",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  more: "M5 11.3a.7.7 0 1 0 .01 0M12 11.3a.7.7 0 1 0 .01 0M19 11.3a.7.7 0 1 0 .01 0",
  pause: "M9 5v14M15 5v14",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  play: "M7 5v14l12-7z",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  redo: "m15 4 5 5-5 5M20 9H9.5a5.5 5.5 0 0 0 0 11H13",
  refresh: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  search: "M11 4a7 7 0 1 0 .01 0M16 16l4.5 4.5",
  settings:
    "M4 7h8M17 7h3M14.5 4.5a2.5 2.5 0 1 0 .01 0M4 17h3M12 17h8M9.5 14.5a2.5 2.5 0 1 0 .01 0",
  shield: "M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6z",
  sidebar: "M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM9.5 4v16",
  spark: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
  steer: "M5 5v6a4 4 0 0 0 4 4h11M15 10l5 5-5 5",
  stop: "M8 7h8a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1z",
  sun: "M12 8a4 4 0 1 0 .01 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  target: "M12 3a9 9 0 1 0 .01 0M12 8a4 4 0 1 0 .01 0",
  terminal: "m5 7 5 5-5 5M13 17h6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 4 4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  unfold: "m7 9 5-5 5 5M7 15l5 5 5-5",
};

export type IconName = keyof typeof paths;

/** Decoration: what it means must also be said in text or in a label. */
export const Icon = ({ name, size = 16 }: { name: IconName; size?: number }) => (
  <svg
    class="icon"
    data-icon={name}
    width={size}
    height={size}
    viewBox="0 0 24 24"
    aria-hidden="true"
  >
    <path d={paths[name]} />
  </svg>
);

export const OrcaMark = ({ size }: { size: number }) => (
  <svg width={size} height={size} viewBox="0 -2 64 64" fill="currentColor" aria-hidden="true">
    <path
      fill-rule="evenodd"
      d="M61 37c0-9-10-15.5-22.5-16C35.5 15 31 10 25 8c1.5 4.5 1.5 9.5 0 14-8 3-13 9.5-15 18.5C6.5 42 4 45.5 3 50c3.5-2 6.5-2.5 9-2 2 2 5 3.5 9 3.5-1.5-3.5-3.5-6.5-5-8.5 4-3 9.5-3 15.5-1.2-.5 4 .5 7.7 3 10.2 3.5-1.7 5.8-4.7 6.5-8.2C52 45 61 43 61 37ZM42 27.5c-.6 1.8 2 3.7 5 4.5s4.7.3 5-.8-1.6-3-4.4-4.1-5.1-1.1-5.6.4ZM58.5 38.3c-6-1.5-12-.8-16.5 3.2 7 1 14 .2 16.5-3.2Z"
    />
  </svg>
);
