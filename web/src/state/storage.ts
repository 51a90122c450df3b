// What survives a reload. A browser may refuse storage, or have no room: the page then does without.

import type { Request } from "../question/request";

type Place = "localStorage" | "sessionStorage";

export function store(place: Place, key: string, request: Request): void {
  try {
    window[place].setItem(`boardsat ${key}`, JSON.stringify(request));
  } catch {
    // The address still holds the question.
  }
}

export function recall(place: Place, key: string): Request | undefined {
  try {
    return (JSON.parse(window[place].getItem(`boardsat ${key}`) ?? "null") as Request | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function forget(place: Place, key: string): void {
  try {
    window[place].removeItem(`boardsat ${key}`);
  } catch {
    // Then nothing was stored.
  }
}
