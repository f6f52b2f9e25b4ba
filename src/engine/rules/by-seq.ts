interface Numbered {
  seq: number;
}

/** Where `seq` is, or would go, in a list ordered by it. The newest entry is nearly always the one wanted. */
function placeOf(list: readonly Numbered[], seq: number): number {
  let high = list.length;
  if (high === 0) return 0;
  const newest = list[high - 1]!.seq;
  if (newest <= seq) return newest === seq ? high - 1 : high;
  let low = 0;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (list[middle]!.seq < seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findBySeq<Item extends Numbered>(list: readonly Item[], seq: number): Item | undefined {
  const place = placeOf(list, seq);
  return place < list.length && list[place]!.seq === seq ? list[place] : undefined;
}

export function insertBySeq<Item extends Numbered>(list: Item[], item: Item): void {
  const place = placeOf(list, item.seq);
  if (place === list.length) list.push(item);
  else list.splice(place, 0, item);
}

/** `seq` must be in the list. */
export function removeBySeq(list: Numbered[], seq: number): void {
  const place = placeOf(list, seq);
  if (place === list.length - 1) list.pop();
  else list.splice(place, 1);
}
