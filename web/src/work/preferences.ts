// Small things to remember. Storage may be forbidden or full, and the page works without them.

type Kind = "localStorage" | "sessionStorage";

export function storage(kind: Kind): Storage | undefined {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}

export function recall(key: string, kind: Kind = "localStorage"): string | undefined {
  return storage(kind)?.getItem(`oddsworth.${key}`) ?? undefined;
}

export function remember(key: string, value: string, kind: Kind = "localStorage"): void {
  try {
    storage(kind)?.setItem(`oddsworth.${key}`, value);
  } catch {
    // Nothing of the user's is lost.
  }
}
