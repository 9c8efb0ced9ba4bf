// The current batch, filters and story are kept in the URL, so that Back, Forward, reload and a bookmark work.

export const WHOLE_BATCH = { label: "", reason: "", shortlist: "", section: "", moved_from: null, moved_to: "", step: null };
export const FRESH_VIEW = { ...WHOLE_BATCH, checked: "", review: "", tag: "", place: "", search: "", match: "words", doubtful_first: false, key: 0 };

export const queryOf = (view) => new URLSearchParams(Object.entries(view).filter(([name, value]) => value !== FRESH_VIEW[name]));

/** Reads the place from the URL. `open` is the open story's number. With `isReading`, it fills a small screen. */
export function placeInAddress() {
  const query = new URLSearchParams(location.search);
  const count = (name) => (/^\d{1,9}$/.test(query.get(name)) ? Number(query.get(name)) : null);
  const texts = Object.entries(FRESH_VIEW).map(([name, usual]) => [name, query.get(name) ?? usual]);
  const view = { ...Object.fromEntries(texts), doubtful_first: query.has("doubtful_first"), key: count("key") ?? 0, step: count("step") };
  return { batch: count("batch"), view, open: count("story"), isReading: query.has("reading"), atDesk: !query.has("paste") };
}

/** Writes the place to the URL. With `isNewEntry`, it adds a history entry, so that Back returns to the last place. */
export function writeAddress({ batch, view, open, isReading, atDesk }, isNewEntry) {
  const query = batch === null ? new URLSearchParams() : new URLSearchParams([["batch", batch], ...queryOf(view)]);
  const token = new URLSearchParams(location.search).get("token"); // kept only if the browser can't store it
  for (const [name, value] of Object.entries({ story: open, reading: isReading || null, paste: !atDesk || null, token })) {
    if (value !== null) query.set(name, value);
  }
  const address = new URL(location);
  address.search = query;
  if (address.href !== location.href) history[isNewEntry ? "pushState" : "replaceState"](null, "", address);
}
