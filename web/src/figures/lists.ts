/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Every value of any of the lists, in an order that agrees with each where it can. */
export function merged(lists: readonly (readonly string[])[]): string[] {
  return lists.reduce<string[]>((order, list) => {
    const before = new Map<string, string[]>(order.map((value) => [value, []]));
    const waiting: string[] = [];
    for (const value of list) {
      if (before.has(value)) before.set(value, waiting.splice(0));
      else waiting.push(value);
    }
    return order.flatMap((value) => [...(before.get(value) ?? []), value]).concat(waiting);
  }, []);
}
